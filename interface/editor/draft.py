"""A seating or a board while it is edited. Drafts are immutable, so undoing is going back to an older one."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from seatwise.editor.parties import seats_around
from seatwise.models.checker import check
from seatwise.models.common.errors import counted, listing
from seatwise.models.problem.base import Problem, for_kind
from seatwise.models.problem.solutions import pins_of
from seatwise.models.problem.verdict import Verdict
from seatwise.models.queens import Queens, square_name
from seatwise.models.seating import Seating
from seatwise.pictures.board import square_at
from seatwise.solvers.advice.starts import entries

QUEEN = "The queen"


class Refusal(Exception):
    """A move that cannot be made, with the reason to show."""


@dataclass(frozen=True)
class Draft(ABC):
    """What sits on each place: guests on seats, or queens on squares."""

    problem: Any
    held: Mapping[str, str]
    pinned: frozenset[str] = frozenset()

    @classmethod
    @abstractmethod
    def fitting(cls, problem: Any, plan: Mapping[Any, Any], pins: Set[Any], remarks: list[str]) -> Self:
        """As much of a plan as fits the problem. A remark is added for each part that does not."""

    @cached_property
    def verdict(self) -> Verdict:
        return check(self.problem, self._solution(), partial=True)

    @property
    def pins(self) -> frozenset[str | int]:
        """The user's own pins, as keys of the solution."""
        return self.pinned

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

    def outcome(self, before: "Draft") -> str:
        """What has changed since then, in words, if the picture could leave a doubt."""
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
        room, roster = problem.room, problem.roster
        seated: Counter[str] = Counter()
        kept, own_name = {}, roster.names_in_plan(plan.values())
        for seat in sorted(plan, key=lambda seat: seat not in pins):  # of a guest's seats, the pinned stay
            name = own_name(plan[seat])
            if name not in roster.index:
                misfit = "is absent" if name in roster.absent else "is no longer on the list"
            elif seat not in room.index:
                misfit = "has no seat now, as that seat is gone"
            elif seated[name] == roster.copies[roster.index[name]]:
                misfit = "has enough seats without it"
            else:
                kept[seat], seated[name] = name, seated[name] + 1
                continue
            remarks.append(f"{name} ({seat}{', pinned' if seat in pins else ''}) {misfit}")
        remarks += [f"the pin on {seat} holds nobody" for seat in sorted(pins) if seat not in plan]
        return cls(problem, kept, frozenset(pins).intersection(kept))

    def move(self, source: str, target: str) -> Self:
        """Move a guest, who swaps with any guest on the target."""
        self._must_be_free(source, target)
        swap = {source: target, target: source}
        return replace(self, held={swap.get(seat, seat): name for seat, name in self.held.items()})

    def put(self, who: str, place: str) -> Self:
        self._must_be_free(place)
        return replace(self, held={**self.held, place: who}) if who in self.verdict.unseated else self

    def gather(self, sources: Sequence[str], waiting: Sequence[str], target: str) -> Self:
        """They sit at and around the target. Guests in the way take the seats that are left, as far as those go."""
        self._must_be_free(*sources, target)
        left, index = Counter(self.verdict.unseated), self.problem.room.index
        sources = sorted(sources, key=index.__getitem__)
        group = [self.held[seat] for seat in sources] + [name for name in waiting for _ in range(left[name])]
        others = self.remove(set(sources)).held
        seats = seats_around(self.problem, target, len(group), others, self.pinned)
        if len(seats) < len(group):
            raise Refusal(f"There is room for {counted(len(seats), 'guest')} there, and these are {len(group):,}.")
        taken = dict(zip(seats, group, strict=True))
        vacated = (seat for seat in sources if seat not in taken)
        in_the_way = (others[seat] for seat in seats if seat in others)
        return replace(self, held={**others, **taken, **dict(zip(vacated, in_the_way, strict=False))})

    def completed(self, rest: Mapping[str, str]) -> Self:
        return replace(self, held={**self.held, **rest})

    def outcome(self, before: Draft) -> str:
        """Those who lost their seats come first, so that it cannot be missed."""
        unseated = list(Counter(before.held.values()) - Counter(self.held.values()))
        placed = [f"{name} to {seat}" for seat, name in self.held.items() if before.held.get(seat) != name]
        lost = f"{listing(unseated, 5)} {'have' if unseated[1:] else 'has'} no seat now. " if unseated else ""
        return (lost + (f"Moved {listing(placed, 6)}." if placed else "")).strip()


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

    def move(self, source: str, target: str) -> Self:
        """Onto another queen, the two swap columns. Any other queen of that row takes the row just left."""
        (row, column), (new_row, new_column) = square_at(source), square_at(target)
        if target in self.held:
            return self._with({row: new_column, new_row: column})
        return self._with({row: self._solution().get(new_row), new_row: new_column})

    def put(self, who: str, place: str) -> Self:
        return self._with(dict([square_at(place)]))

    def completed(self, rest: Mapping[int, int]) -> Self:
        return self._with(rest)

    def _solution(self) -> dict[int, int]:
        return dict(map(square_at, self.held))

    def _with(self, changes: Mapping[int, int | None]) -> Self:
        columns = self._solution()
        self._must_be_free(*(square_name(row, columns[row]) for row in changes if row in columns))
        return replace(self, held=self.of(self.problem, {**columns, **changes}).held)


_DRAFTS: dict[type, type[Draft]] = {Seating: SeatingDraft, Queens: QueensDraft}


def draft_of(problem: Problem, solution: Any, remarks: list[str]) -> Draft:
    return for_kind(_DRAFTS, problem).fitting(problem, entries(solution), pins_of(solution), remarks)
