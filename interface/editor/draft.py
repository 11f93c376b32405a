"""A seating or a board while it is edited. Drafts are immutable, so undoing is going back to an older one."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count, product
from typing import Any, NamedTuple, Self

from seatwise.editor.parties import GroupMove, NoRoom
from seatwise.models.checker import check
from seatwise.models.common.errors import listing
from seatwise.models.problem.base import Problem, for_kind
from seatwise.models.problem.solutions import pins_of, with_pins
from seatwise.models.problem.verdict import Verdict
from seatwise.models.queens import Queens, square_name
from seatwise.models.seating import Seating
from seatwise.models.seating.rounds import in_round, split_round
from seatwise.pictures.board import square_at
from seatwise.solvers.advice.starts import entries

QUEEN = "The queen"


class Refusal(Exception):
    """A move that cannot be made, with the reason to show."""


class Stray(NamedTuple):
    """A part of a plan whose guest or seat is gone. Either may come back, if only under another name."""

    seat: str
    name: str
    is_pinned: bool


@dataclass(frozen=True)
class Draft(ABC):
    """What sits on each place: guests on seats, or queens on squares. With rounds, a seat is such as Main/T1.3."""

    problem: Any
    held: Mapping[str, str]
    pinned: frozenset[str] = frozenset()
    strays: tuple[Stray, ...] = ()

    @classmethod
    @abstractmethod
    def fitting(cls, problem: Any, plan: Mapping[Any, Any], pins: Set[Any], remarks: list[str]) -> Self:
        """As much of a plan as fits the problem. A remark is added for each part that does not."""

    @cached_property
    def verdict(self) -> Verdict:
        return check(self.problem, self._solution(), partial=True)

    @property
    def solution(self) -> Any:
        return with_pins(self.verdict.solution, self.pins)

    @property
    def pins(self) -> frozenset[str | int]:
        """The user's own pins, as keys of the solution."""
        return self.pinned

    def of_round(self, name: str) -> Self:
        """One round as a draft of its own. Without rounds there is one, which has no name."""
        return self

    def in_round(self, name: str, change: Callable[[Self], "Draft"]) -> "Draft":
        return change(self)

    @abstractmethod
    def known(self, place: str) -> str:
        """The place, unless there is no such."""

    def empty_seat_at(self, table: str) -> str:
        raise Refusal("There is no such table.")

    def pin(self, places: Collection[str]) -> Self:
        """Pin what is there, or unpin it if all of it is pinned."""
        every = self.pinned.issuperset(places)
        return replace(self, pinned=self.pinned.difference(places) if every else self.pinned.union(places))

    def remove(self, places: Collection[str]) -> Self:
        self._must_be_free(*places)
        return replace(self, held={p: who for p, who in self.held.items() if p not in places})

    def cleared(self) -> Self:
        return replace(self, held={p: who for p, who in self.held.items() if p in self.pinned})

    @abstractmethod
    def move(self, source: str, target: str) -> Self: ...

    @abstractmethod
    def put(self, who: str, place: str) -> Self:
        """Place someone who has no place yet. Whoever was in the way loses theirs."""

    def gather(self, sources: Sequence[str], waiting: Sequence[str], target: str) -> Self:
        """Move several at once: those on the sources, and those named who have no place yet."""
        raise Refusal("Queens move one at a time.")

    @abstractmethod
    def completed(self, rest: Mapping[Any, Any]) -> Self:
        """With these guests added by seat, or these queens' columns by row."""

    def replaced(self, solution: Any) -> Self:
        """By a whole solution that keeps what is pinned."""
        return self.cleared().completed(entries(solution))

    def outcome(self, before: "Draft") -> str:
        """What has changed since then, in words, if the picture could leave a doubt."""
        return ""

    def losses(self, before: "Draft") -> str:
        """In words, those who still come but have lost a seat."""
        return ""

    def _solution(self) -> Any:
        return self.held

    def _must_be_free(self, *places: str) -> None:
        for place in places:
            if place in self.pinned:
                raise Refusal(f"{self.held[place]} on {place} is pinned.")


