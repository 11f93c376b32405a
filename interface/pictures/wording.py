"""Problems, rules and statistics in a few words each."""

from collections.abc import Iterable, Mapping
from typing import Any

from seatwise.models.base import Problem
from seatwise.models.core import Model
from seatwise.models.errors import listing
from seatwise.models.queens import Queens
from seatwise.models.rules import Rule
from seatwise.models.seating import Seating
from seatwise.pictures.lettering import counted
from seatwise.pictures.sheet import Section
from seatwise.solvers.run import Stats


def size_of(problem: Problem) -> str:
    match problem:
        case Queens():
            return counted(problem.n, "queen")
        case Seating():
            return (
                f"{counted(sum(problem.roster.copies), 'guest')}, {counted(len(problem.room.seats), 'seat')}"
            )
    assert isinstance(problem, Model)
    return f"{counted(len(problem.variables), 'variable')}, {counted(len(problem.constraints), 'constraint')}"


def effort(stats: Stats) -> str:
    """'backtracker, 12 ms'"""
    seconds = stats.seconds
    time = (
        f"{seconds:,.1f} s" if seconds >= 0.9995 else f"{1000 * seconds:.{0 if seconds >= 0.01 else 1}f} ms"
    )
    return f"{stats.backend}, {time}" + ", interrupted" * stats.interrupted


def rules_of(problem: Problem, heading: str, positions: Iterable[int] | None = None) -> Section:
    """A seating's rules or a Model's constraints, each under its position in the problem."""
    lines: list[str] = []
    if isinstance(problem, Seating):
        lines = [_rule(rule) for rule in problem.rules]
    elif isinstance(problem, Model):
        lines = [
            f"{c.source or c.constraint} over {listing(x.name for x in c.scope) or 'nothing'}"
            for c in problem.constraints
        ]
    return Section(
        heading, [(str(i), lines[i]) for i in (range(len(lines)) if positions is None else positions)]
    )


def _rule(rule: Rule) -> str:
    """As its file has it, so that it is easy to find there."""
    fields = rule.model_dump(mode="json", exclude_defaults=True)
    parts = [
        counted(len(value), "pair") if key == "pairs" else f"{key}: {_plain(value)}"
        for key, value in fields.items()
    ]
    return f"{rule.rule} ({'; '.join(parts)})" if parts else rule.rule


def _plain(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key} {_plain(item)}" for key, item in value.items())
    return listing(map(_plain, value)) if isinstance(value, list) else str(value)
