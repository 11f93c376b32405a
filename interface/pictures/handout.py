"""A seating with only what may be shown to guests. The views for them read nothing else."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from seatwise.models.checker import check
from seatwise.models.common.collation import alphabetical
from seatwise.models.common.errors import counted
from seatwise.models.common.fields import fold
from seatwise.models.problem.solutions import Assignment
from seatwise.models.problem.verdict import Verdict
from seatwise.models.seating import Seating
from seatwise.models.seating.guests import Guest, Roster, trait_values
from seatwise.models.seating.guests.attendance import mark_of
from seatwise.models.seating.printing import SURNAME
from seatwise.models.seating.room.layout import Layout
from seatwise.models.seating.rounds import round_title
from seatwise.pictures import glyphs
from seatwise.pictures.wording import number_of_solutions, numbered
from seatwise.solvers.advice.results import Hint
from seatwise.solvers.count.api import CountResult
from seatwise.solvers.count.sampling import Sample
from seatwise.solvers.ordering import BestOrder
from seatwise.solvers.solve.results import Result

NO_SEAT = "no seat"
_COMPANION = re.compile(r" \+[0-9]+$")


class Entry(NamedTuple):
    """A guest, with the values of the traits that are shown."""

    name: str
    values: Sequence[tuple[str, ...]]
    filed_under: str | None  # the text that gives their place in the list, unless it is private
    number: int  # in the list, which tells namesakes apart
    rank: int  # likewise, but among the guests of all rounds


@dataclass(frozen=True, kw_only=True)
class Handout:
    title: str
    layout: Layout
    turned: bool
    traits: Sequence[str]
    guests: Sequence[Entry]  # in the order of the list
    seated: Mapping[int, Entry]  # by seat
    crew: Roster | None  # of the ferry, whose traits are the puzzle
    is_plan: bool  # and not the empty room
    is_draft: bool = False  # it breaks a hard rule
    remark: str = ""  # that it is unfinished, if it is
    round: str = ""  # its name, if the problem has rounds

    @classmethod
    def of(
        cls, problem: Seating, solution: Mapping[str, str] | None, *, whole_names: bool = False, of_round: str = ""
    ) -> "Handout":
        roster, printing = problem.roster, problem.print
        crew = roster if glyphs.is_crew(roster) else None
        traits = {fold(t): t for t in printing.show or (roster.values if crew else ())}
        is_told = whole_names or crew or fold(problem.duplicates_by or "") in traits
        names = {} if is_told else _without_marks(problem)
        keys = {guest.name: _sort_key(guest, printing.sort_by, roster) for guest in problem.guests}
        is_public = fold(printing.sort_by or "") in traits or all(key in name for name, key in keys.items())
        entries: dict[str, Entry] = {}
        attending = problem.round(of_round).roster if of_round else roster
        for rank, guest in enumerate(sorted(problem.guests, key=lambda guest: _rank(keys[guest.name], guest.name))):
            if (name := guest.name) in attending.index:
                values = [trait_values(guest[trait]) for trait in traits.values()]
                entries[name] = Entry(
                    names.get(name, name), values, keys[name] if is_public else None, len(entries), rank
                )
        left = 0 if solution is None else attending.headcount - len(solution)
        return cls(
            title=printing.title or "Seating plan",
            layout=problem.layout,
            turned=printing.turned,
            traits=list(traits.values()),
            guests=list(entries.values()),
            seated={problem.room.index[seat]: entries[name] for seat, name in (solution or {}).items()},
            crew=crew,
            is_plan=solution is not None,
            remark=f"{counted(left, 'guest')} without a seat" if left > 0 else "",
            round=of_round,
        )

    @cached_property
    def places(self) -> list[str]:
        """Where the guest on each seat is sent. The order at an open table means nothing, so that is the table."""
        room = self.layout.room
        table_of = {seat: table.name for table in room.tables if table.shape == "open" for seat in table.seats}
        return [table_of.get(seat, name) for seat, name in enumerate(room.seats)]

    @property
    def subtitle(self) -> str:
        return " · ".join(filter(None, [round_title(self.round), self.remark]))

    def namesakes(self) -> list[str]:
        return [name for name, guests in Counter(guest.name for guest in self.guests).items() if guests > 1]

    def index(self) -> list[tuple[Entry, str]]:
        """Each guest with their place, or the places of their copies."""
        found: list[dict[str, None]] = [{} for _ in self.guests]
        for seat, guest in self.seated.items():
            found[guest.number][self.places[seat]] = None
        return [(guest, ", ".join(found[guest.number]) or NO_SEAT) for guest in self.guests]


def handouts_of(value: object, *, whole_names: bool = False) -> list[Handout]:
    """One for each round, or none if the value is not about a seating.

    Of a kind that `_plan_in` does not know, it is the empty room.
    """
    problem = Seating(layout=value, guests=()) if isinstance(value, Layout) else getattr(value, "problem", value)
    if not isinstance(problem, Seating):
        return []
    if isinstance(value, BestOrder) and not problem.rounds:
        return [replace(Handout.of(*numbered(problem, value.order)), remark="The order in which to fill the seats")]
    solution, remark = _plan_in(value)
    if solution is None:
        return [replace(Handout.of(problem, None, whole_names=whole_names), remark=remark)]
    verdict, handouts = value if isinstance(value, Verdict) else check(problem, solution, partial=True), []
    for name, plan in verdict.solution.items() if problem.rounds else [("", verdict.solution)]:
        handout = Handout.of(problem, plan, whole_names=whole_names, of_round=name)
        if not verdict.ok:
            handout = replace(handout, title=f"Draft: {handout.title}", is_draft=True)
        handouts.append(replace(handout, remark=" · ".join(filter(None, [remark, handout.remark]))))
    return handouts


def itineraries(handouts: Sequence[Handout]) -> list[tuple[Entry, list[str]]]:
    """Each guest with their place in each round, which is blank if they are not there."""
    found: dict[int, tuple[Entry, list[str]]] = {}
    for number, handout in enumerate(handouts):
        for guest, place in handout.index():
            found.setdefault(guest.rank, (guest, [""] * len(handouts)))[1][number] = place
    return [found[rank] for rank in sorted(found)]


def _plan_in(value: object) -> tuple[Mapping[str, str] | None, str]:
    """With a remark. That is never a result's reason, which may quote a rule."""
    match value:
        case Assignment():
            return value, ""
        case Verdict():
            return value.solution, ""
        case Hint():
            return value.seated, ""
        case CountResult():
            return None, number_of_solutions(value)
        case Result(solution=None) | Sample(solutions=()):
            is_proved = value.status == "impossible"
            return None, "there is no solution" if is_proved else "the search ended without an answer"
        case Result() | Sample():
            first, *others = value.solutions if isinstance(value, Sample) else [value.solution]
            if value.stats.interrupted:
                return first, "Draft: the search was interrupted"
            return first, f"The first of {len(others) + 1:,} samples" if others else ""
    return None, ""


