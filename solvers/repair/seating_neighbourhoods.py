"""The neighbourhoods of a plan that is broken."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, reduce
from operator import or_
from random import Random

from seatwise.models.common.bits import blocks, mask_of, members
from seatwise.models.problem.verdict import Verdict, Violation
from seatwise.models.seating import Seating
from seatwise.models.seating.plan import Plan
from seatwise.solvers.advice.variants import spot
from seatwise.solvers.lowering.interchangeability import Classes, guest_classes
from seatwise.solvers.lowering.pattern import Pattern
from seatwise.solvers.lowering.patterns import ConnectedGroup, patterns
from seatwise.solvers.repair.around import Around
from seatwise.solvers.repair.neighbourhoods import Neighbourhoods, Part, disjoint
from seatwise.solvers.repair.packing import PackedRules, Packing
from seatwise.solvers.runtime.run import Run

SPARE = 12  # empty seats in any neighbourhood, beyond those that the guests without a seat need


class SeatingNeighbourhoods(Neighbourhoods):
    """`had` is the number of seats that each name had, whether or not they are still in the layout.

    Guests and seats are those of `problem.unrolled`.
    """

    def __init__(self, problem: Seating, verdict: Verdict, had: Counter[str]) -> None:
        self.problem, self.unrolled = problem, problem.unrolled
        room, roster = self.room, self.roster = self.unrolled.room, self.unrolled.roster
        plan = self.unrolled.plan_of(verdict.solution)
        self.size = len(room.seats)
        self.old = Plan(room, roster, {room.index[seat]: roster.index[name] for seat, name in plan.items()})
        self.violations = [v for v in verdict.violations if v.rule not in ("absent", "unknown")]
        has = Counter(dict(zip(roster.names, roster.copies, strict=True)))
        self.unseated = [roster.index[name] for name in (has - Counter(plan.values())).elements()]
        could_stay = had & has
        self.most_stays = could_stay.total()
        # Of two names on one seat the checker reads the first, though either may be the one to stay.
        self.is_read_whole = not any(v.rule == "seated" and len(v.guests) > 1 for v in self.violations)
        self.fewest = self._fewest(set(had - could_stay), (could_stay - Counter(plan.values())).total())

    def _fewest(self, cancelled: set[str], seats_lost: int) -> int:
        """A fault takes a move, unless one of its guests has cancelled a copy."""
        names = self.old.guest_names
        fewest = disjoint(fault for fault in self._faults if cancelled.isdisjoint(names(fault)))
        fewest = fewest + seats_lost if self.is_read_whole else 0
        is_full = len(self.old.guest_at) == self.size == self.roster.headcount and not cancelled
        return 2 if fewest == 1 and is_full else fewest  # in a full room nobody can move alone

    @cached_property
    def _patterns(self) -> list[Pattern]:
        return patterns(self.problem, wishes=False)

    @cached_property
    def _parties(self) -> list[ConnectedGroup]:
        return [pattern for pattern in self._patterns if isinstance(pattern, ConnectedGroup)]

    @cached_property
    def _kinds(self) -> Classes:
        return guest_classes(self._patterns, len(self.roster.names))

    @cached_property
    def _faults(self) -> list[list[int]]:
        """Sets of seats that cannot all keep their guests."""
        rules = self.problem.rules
        local = (v for v in self.violations if v.index is not None and rules[v.index].local_violations)
        return [*(self._at_fault(violation) for violation in local if not violation.shortfall), *self._split_parties()]

    def _at_fault(self, violation: Violation) -> list[int]:
        """The seats that it marks and whose guests it names."""
        seats = (self.room.index[seat] for seat in violation.seats if self.room.index[seat] in self.old.guest_at)
        own_name, names = self.unrolled.own_name, self.roster.names
        return [seat for seat in seats if own_name(names[self.old.guest_at[seat]]) in violation.guests]

    def _split_parties(self) -> Iterator[list[int]]:
        """A party in pieces stays so while all keep their seats, unless one who has no seat joins them up."""
        unseated = mask_of(self.unseated)
        for party in self._parties:
            seats = self.old.seats_of(party.who)
            if not party.who & unseated and len(blocks(seats, self.room.related(party.via))) > 1:
                yield members(seats)

    def relaxation(self) -> Part | None:
        return self._packing(self.room.select(None)) if self.is_read_whole else None

    def around(self, extra: int, lead: Mapping[str, str] | None, random: Random) -> Iterator[Part]:
        free = self._free_seats(extra, lead, random)
        if self._parties and (relaxed := self._packing(free)):
            yield relaxed
        lowered = Around(self.problem, self._patterns, self._kinds, self.old, free, self.most_stays).lower(Run())
        seats = [x.name for x in lowered.model.variables if not x.helper]
        yield Part(lowered.model, lambda values: lowered.decode([values[seat] for seat in seats]))

    def _packing(self, free: int) -> Part | None:
        packing = Packing(self._packed, self.old, free)
        if not packing.is_fit:
            return None
        part = packing.part(self._faults, self.most_stays)
        return part._replace(read=lambda values: self.unrolled.solution_of(part.read(values)))

    @cached_property
    def _packed(self) -> PackedRules:
        return PackedRules.of(self._patterns, self.room)

    def _free_seats(self, extra: int, lead: Mapping[str, str] | None, random: Random) -> int:
        room, old = self.room, self.old
        marked = (room.index[seat] for v in self.violations for seat in v.seats if seat in room.index)
        free = mask_of(marked) | (0 if lead is None else self._changed(self.unrolled.plan_of(lead)))
        in_parties = old.seats_of(_union(party.who for party in self._parties))
        free |= self._beside(free & in_parties) & ~in_parties  # a single guest may be what splits a party
        free |= _drawn(self._beside(free) & ~free, extra // 2, random)
        free = self._with_parties(free | _drawn(old.occupied & ~free, extra // 4, random))
        empty, wanted = room.select(None) & ~old.occupied, len(self.unseated) + SPARE + extra // 4
        free |= _drawn(empty & self._beside(free), wanted, random)
        return free | _drawn(empty & ~free, wanted, random)

    def _changed(self, plan: Mapping[str, str]) -> int:
        """The seats that a plan vacates or fills. At an open table it fills any of those that are to be had."""
        room, old, changed = self.room, self.old, 0
        arriving = Counter((self.roster.index[name], spot(room, room.index[seat])) for seat, name in plan.items())
        for seat, guest in old.guest_at.items():
            arriving[here := (guest, spot(room, seat))] -= 1
            changed |= (arriving[here] < 0) << seat
        return changed | _union(seats for _, seats in +arriving) & ~old.occupied

    def _beside(self, seats: int) -> int:
        """Those at the same tables, or else next to them."""
        related = self.room.related(("table" if self.room.tables else "adjacent",))
        return _union(related[seat] for seat in members(seats))

    def _with_parties(self, seats: int) -> int:
        """And the seats of all who are in a party with their guests, or with a guest who has no seat."""
        guests = mask_of((*self.unseated, *(self.old.guest_at[seat] for seat in members(seats & self.old.occupied))))
        joined = 0
        while more := _union(party.who for party in self._parties if party.who & (guests | joined)) & ~joined:
            joined |= more
        return seats | self.old.seats_of(joined)


def _drawn(seats: int, most: int, random: Random) -> int:
    return mask_of(random.sample(members(seats), min(most, seats.bit_count())))


def _union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)