class SeatingDraft(Draft):
    problem: Seating

    @classmethod
    def fitting(cls, problem: Seating, plan: Mapping[str, str], pins: Set[str], remarks: list[str]) -> Self:
        rounds, kept, strays = problem.rounds or ("",), {}, []
        seated, spelt = Counter[tuple[str, str]](), problem.roster.names_in_plan(plan.values())
        rosters = {name: (problem.round(name) if name else problem).roster for name in rounds}
        for key in sorted(plan, key=lambda key: key not in pins):  # of a guest's seats, the pinned stay
            when, seat = split_round(problem.rounds, key) or (rounds[0], key)
            name, roster = spelt(plan[key]), rosters[when]
            if name in roster.absent:
                misfit = "is absent"
            elif seat not in problem.room.index:
                misfit = "has no seat now, as that seat is gone"
                strays.append(Stray(key, name, key in pins))
            elif name not in roster.index:
                misfit = "is no longer on the list"
                strays.append(Stray(in_round(when, seat), name, key in pins))
            elif seated[when, name] == roster.copies[roster.index[name]]:
                misfit = "has enough seats without it"
            else:
                kept[in_round(when, seat)] = name, key in pins
                seated[when, name] += 1
                continue
            remarks.append(f"{name} ({key}{', pinned' if key in pins else ''}) {misfit}")
        remarks += [f"the pin on {seat} holds nobody" for seat in sorted(pins) if seat not in plan]
        held = {seat: name for seat, (name, _) in kept.items()}
        return cls(problem, held, frozenset(seat for seat, (_, pinned) in kept.items() if pinned), tuple(strays))

    def refitted(
        self, problem: Seating, tables: Mapping[str, str], guests: Mapping[str, str], remarks: list[str]
    ) -> Self:
        """To a problem in which these tables and guests have new names. Strays get their seats back if they can."""
        seated = {(self._round_of(seat), name) for seat, name in self.held.items()}
        free = (stray for stray in self.strays if stray.seat not in self.held)
        lost = [it for it in free if (self._round_of(it.seat), guests.get(it.name, it.name)) not in seated]
        plan = {**self.held, **{stray.seat: stray.name for stray in lost}}
        pins = self.pinned | {stray.seat for stray in lost if stray.is_pinned}
        seats = self._seats_in(problem, tables, plan)
        plan = {seats.get(seat, seat): guests.get(name, name) for seat, name in plan.items()}
        return self.fitting(problem, plan, {seats.get(seat, seat) for seat in pins}, remarks)

    def _round_of(self, seat: str) -> str:
        return (split_round(self.problem.rounds, seat) or ("", seat))[0]

    def _seats_in(self, problem: Seating, tables: Mapping[str, str], plan: Mapping[str, str]) -> dict[str, str]:
        """What each seat at a table becomes. If it has shrunk, those whose chairs are gone take its empty ones."""
        became: dict[str, str] = {}
        old, new = self.problem.room, {table.name: table for table in problem.room.tables}
        for when, table in product(self.problem.rounds or [""], old.tables):
            if now := new.get(tables.get(table.name, table.name)):
                seats = [in_round(when, old.seats[seat]) for seat in table.seats]
                empty = (number for number in range(len(now.seats)) if seats[number] not in plan)
                lost = [number for number in range(len(now.seats), len(seats)) if seats[number] in plan]
                for one, other in zip(sorted(lost, key=lambda it: seats[it] not in self.pinned), empty, strict=False):
                    seats[one], seats[other] = seats[other], seats[one]
                own = [in_round(when, problem.room.seats[seat]) for seat in now.seats]
                gone = (in_round(when, f"{now.name}.{number}") for number in count(len(own) + 1))
                became |= zip(seats, chain(own, gone), strict=False)
        return became

    def of_round(self, name: str) -> Self:
        if not self.problem.rounds:
            return self
        prefix = in_round(name, "")
        held = {seat.removeprefix(prefix): who for seat, who in self.held.items() if seat.startswith(prefix)}
        return type(self)(self.problem.round(name), held, frozenset(s for s in held if prefix + s in self.pinned))

    def in_round(self, name: str, change: Callable[[Self], Draft]) -> Draft:
        if not self.problem.rounds:
            return change(self)
        own, prefix = change(self.of_round(name)), in_round(name, "")
        others = {seat: who for seat, who in self.held.items() if not seat.startswith(prefix)}
        held = others | {prefix + seat: who for seat, who in own.held.items()}
        return replace(self, held=held, pinned=self.pinned.intersection(others) | {prefix + it for it in own.pinned})

    def known(self, place: str) -> str:
        return self.problem.room.seats[self.problem.room.seat(place)]

    def empty_seat_at(self, table: str) -> str:
        room = self.problem.room
        seats = (room.seats[seat] for own in room.tables if own.name == table for seat in own.seats)
        if (empty := next((seat for seat in seats if seat not in self.held), None)) is None:
            raise Refusal(f"{table} is full. To swap, drop on a guest.")
        return empty

    def move(self, source: str, target: str) -> Self:
        """Move a guest, who swaps with any guest on the target."""
        self._must_be_free(source, target)
        swap = {source: target, target: source}
        return replace(self, held={swap.get(seat, seat): name for seat, name in self.held.items()})

    def put(self, who: str, place: str) -> Self:
        self._must_be_free(place)
        return replace(self, held={**self.held, place: who}) if who in self.verdict.unseated else self

    def gather(self, sources: Sequence[str], waiting: Sequence[str], target: str) -> Self:
        """They sit at and around the target. A party in the way takes the seats that they leave, or refuses."""
        self._must_be_free(*sources, target)
        left, room = Counter(self.verdict.unseated), self.problem.room
        sources = sorted(set(sources), key=room.index.__getitem__)
        newcomers = [name for name in dict.fromkeys(waiting) for _ in range(left[name])]
        group, rest = [*map(self.held.__getitem__, sources), *newcomers], self.remove(sources)
        drafts, reason = [], ""
        for side_by_side in (False, True) if room.tables else (True,):
            move = GroupMove(self.problem, rest.held, self.pinned, group, side_by_side)
            try:
                drafts.append(self._splitting_only(group, move.to(target, sources)))
            except NoRoom as error:
                reason = str(error)
        if drafts:
            return min(drafts, key=lambda draft: len(draft._split()))
        table = (room.seats[seat] for seats in room.open_tables if room.index[target] in seats for seat in seats)
        if len(empty := [seat for seat in table if seat not in rest.held]) < len(group):
            raise Refusal(reason)
        return rest.completed(dict(zip(empty, group, strict=False)))  # at an open table, any seat is as good

    def _splitting_only(self, group: Collection[str], held: Mapping[str, str]) -> Self:
        draft = replace(self, held=held)
        if split := sorted(draft._split().difference(self._split(), group)):
            raise NoRoom(f"That would split the party of {listing(split, 5)}.")
        return draft

    def _split(self) -> set[str]:
        """Those who do not sit with all whom they should."""
        faults = (*self.verdict.violations, *self.verdict.unmet)
        return {name for fault in faults if fault.rule == "together" for name in fault.guests}

    def completed(self, rest: Mapping[str, str]) -> Self:
        return replace(self, held={**self.held, **rest})

    def replaced(self, solution: Any) -> Self:
        """Whoever stays at an open table keeps their seat there."""
        held, room = entries(solution), self.problem.unrolled.room
        for table in room.open_tables:
            seats = [room.seats[seat] for seat in table]
            guests = [held.pop(seat) for seat in seats if seat in held]
            for seat in sorted(seats, key=lambda seat: seat not in self.pinned):
                if self.held.get(seat) in guests:
                    held[seat] = guests.pop(guests.index(self.held[seat]))
            held |= zip([seat for seat in seats if seat not in held], guests, strict=False)
        return replace(self, held=held)

    def outcome(self, before: Draft) -> str:
        """Those who lost their seats come first, so that it cannot be missed."""
        placed = [f"{name} to {seat}" for seat, name in self.held.items() if before.held.get(seat) != name]
        return f"{self.losses(before)} {f'Moved {listing(placed, 6)}.' if placed else ''}".strip()

    def losses(self, before: Draft) -> str:
        rounds = (self.of_round(name) for name in self.problem.rounds or [""])
        lost = Counter(before.held.values()) - Counter(self.held.values())
        waiting = {name for own in rounds for name in own.verdict.unseated} if lost else ()
        names = [name for name in lost if name in waiting]
        return f"{listing(names, 5)} {'have' if names[1:] else 'has'} no seat now." if names else ""


