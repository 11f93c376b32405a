"""Problems, rules and statistics in a few words each."""

from collections.abc import Iterable, Mapping

from seatwise.models.common.errors import counted, listing
from seatwise.models.core import Model
from seatwise.models.problem.base import Problem
from seatwise.models.queens import Queens
from seatwise.models.seating import Seating
from seatwise.models.seating.rules import Apart, BoundedRule, Differ, Near, Place, Quota, Rule, Share, Together
from seatwise.models.seating.selectors import Selector, Within
from seatwise.pictures.sheet import Section
from seatwise.solvers.runtime.run import Stats


def size_of(problem: Problem) -> str:
    match problem:
        case Queens():
            return counted(problem.n, "queen")
        case Seating():
            return f"{counted(problem.roster.headcount, 'guest')}, {counted(len(problem.room.seats), 'seat')}"
    assert isinstance(problem, Model)
    return f"{counted(len(problem.variables), 'variable')}, {counted(len(problem.constraints), 'constraint')}"


def effort(stats: Stats) -> str:
    """'backtracker, 12 ms'"""
    words = f"{stats.backend}, {duration(stats.seconds)}"
    return f"{words}, interrupted" if stats.interrupted else words


def duration(seconds: float) -> str:
    if seconds >= 0.9995:
        return f"{seconds:,.1f} s"
    return f"{1000 * seconds:.{0 if seconds >= 0.01 else 1}f} ms"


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
    return Section(heading, [(str(i), lines[i]) for i in (range(len(lines)) if positions is None else positions)])


def _rule(rule: Rule) -> str:
    via = getattr(rule, "via", ("adjacent",))
    relations = listing((f"within {r.within:g}" if isinstance(r, Within) else r for r in via), last="or")
    extras = [] if via == ("adjacent",) else [f"via {relations}"]
    if rule.weight:
        extras.append(f"a wish of weight {rule.weight}")
    words = f"{rule.rule}: {_demand(rule)}"
    return f"{words} ({'; '.join(extras)})" if extras else words


def _demand(rule: Rule) -> str:
    match rule:
        case Share():
            return f"neighbours have {_amount(rule)} of {listing(rule.traits or ['their traits'])} in common"
        case Differ():
            return f"neighbours differ in {listing(rule.traits or ['every trait'])}"
        case Apart() if rule.others:
            return f"{_chosen(rule.who)}, from {_chosen(rule.others)}"
        case Apart():
            return _chosen(rule.who)
        case Together():
            return _chosen(rule.who) + (f", by {rule.by}" if rule.by else "")
        case Near():
            return f"{_chosen(rule.who)}, to {_amount(rule)} of {_chosen(rule.others)}"
        case Place():
            seats = (("at", rule.at), ("not at", rule.not_at))
            return ", ".join([_chosen(rule.who), *(f"{word} {_chosen(s, 'or')}" for word, s in seats if s)])
        case Quota():
            return f"each {rule.per} holds {_amount(rule)} of {_chosen(rule.who)}"
    return counted(len(rule.pairs), "pair")


def _amount(rule: BoundedRule) -> str:
    least, most = rule.bounds
    if rule.max is None:
        return f"at least {least}"
    return f"exactly {most}" if least == most else f"{least} to {most}" if least else f"at most {most}"


def _chosen(selector: Selector | None, last: str = "and") -> str:
    if isinstance(selector, Mapping) and selector:
        return "{" + ", ".join(f"{key}: {listing(values, last='or')}" for key, values in selector.items()) + "}"
    return listing(selector, last=last) if selector else "everyone"
