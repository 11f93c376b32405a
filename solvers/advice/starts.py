"""A partly solved problem, seen alike for every kind: what is placed, and who may still choose what."""

import re
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import starmap
from typing import Any

from seatwise.models.checker import check
from seatwise.models.common.bits import mask_of, members
from seatwise.models.common.errors import InputError
from seatwise.models.core import Model
from seatwise.models.core.variable import is_wide
from seatwise.models.problem.base import Problem
from seatwise.models.problem.verdict import Verdict
from seatwise.models.queens import BLOCKED, FREE, PLACED, Queens, square_name
from seatwise.models.seating import Seating
from seatwise.models.seating.rounds import flattened
from seatwise.solvers.advice.variants import Hold, held, holding, holds_of, pooled, spot
from seatwise.solvers.lowering.interchangeability import classes, guest_classes, seat_classes
from seatwise.solvers.lowering.patterns import patterns

Limits = Mapping[int, int]  # for some choosers, the options that they are kept to, as a bit mask
Completion = dict[Any, Any]  # just what it adds to the start
Variant = tuple[Problem, Callable[[Any], Completion]]


def read_start(problem: Problem, seated: Any) -> Verdict:
    """The verdict on a start, which takes in any queens that the board already holds."""
    verdict = check(problem, seated, partial=True)
    for violation in verdict.violations:
        if violation.rule in ("unknown", "board"):
            raise InputError(violation.message)
    if isinstance(problem, Queens) and problem.placed:
        return check(problem, dict(problem.placed) | entries(verdict.solution), partial=True)
    return verdict


def entries(solution: Any) -> dict[Any, Any]:
    """A solution of any kind as a dict, without its empty rows. With rounds, its seats are such as Main/T1.3."""
    pairs = flattened(solution).items() if isinstance(solution, Mapping) else enumerate(solution)
    return {key: value for key, value in pairs if value is not None}


class Start(ABC):
    """Choosers (guests, rows or variables) and their options (seats, columns or values) are numbered."""

    placed: dict[Any, Any]
    options: list[int]  # by chooser, all that are not plainly ruled out
    unlisted: tuple[str, ...] = ()  # variables with too many values to try: they have only those that turn up

    @staticmethod
    def of(problem: Problem, placed: dict[Any, Any]) -> "Start":
        """The problem must have no wishes."""
        if isinstance(problem, Seating):
            return (RoundsStart if problem.rounds else SeatingStart)(problem, placed)
        if isinstance(problem, Queens):
            return QueensStart(problem, placed)
        assert isinstance(problem, Model)
        return ModelStart(problem, placed)

    @abstractmethod
    def variant(self, limits: Limits) -> Variant:
        """The problem of completing the start within the limits, and how to read its solution."""

    @abstractmethod
    def choices(self, completion: Completion) -> Iterator[tuple[int, int]]:
        """The choosers and options that a completion shows to be possible."""

    @abstractmethod
    def candidates(self, possible: Sequence[int]) -> dict[Any, tuple[Any, ...]]:
        """In the user's words, from each chooser's possible options."""

    @abstractmethod
    def describe(self, key: Any) -> str:
        """One entry of what is placed."""


class SeatingStart(Start):
    """Guests whom no rule tells apart are one chooser, and such seats are one option."""

    def __init__(self, problem: Seating, placed: dict[str, str]) -> None:
        self.problem, self.placed = problem, placed
        room, roster, found = problem.unrolled.room, problem.unrolled.roster, patterns(problem, wishes=True)
        seats_of = defaultdict(list)
        for seat, name in problem.unrolled.plan_of(placed).items():
            seats_of[roster.index[name]].append(room.index[seat])
        holds = [hold for guest, seats in seats_of.items() for hold in holds_of(room, guest, seats)]
        kinds = guest_classes(found, len(roster.names))
        self.holds = pooled(room, holds, kinds)
        left = [copies - len(seats_of[guest]) for guest, copies in enumerate(roster.copies)]
        waiting = ([guest for guest in alike if left[guest] > 0] for alike in kinds)
        self.guests = [alike for alike in waiting if alike]
        self.chooser = {roster.names[g]: number for number, alike in enumerate(self.guests) for g in alike}

        self.spots = {seat: spot(room, number) for seat, number in room.index.items() if seat not in placed}
        class_of = {seat: alike[0] for alike in seat_classes(found, room) for seat in alike}
        empty = list(self.spots)
        by_role = classes([class_of[seats.bit_length() - 1] for seats in self.spots.values()])
        self.seats = [[empty[i] for i in alike] for alike in by_role]
        self.option = {seat: number for number, alike in enumerate(self.seats) for seat in alike}
        self.option_seats = [sum({self.spots[seat] for seat in alike}) for alike in self.seats]
        self.options = [(1 << len(self.seats)) - 1] * len(self.guests)

    def tries(self) -> list[tuple[str, str]]:
        """An empty seat of each option, with a guest of each chooser who might take it."""
        return [
            (self.seats[option][0], self._name(alike[0]))
            for alike, options in zip(self.guests, self.options, strict=True)
            for option in members(options)
        ]

    def _name(self, guest: int) -> str:
        return self.problem.unrolled.own_name(self.problem.unrolled.roster.names[guest])

    def _limited(self, chooser: int, options: int) -> Hold:
        barred = sum(self.option_seats[option] for option in members(self.options[chooser] & ~options))
        return Hold(self.guests[chooser][0], 1, self.problem.unrolled.room.select(None) & ~barred)

    def _on_empty_seats(self, added: Iterable[tuple[str, str]]) -> Completion:
        """At an open table the newcomers take the seats that the start leaves empty."""
        room, empty = self.problem.unrolled.room, defaultdict(list)
        for seat, seats in reversed(self.spots.items()):
            empty[seats].append(seat)
        return {empty[spot(room, room.index[seat])].pop(): name for seat, name in added}

    def variant(self, limits: Limits) -> Variant:
        variant = held(self.problem, [*self.holds, *starmap(self._limited, limits.items())])
        seated, names = set(variant.names[: len(self.holds)]), self.problem.roster.names

        def read(solution: Mapping[str, str]) -> Completion:
            added = ((seat, name) for seat, name in solution.items() if name not in seated)
            return self._on_empty_seats((seat, names[variant.guest_of[name]]) for seat, name in added)

        return variant.problem, read

    def choices(self, completion: Completion) -> Iterator[tuple[int, int]]:
        plan = self.problem.unrolled.plan_of(completion)
        return ((self.chooser[name], self.option[seat]) for seat, name in plan.items())

    def candidates(self, possible: Sequence[int]) -> dict[Any, tuple[Any, ...]]:
        takers: list[list[int]] = [[] for _ in self.seats]
        for guests, options in zip(self.guests, possible, strict=True):
            for option in members(options):
                takers[option] += guests
        named = [tuple(map(self._name, sorted(guests))) for guests in takers]
        return {seat: named[self.option[seat]] for seat in self.spots}

    def describe(self, key: Any) -> str:
        return f"{self.placed[key]} on {key}"