def _without_marks(problem: Seating) -> dict[str, str]:
    """`Ann` for `Ann (Oak)`, and `Ann +1` for her companion: what tells namesakes apart may be an e-mail address."""
    marks = {fold(mark_of(guest, problem.duplicates_by)) for guest in problem.listed} - {""}
    names = {}
    for name in problem.roster.names if marks else ():
        host = _COMPANION.sub("", name)
        for bracket in re.finditer(r" \(", host) if host.endswith(")") else ():
            if fold(host[bracket.end() : -1]) in marks:
                names[name] = host[: bracket.start()] + name[len(host) :]
    return names


def in_words(traits: Sequence[str], values: Sequence[tuple[str, ...]]) -> str:
    """'meal: fish; allergy: nuts, egg'"""
    return "; ".join(f"{trait}: {', '.join(own)}" for trait, own in zip(traits, values, strict=True) if own)


def _sort_key(guest: Guest, sort_by: str | None, roster: Roster) -> str:
    if sort_by is None or fold(sort_by) == "name":
        return guest.name
    if fold(sort_by) in roster.values and (values := trait_values(guest[sort_by])):
        return ", ".join(values)
    return _surname(guest.name) if fold(sort_by) == SURNAME else ""


def _rank(key: str, name: str) -> tuple[object, ...]:
    """Blanks come last."""
    return not key, alphabetical(fold(key)), alphabetical(name), name


def _surname(name: str) -> str:
    """Lee, of Dr. Ann Lee Jr., Ann Lee (Oak) +1 and Lee, Ann. Someone with one name is filed under that."""
    from nameparser import parse

    parsed = parse(_COMPANION.sub("", name[:200]))
    return parsed.family_base or parsed.given or name