class QueensDraft(Draft):
    """Like a solution, it has at most one queen in a row."""

    problem: Queens

    @classmethod
    def fitting(cls, problem: Queens, plan: Mapping[int, int], pins: Set[int], remarks: list[str]) -> Self:
        given = dict(problem.placed)
        kept = {}
        for row, column in plan.items():
            if not (0 <= row < problem.n and 0 <= column < problem.n):
                remarks.append(f"the queen on {square_name(row, column)} is off the board")
            elif given.get(row, column) != column:
                remarks.append(f"the queen on {square_name(row, column)} gives way to the problem's own")
            else:
                kept[row] = column
        return cls.of(problem, kept, frozenset(pins).intersection(kept))

    @classmethod
    def of(cls, problem: Queens, columns: Mapping[int, int | None], pins: Iterable[int] = ()) -> Self:
        given = dict(problem.placed)
        held = {square_name(r, c): QUEEN for r, c in {**columns, **given}.items() if c is not None}
        rows = {*given, *pins}
        return cls(problem, held, frozenset(square for square in held if square_at(square)[0] in rows))

    @property
    def pins(self) -> frozenset[str | int]:
        return frozenset(row for row, _ in set(map(square_at, self.pinned)).difference(self.problem.placed))

    def pin(self, places: Collection[str]) -> Self:
        for place in places:
            if square_at(place) in self.problem.placed:
                raise Refusal(f"The queen on {place} is part of the problem.")
        return super().pin(places)

    def known(self, place: str) -> str:
        side = range(self.problem.n)
        if place not in (square_name(row, column) for row in side for column in side):
            raise Refusal("There is no such square.")
        return place

    def move(self, source: str, target: str) -> Self:
        """Onto another queen, the two swap columns. Any other queen of that row takes the row just left."""
        (row, column), (new_row, new_column) = square_at(source), square_at(target)
        if target in self.held:
            return self._with({row: new_column, new_row: column})
        return self._with({row: self._solution().get(new_row), new_row: new_column})

    def put(self, who: str, place: str) -> Self:
        return self._with(dict([square_at(place)]))

    def completed(self, rest: Mapping[int, int]) -> Self:
        own = self._solution()
        return self._with({row: column for row, column in rest.items() if own.get(row) != column})

    def _solution(self) -> dict[int, int]:
        return dict(map(square_at, self.held))

    def _with(self, changes: Mapping[int, int | None]) -> Self:
        columns = self._solution()
        self._must_be_free(*(square_name(row, columns[row]) for row in changes if row in columns))
        return replace(self, held=self.of(self.problem, {**columns, **changes}).held)


_DRAFTS: dict[type, type[Draft]] = {Seating: SeatingDraft, Queens: QueensDraft}


def draft_of(problem: Problem, solution: Any, remarks: list[str]) -> Draft:
    return for_kind(_DRAFTS, problem).fitting(problem, entries(solution), pins_of(solution), remarks)