class RoundsStart(SeatingStart):
    """A guest is a chooser in each round, and has only its seats as options."""

    def __init__(self, problem: Seating, placed: dict[str, str]) -> None:
        super().__init__(problem, placed)
        unrolled = problem.unrolled
        round_of = [number for number, heads in enumerate(unrolled.heads) for _ in heads]
        in_round = [
            mask_of(option for option, seats in enumerate(self.option_seats) if seats & unrolled.seats_of(number))
            for number in range(len(unrolled.rounds))
        ]
        self.options = [in_round[round_of[alike[0]]] for alike in self.guests]

    def variant(self, limits: Limits) -> Variant:
        holds = list(self.holds)
        for guest, _, seats in starmap(self._limited, limits.items()):
            already = sum(hold.heads for hold in self.holds if hold.guest == guest and hold.seats & seats)
            holds.append(Hold(guest, already + 1, seats))
        return holding(self.problem, holds), self._added

    def _added(self, solution: Any) -> Completion:
        room, added = self.problem.unrolled.room, []
        before = Counter((spot(room, room.index[seat]), name) for seat, name in self.placed.items())
        for seat, name in flattened(solution).items():
            here = spot(room, room.index[seat])
            before[here, name] -= 1
            if before[here, name] < 0 and (here.bit_count() > 1 or seat not in self.placed):  # like guests may trade
                added.append((seat, name))
        return self._on_empty_seats(added)


class _ValueStart(Start):
    """Each chooser takes one of its own values."""

    values: dict[Any, Sequence[int]]  # by key of each chooser

    def choices(self, completion: Completion) -> Iterator[tuple[int, int]]:
        return enumerate(values.index(completion[key]) for key, values in self.values.items())

    def candidates(self, possible: Sequence[int]) -> dict[Any, tuple[Any, ...]]:
        return self._kept(dict(enumerate(possible)))

    def _kept(self, limits: Limits) -> dict[Any, tuple[int, ...]]:
        return {
            key: tuple(values[bit.start()] for bit in re.finditer("1", f"{limits[i]:b}"[::-1]))
            for i, (key, values) in enumerate(self.values.items())
            if i in limits
        }

    def _read(self, solution: Any) -> Completion:
        return {key: solution[key] for key in self.values}


class QueensStart(_ValueStart):
    def __init__(self, problem: Queens, placed: dict[int, int]) -> None:
        self.problem, self.placed = problem, placed
        self.values = {row: range(problem.n) for row in range(problem.n) if row not in placed}
        self.options = [(1 << problem.n) - 1 & ~mask_of(placed.values())] * len(self.values)

    def variant(self, limits: Limits) -> Variant:
        if not self.placed and not limits:
            return self.problem, self._read
        rows = list(self.problem.board or [FREE * self.problem.n] * self.problem.n)
        for row, column in self.placed.items():
            rows[row] = rows[row][:column] + PLACED + rows[row][column + 1 :]
        for row, columns in self._kept(limits).items():
            kept = set(columns)
            rows[row] = "".join(mark if c in kept else BLOCKED for c, mark in enumerate(rows[row]))
        return self.problem.replace(board=rows), self._read

    def describe(self, key: Any) -> str:
        return f"a queen on {square_name(key, self.placed[key])}"


class ModelStart(_ValueStart):
    def __init__(self, model: Model, placed: dict[str, int]) -> None:
        self.model, self.placed = model, placed
        free = [x for x in model.variables if not x.helper and x.name not in placed]
        self._seen: dict[str, list[int]] = {x.name: [] for x in free if is_wide(x.domain)}
        self.values = {x.name: self._seen.get(x.name, x.domain) for x in free}
        self.options = [(1 << len(values)) - 1 for values in self.values.values()]
        self.unlisted = tuple(self._seen)

    def choices(self, completion: Completion) -> Iterator[tuple[int, int]]:
        for name, seen in self._seen.items():
            if completion[name] not in seen:
                seen.append(completion[name])
        return super().choices(completion)

    def variant(self, limits: Limits) -> Variant:
        fixed = {name: (value,) for name, value in self.placed.items()}
        return self.model.restrict(fixed | self._kept(limits)), self._read

    def describe(self, key: Any) -> str:
        return f"{key} = {self.placed[key]}"
