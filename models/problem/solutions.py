"""Solutions are plain tuples and dicts that also remember their problem, so that they can be drawn."""

from collections.abc import Iterable, Mapping
from copy import copy
from typing import Any, Self

from seatwise.models.common.display import Displayable
from seatwise.models.common.fields import FrozenDict, V
from seatwise.models.problem.base import Problem


class Columns(tuple[int | None, ...], Displayable):
    """The column of each row's queen, counted from 0; None where a row is empty. Equal to the same list."""

    problem: Problem

    @classmethod
    def of(cls, problem: Problem, columns: Iterable[int | None]) -> Self:
        solution = cls(columns)
        solution.problem = problem
        return solution

    def __eq__(self, other: object) -> bool:
        return super().__eq__(tuple(other) if isinstance(other, list) else other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = tuple.__hash__


class Assignment(FrozenDict[str, V], Displayable):
    """Seats to guests' names, or a core Model's variables to integers."""

    problem: Problem
    completion: Mapping[str, int] | None = None  # with the helpers' values too, once the checker has found them

    @classmethod
    def of(cls, problem: Problem, items: Mapping[str, V] | Iterable[tuple[str, V]]) -> Self:
        solution = cls(items)
        solution.problem = problem
        return solution


Solution = Columns | Assignment[str] | Assignment[int]


class _PinnedDict(dict[Any, Any]):
    """Unlike a dict, it can take an attribute."""


class _PinnedList(list[Any]):
    """Unlike a list, it can take an attribute."""


def with_pins(solution: Any, pins: Iterable[Any]) -> Any:
    """An equal solution that remembers which seats, rows or variables are pinned, for `repair` and its file."""
    if not (pins := frozenset(pins)):
        return solution
    copiers: dict[type, Any] = {dict: _PinnedDict, list: _PinnedList}
    pinned = copiers.get(type(solution), copy)(solution)
    pinned.pinned = pins
    return pinned


def pins_of(solution: object) -> frozenset[Any]:
    return frozenset(getattr(solution, "pinned", ()))
