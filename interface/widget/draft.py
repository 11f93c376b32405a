"""A seating or a board while it is edited. Drafts are immutable, so undoing is going back to an older one."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from seatwise.models.base import Problem
from seatwise.models.checker import check
from seatwise.models.queens import BLOCKED, PLACED, Queens, square_name
from seatwise.models.rules import Place
from seatwise.models.seating import Seating
from seatwise.models.verdict import Verdict
from seatwise.pictures.board import square_at


class Refusal(Exception):
    """A move that cannot be made, with the reason to show."""


@dataclass(frozen=True)
class Draft:
    """What sits on each place: guests on seats, or queens on squares."""

    problem: Any
    held: Mapping[str, str]
    pinned: frozenset[str] = frozenset()

    @cached_property
    def verdict(self) -> Verdict:
        return check(self.problem, self._solution(), partial=True)

    def pin(self, place: str) -> Self:
        """Pin what is there, or unpin it."""
        return replace(self, pinned=self.pinned ^ {place}) if place in self.held else self

    def remove(self, place: str) -> Self:
        self._must_be_free(place)
        return replace(self, held={p: who for p, who in self.held.items() if p != place})

    def cleared(self) -> Self:
        return replace(self, held={p: who for p, who in self.held.items() if p in self.pinned})

    def move(self, source: str, target: str) -> Self:
        raise NotImplementedError

    def put(self, who: str, place: str) -> Self:
        """Place someone who has no place yet. Whoever was in the way loses theirs."""
        raise NotImplementedError

    def as_rules(self) -> Problem | None:
        """The problem with all that is placed held where it is; None if its rules cannot say that."""
        raise NotImplementedError

    def completed(self, solution: Any) -> Self:
        """With the rest placed as in a solution that agrees with this draft."""
        raise NotImplementedError

    def _solution(self) -> Any:
        return self.held

    def _must_be_free(self, *places: str) -> None:
        for place in places:
            if place in self.pinned:
                raise Refusal(f"{self.held[place]} on {place} is pinned.")


class SeatingDraft(Draft):
    problem: Seating

    def move(self, source: str, target: str) -> Self:
        """Move a guest, who swaps with any guest on the target."""
        self._must_be_free(source, target)
        swap = {source: target, target: source}
        return replace(self, held={swap.get(seat, seat): name for seat, name in self.held.items()})

    def put(self, who: str, place: str) -> Self:
        self._must_be_free(place)
        return replace(self, held={**self.held, place: who}) if who in self.verdict.unseated else self

    def as_rules(self) -> Problem | None:
        roster = self.problem.roster
        if any(roster.copies[roster.index[name]] > 1 for name in self.held.values()):
            return None  # `place` would bind every copy
        rules = [Place(who=(name,), at=self._alike[seat]) for seat, name in self.held.items()]
        return self.problem.replace(rules=(*self.problem.rules, *rules))

    def completed(self, solution: Any) -> Self:
        # A solution lists an open table in the guests' order, but those who sit there are to stay put.
        held = dict(self.held)
        arrivals = Counter((self._alike[seat], name) for seat, name in solution.items())
        arrivals -= Counter((self._alike[seat], name) for seat, name in held.items())
        for seats, name in arrivals.elements():
            held[next(seat for seat in seats if seat not in held)] = name
        return replace(self, held=held)

    @cached_property
    def _alike(self) -> dict[str, tuple[str, ...]]:
        """For each seat, those that no rule can tell from it: itself, or its whole open table."""
        room = self.problem.room
        tables = [room.seats[table.start : table.stop] for table in room.open_tables]
        return {seat: (seat,) for seat in room.seats} | {seat: table for table in tables for seat in table}


QUEEN = "The queen"


class QueensDraft(Draft):
    """Like a solution, it has at most one queen in a row."""

    problem: Queens

    @classmethod
    def of(cls, problem: Queens, columns: Mapping[int, int | None]) -> Self:
        given = dict(problem.placed)
        held = {square_name(r, c): QUEEN for r, c in {**columns, **given}.items() if c is not None}
        return cls(problem, held, frozenset(square_name(r, c) for r, c in given.items()))

    def pin(self, place: str) -> Self:
        if square_at(place) in self.problem.placed:
            raise Refusal(f"The queen on {place} is part of the problem.")
        return super().pin(place)

    def move(self, source: str, target: str) -> Self:
        """Onto another queen, the two swap columns. Any other queen of that row takes the row just left."""
        (row, column), (new_row, new_column) = square_at(source), square_at(target)
        if target in self.held:
            return self._with({row: new_column, new_row: column})
        return self._with({row: self._solution().get(new_row), new_row: new_column})

    def put(self, who: str, place: str) -> Self:
        return self._with(dict([square_at(place)]))

    def as_rules(self) -> Problem:
        n = self.problem.n
        rows = list(self.problem.board or ["." * n] * n)
        for r, c in self._solution().items():
            if rows[r][c] == BLOCKED:
                raise Refusal(f"{square_name(r, c)} is blocked; move that queen first.")
            rows[r] = rows[r][:c] + PLACED + rows[r][c + 1 :]
        return self.problem.replace(board=rows)

    def completed(self, solution: Any) -> Self:
        return replace(self, held=self.of(self.problem, dict(enumerate(solution))).held)

    def _solution(self) -> dict[int, int]:
        return dict(map(square_at, self.held))

    def _with(self, changes: Mapping[int, int | None]) -> Self:
        columns = self._solution()
        self._must_be_free(*(square_name(row, columns[row]) for row in changes if row in columns))
        return replace(self, held=self.of(self.problem, {**columns, **changes}).held)
