"""Refutations that a person can check by counting."""

from abc import abstractmethod
from collections.abc import Iterator
from itertools import islice
from typing import Literal

from pydantic import StrictInt

from seatwise.models.common.bits import mask_of, members
from seatwise.models.common.errors import InputError, counted, listing, unknown
from seatwise.models.common.value import Value, parse_tagged
from seatwise.models.core import AllDifferent
from seatwise.models.problem.base import Problem
from seatwise.models.seating import Seating
from seatwise.models.seating.rounds import round_title
from seatwise.models.seating.rules import RoundsRule
from seatwise.solvers.certificates.arguments import ARGUMENTS, Crowd, Shortage
from seatwise.solvers.lowering import to_model
from seatwise.solvers.lowering.patterns import most_points
from seatwise.solvers.prechecks.reason import crowd
from seatwise.solvers.prechecks.seating import seating_reasons

FEW = 5  # guests; that so few lack neighbours is left to a proof, which is short and takes less on trust
MOST_REASONS = 10  # that are tried


class Witness(Value):
    witness: str
    statement: str = ""  # for the reader; `confirm` goes by the other fields

    @abstractmethod
    def confirm(self, problem: Problem, to_beat: int | None) -> str:
        """Why the problem has no solution, or none that beats the score. An InputError if this does not show it."""


class TooLittleRoom(Witness):
    """These guests have only these groups of seats."""

    witness: Literal["room"] = "room"
    argument: str
    guests: tuple[str, ...]
    seats: tuple[tuple[str, ...], ...]

    def confirm(self, problem: Problem, to_beat: int | None) -> str:
        if not isinstance(problem, Seating) or problem.rounds or not self.guests:
            raise InputError("it needs a seating, and some of its guests")
        if self.argument not in ARGUMENTS:
            raise unknown("argument", self.argument, ARGUMENTS)
        if strangers := [name for name in self.guests if name not in problem.roster.names]:
            raise unknown("guest", strangers[0], problem.roster.names)
        for shortage in ARGUMENTS[self.argument](Crowd(problem, self.guests)):
            if _seats(problem, shortage) == self.seats:
                return shortage.statement
        raise InputError("these are not all the seats that these guests have, or they are enough")


class InOneRound(Witness):
    """This round cannot be seated, even by itself."""

    witness: Literal["round"] = "round"
    round: str
    evidence: TooLittleRoom

    def confirm(self, problem: Problem, to_beat: int | None) -> str:
        if not isinstance(problem, Seating):
            raise InputError("it needs a seating")
        return f"in {round_title(self.round)}, {self.evidence.confirm(problem.round(self.round), to_beat)}"


class TooFewTurns(Witness):
    """The rounds force more meetings or visits than this rule allows, or offer fewer than it needs."""

    witness: Literal["turns"] = "turns"
    rule: StrictInt

    def confirm(self, problem: Problem, to_beat: int | None) -> str:
        if isinstance(problem, Seating) and (reason := dict(_miscounts(problem)).get(self.rule)):
            return reason
        raise InputError("counting does not rule this out")


def _miscounts(problem: Seating) -> Iterator[tuple[int, str]]:
    for index, rule in problem.rules_in_force:
        if isinstance(rule, RoundsRule) and rule.hard:
            yield from ((index, found.reason) for found in rule.forced_violations(problem.attendance(rule))[:1])


class TooFewValues(Witness):
    """These variables must differ, and have only these values."""

    witness: Literal["values"] = "values"
    variables: tuple[str, ...]
    values: tuple[StrictInt, ...]

    def confirm(self, problem: Problem, to_beat: int | None) -> str:
        names, values = set(self.variables), set(self.values)
        for constraint in _all_differents(problem):
            terms = [(x, k) for x, k in zip(constraint.variables, constraint.shifts, strict=True) if x.name in names]
            if len(terms) > len(values) and all(value + k in values for x, k in terms for value in x.domain):
                have = f"only {counted(len(values), 'value')} ({listing(self.values)})" if values else "no value"
                return f"{counted(len(terms), 'variable')} ({listing(self.variables)}) must differ, with {have}"
        raise InputError("these variables need not differ, or have other values")


class Ceiling(Witness):
    """The most that each rule can add to a score."""

    witness: Literal["ceiling"] = "ceiling"
    points: tuple[StrictInt, ...]

    def confirm(self, problem: Problem, to_beat: int | None) -> str:
        if not isinstance(problem, Seating) or self.points != most_points(problem) or sum(self.points) != to_beat:
            raise InputError("the rules can add up to more than the score")
        return f"the solution scores {to_beat}, and no rule can add more than it does there"


def parse_witness(data: object) -> Witness:
    kinds: dict[str, type[Witness]] = {"room": TooLittleRoom, "values": TooFewValues, "ceiling": Ceiling}
    kinds |= {"round": InOneRound, "turns": TooFewTurns}
    return parse_tagged(data, "witness", kinds)


def find_witness(problem: Problem, to_beat: int | None) -> Witness | None:
    """One that has been confirmed."""
    if to_beat is not None:
        found = _of_score(problem, to_beat)
    else:
        found = _of_seating(problem) if isinstance(problem, Seating) else _of_variables(problem)
    return next((witness.replace(statement=witness.confirm(problem, to_beat)) for witness in found), None)


def _of_score(problem: Problem, score: int) -> Iterator[Witness]:
    if isinstance(problem, Seating) and sum(points := most_points(problem)) == score:
        yield Ceiling(points=points)


def _of_seating(problem: Seating) -> Iterator[Witness]:
    yield from (TooFewTurns(rule=index) for index, _ in _miscounts(problem))
    for name, seating, _ in problem.each_round:
        yield from (InOneRound(round=name, evidence=found) for found in _of_one_plan(seating))
    if not problem.rounds:
        yield from _of_one_plan(problem)


def _of_one_plan(problem: Seating) -> Iterator[TooLittleRoom]:
    """The prechecks say whom to look at."""
    for reason in islice(seating_reasons(problem), MOST_REASONS):
        if names := tuple(reason.guests or problem.roster.names):
            guests = Crowd(problem, names)
            for name, argument in ARGUMENTS.items():
                for shortage in argument(guests) if name != "neighbours" or guests.heads > FEW else ():
                    yield TooLittleRoom(argument=name, guests=names, seats=_seats(problem, shortage))


def _of_variables(problem: Problem) -> Iterator[Witness]:
    for constraint in _all_differents(problem):
        terms = zip(constraint.variables, constraint.shifts, strict=True)
        narrow = [(x, shift) for x, shift in terms if not x.domain[len(constraint.variables) - 1 :]]
        values = sorted({value + shift for x, shift in narrow for value in x.domain})
        place = {value: number for number, value in enumerate(values)}
        if found := crowd([mask_of(place[value + shift] for value in x.domain) for x, shift in narrow]):
            names = dict.fromkeys(narrow[item][0].name for item in found[0])
            if sum(x.name in names for x in constraint.variables) == len(found[0]):  # a name takes all its places
                yield TooFewValues(variables=tuple(names), values=tuple(values[i] for i in members(found[1])))


def _all_differents(problem: Problem) -> Iterator[AllDifferent]:
    return (c for c in to_model(problem).constraints if isinstance(c, AllDifferent) and not c.exempt)


def _seats(problem: Seating, shortage: Shortage) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(problem.room.seats[seat] for seat in members(group)) for group in shortage.groups)
