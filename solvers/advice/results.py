"""What `explain`, `hint` and `repair` return."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from seatwise.models.common.display import Displayable
from seatwise.models.common.fields import FrozenDict
from seatwise.models.problem.base import Problem
from seatwise.solvers.runtime.run import Stats
from seatwise.solvers.solve.results import Result, Status, ambiguous_truth


@dataclass(frozen=True, kw_only=True)
class Explanation(Displayable):
    """Why a problem has no solution, if its status is `impossible`."""

    problem: Problem = field(repr=False)
    status: Status
    reason: str
    minimal: bool = False  # drop any one of the rules (for queens, of the squares) and the rest can be met
    rules: tuple[int, ...] = ()  # positions in a seating's rules or a Model's constraints
    guests: tuple[str, ...] = ()  # variables for a core Model
    seats: tuple[str, ...] = ()  # placed queens and blocked squares for queens
    conflict: Problem | None = field(default=None, repr=False)  # the part at fault, impossible by itself
    stats: Stats

    def __bool__(self) -> bool:
        raise ambiguous_truth("an explanation")

    def __str__(self) -> str:
        return self.reason


@dataclass(frozen=True, kw_only=True)
class Hint(Displayable):
    """Whether a start can be completed. Seats and guests are rows and columns, or variables and values."""

    problem: Problem = field(repr=False)
    seated: Any = field(repr=False)  # the start, as the checker read it
    status: Status
    move: tuple[Any, Any] | None = None  # a seat and a guest, after which it can still be completed
    candidates: Mapping[Any, tuple[Any, ...]] = field(default_factory=FrozenDict)  # by empty seat
    exact: bool = True  # false if time ran out, so that some candidates may be missing
    solution: Any = field(default=None, repr=False)  # a completion that makes the move
    reason: str | None = None  # why it is stuck, or why the search stopped early
    stats: Stats

    def __bool__(self) -> bool:
        return self.solution is not None


@dataclass(frozen=True)
class Move:
    """A guest's change of seat, a row's change of column, or a variable's change of value."""

    who: str
    old: str | int
    new: str | int

    def __str__(self) -> str:
        return f"{self.who}: {self.old} -> {self.new}"


@dataclass(frozen=True, kw_only=True)
class Repair(Result):
    """The answer to `repair`. It is `optimal` when no solution has fewer moves."""

    moves: tuple[Move, ...] = ()
    arrived: tuple[str, ...] = ()  # had no seat before
    cancelled: tuple[str, ...] = ()  # had a seat, but are no longer on the list
