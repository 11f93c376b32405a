"""Who belongs together, and which seats they take when they are moved as one."""

from collections.abc import Collection, Mapping

from seatwise.models.common.bits import mask_of, members
from seatwise.models.seating import Seating
from seatwise.models.seating.guests import PARTY
from seatwise.models.seating.rules import Together

_KIN = PARTY, "family", "household"  # traits that make a party, whether or not a rule reads them


def parties(problem: Seating) -> list[int]:
    """Each set of guests that is to sit together or is of one family, as a bit mask, the smallest first."""
    roster = problem.roster
    found = [
        party for _, rule in problem.rules_in_force if isinstance(rule, Together) for party in rule.parties(roster)
    ]
    found += [mask_of(guests) for trait in _KIN for guests in roster.holders.get(trait, {}).values()]
    several = [party for party in dict.fromkeys(found) if party.bit_count() > 1]
    return sorted(several + [1 << guest for guest, n in enumerate(roster.copies) if n > 1], key=int.bit_count)


def seats_around(
    problem: Seating, target: str, wanted: int, held: Mapping[str, str], pinned: Collection[str]
) -> list[str]:
    """Up to `wanted` seats that grow from the target and stay at its table, in the room's order.

    Empty seats go first, and then those of the party on the target, so that two parties change places whole.
    """
    room, index, start = problem.room, problem.roster.index, problem.room.index[target]
    table = next((table for table in room.tables if start in table.seats), None)
    within = table.seats if table else range(len(room.seats))
    free = {seat for seat in within if room.seats[seat] not in pinned}
    host = 1 << index[held[target]] if target in held else 0
    hosts = next((party for party in parties(problem) if party & host), host)
    guest_at = {room.index[seat]: index[name] for seat, name in held.items()}
    # At an open table every seat is as good as the target.
    reach = mask_of(within) if table and table.shape == "open" else 1 << start

    def cost(seat: int) -> tuple[bool, bool, bool, int]:
        taken = seat in guest_at
        return not reach >> seat & 1, taken, taken and not hosts >> guest_at[seat] & 1, abs(seat - start)

    chosen = 0
    for _ in range(min(wanted, len(free))):
        free.remove(seat := min(free, key=cost))
        chosen, reach = chosen | 1 << seat, reach | room.related()[seat]
    return [room.seats[seat] for seat in members(chosen)]
