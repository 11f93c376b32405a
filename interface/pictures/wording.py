"""Problems, rules and statistics in a few words each."""

from collections.abc import Iterable
from decimal import Decimal

from seatwise.models.problem.base import Problem
from seatwise.models.seating import Seating
from seatwise.models.seating.guests import Guest
from seatwise.pictures.kinds import kind_of
from seatwise.pictures.sheet import Section
from seatwise.solvers.count.api import CountResult
from seatwise.solvers.runtime.run import Stats


def effort(stats: Stats) -> str:
    """'backtracker, 12 ms'"""
    words = f"{stats.backend}, {duration(stats.seconds)}"
    return f"{words}, interrupted" if stats.interrupted else words


def duration(seconds: float) -> str:
    if seconds >= 0.9995:
        return f"{seconds:,.1f} s"
    return f"{1000 * seconds:.{0 if seconds >= 0.01 else 1}f} ms"


def number_of_solutions(result: CountResult) -> str:
    total = Decimal(result.count)  # which, unlike int, is written out at any length
    words = f"{total:,}" if total < 10**30 else f"about {total:.6e}"
    words += " solution" if total == 1 else " solutions"
    if result.up_to_symmetry:
        words += " up to symmetry"
    return words.capitalize() if result.exact else f"At least {words}"


def numbered(problem: Seating, order: Iterable[object]) -> tuple[Seating, dict[str, str]]:
    """The room with each seat's turn in place of a guest."""
    turns = {str(seat): str(turn) for turn, seat in enumerate(order, 1)}
    return Seating(layout=problem.layout, guests=tuple(Guest(name=turn) for turn in turns.values())), turns


def rules_of(problem: Problem, heading: str, positions: Iterable[int] | None = None) -> Section:
    """A seating's rules or a Model's constraints, each under its position in the problem."""
    lines = kind_of(problem).rules(problem)
    return Section(heading, [(str(i), lines[i]) for i in (range(len(lines)) if positions is None else positions)])
