"""Checkpoints of format 1, one for each kind of split. Their pieces must mean the same in every release."""

import shutil

import pytest
from oracles import STORED

import seatwise as sw
from seatwise.solvers.tasks.count import checkpoint
from seatwise.solvers.tasks.cross_check.audit import remake

GENERAL = sw.backend("backtracker", bitboard=False, frontier=False)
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
QUICK = {
    "queens-13": (sw.Queens(n=13), {}),
    "queens-12-no-symmetry": (sw.Queens(n=12), {"backend": sw.backend("backtracker", symmetry=False)}),
    "queens-8-cpsat": (sw.Queens(n=8), {"backend": "cpsat"}),
    "queens-9-knight": (sw.Queens(n=9, attacks=["king", "knight"]), {"backend": GENERAL}),
    "ferry": (sw.ferry(), {}),
    "ferry-classes": (sw.ferry(level=2), {"up_to_symmetry": True}),
    "parties": (PARTIES, {"backend": GENERAL}),
}
CASES = QUICK | {"queens-21": (sw.Queens(n=21), {}), "long-table": (LONG_TABLE, {})}


@pytest.mark.parametrize("name", CASES)
def test_recorded_pieces_are_still_those_pieces(name):
    contents, run = checkpoint.read(STORED / f"{name}.checkpoint"), sw.Run()
    assert any(contents.counts.values())
    assert len(contents.counts) < contents.header.pieces
    *_, job = remake(CASES[name][0], contents, {}, run, name)
    assert {piece: sum(job.count(piece, run)) for piece in contents.counts} == contents.counts


@pytest.mark.parametrize("name", QUICK)
def test_resuming_gives_the_count(name, tmp_path):
    problem, options = QUICK[name]
    path = shutil.copy(STORED / f"{name}.checkpoint", tmp_path)
    assert sw.count(problem, checkpoint=path, **options).count == sw.count(problem, **options).count
