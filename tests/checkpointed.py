"""The counts of which tests/data holds checkpoints."""

import seatwise as sw


def sharing(layout, guests, *traits):
    """Neighbours share a trait. Guest i has i modulo each of the given numbers."""
    roster = [{"name": f"G{i}", **{f"mod{m}": i % m for m in traits}} for i in range(guests)]
    return sw.Seating(layout=layout, guests=roster, rules=[sw.Share()])


GENERAL = sw.backend("backtracker", bitboard=False, frontier=False)
ASYMMETRIC = sw.backend("backtracker", symmetry=False)
PARTIES = sw.Seating(
    layout={"tables": [{"seats": 4, "shape": "open", "count": 3}]},
    guests=[{"name": f"G{i}", "party": i // 2} for i in range(9)],
    rules=[sw.Together(by="party"), sw.Apart(who=["G0", "G8"]), sw.Quota(per="table", min=2)],
)
LONG_TABLE = sw.Seating(
    layout={"grid": [2, 13]},
    guests=[{"name": f"G{i}", "hair": i % 5, "eyes": i // 6} for i in range(26)],
    rules=[sw.Share()],
)

# The problem and the options of `count`, by the file's name. These have a checkpoint of each format.
SMALL = {
    "whole-board": (sw.Queens(n=8), {}),
    "whole-bench": (sharing({"grid": [1, 8]}, 8, 2, 3, 5), {}),
    "prefixes-by-seat": (sharing({"ring": 6}, 6, 2, 3), {"backend": sw.backend("backtracker", order=[])}),
    "prefixes-by-default": (sw.Queens(n=6), {}),
    "openings-fine": (sw.Queens(n=9), {}),
    "halves-no-symmetry": (sharing({"grid": [2, 5]}, 10, 2, 3, 5), {"backend": ASYMMETRIC}),
    "halves-empty-seats": (sharing({"grid": [3, 3]}, 7, 2, 3, 5), {}),
    "sweeps-bench": (sharing({"grid": [1, 10]}, 10, 3, 4, 5), {}),
    "sweeps-ring": (sharing({"ring": 10}, 10, 3, 4, 5), {}),
}
QUICK = SMALL | {
    "queens-13": (sw.Queens(n=13), {}),
    "queens-12-no-symmetry": (sw.Queens(n=12), {"backend": ASYMMETRIC}),
    "queens-8-cpsat": (sw.Queens(n=8), {"backend": "cpsat"}),
    "queens-9-knight": (sw.Queens(n=9, attacks=["king", "knight"]), {"backend": GENERAL}),
    "ferry": (sw.ferry(), {}),
    "ferry-classes": (sw.ferry(level=2), {"up_to_symmetry": True}),
    "parties": (PARTIES, {"backend": GENERAL}),
}
CASES = QUICK | {"queens-21": (sw.Queens(n=21), {}), "long-table": (LONG_TABLE, {})}
