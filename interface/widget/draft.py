"""A seating or a board while it is edited. Drafts are immutable, so undoing is going back to an older one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from seatwise.models.checker import check
from seatwise.models.problem.verdict import Verdict
from seatwise.models.queens import Queens, square_name
from seatwise.models.seating import Seating
from seatwise.pictures.board import square_at

QUEEN = "The queen"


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

    def completed(self, rest: Mapping[Any, Any]) -> Self:
        """With these guests added by seat, or these queens' columns by row."""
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

    def completed(self, rest: Mapping[str, str]) -> Self:
        return replace(self, held={**self.held, **rest})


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

    def completed(self, rest: Mapping[int, int]) -> Self:
        return self._with(rest)

    def _solution(self) -> dict[int, int]:
        return dict(map(square_at, self.held))

    def _with(self, changes: Mapping[int, int | None]) -> Self:
        columns = self._solution()
        self._must_be_free(*(square_name(row, columns[row]) for row in changes if row in columns))
        return replace(self, held=self.of(self.problem, {**columns, **changes}).held)
