"""An old solution beside a changed problem: how to ask that it be kept, and what a new one moves."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from seatwise.models.checker import check
from seatwise.models.checker.rounds import plans_by_round
from seatwise.models.common.errors import InputError
from seatwise.models.common.fields import as_text, is_blank
from seatwise.models.core import Costs, CostTable, Model, Objective
from seatwise.models.problem.base import Problem
from seatwise.models.problem.verdict import Verdict
from seatwise.models.queens import Queens, square_name
from seatwise.models.seating import Seating
from seatwise.models.seating.rounds import in_round
from seatwise.solvers.advice.results import Move
from seatwise.solvers.advice.starts import entries, read_start
from seatwise.solvers.advice.variants import Held, Hold, held, holding, holds_of, spot, without_wishes
from seatwise.solvers.lowering import lower
from seatwise.solvers.lowering.viewpoint import name_seats
from seatwise.solvers.repair.model_neighbourhoods import ModelNeighbourhoods, faults_of
from seatwise.solvers.repair.neighbourhoods import Neighbourhoods
from seatwise.solvers.repair.seating_neighbourhoods import SeatingNeighbourhoods

Variant = tuple[Problem, Callable[[Any], Any]]  # with what turns its solution into the problem's own


class Change(ABC):
    arrived: tuple[str, ...]
    cancelled: tuple[str, ...]
    spread: int  # no two scores differ by more
    neighbourhoods: Neighbourhoods
    intact: Verdict | None = None  # on what is left of the old solution, if that is a solution still

    @staticmethod
    def of(problem: Problem, old: Any) -> "Change":
        verdict = check(problem, old, partial=True)
        if isinstance(problem, Seating):
            return SeatingChange(problem, old, verdict)
        if isinstance(problem, Queens):
            return QueensChange(problem, read_start(problem, old))
        assert isinstance(problem, Model)
        return ModelChange(problem, verdict, [name for name in old if name not in problem.position])

    @abstractmethod
    def variants(self, weight: int | None, wishes: bool) -> Iterator[Variant]:
        """Problems in which each move costs `weight`, or is forbidden. The best of their answers is best."""

    @abstractmethod
    def moves(self, solution: Any) -> tuple[Move, ...]: ...


class SeatingChange(Change):
    """A seat that is no longer in the layout forces a move."""

    def __init__(self, problem: Seating, old: Mapping[Any, Any], verdict: Verdict) -> None:
        self.problem, self.unrolled, roster = problem, problem.unrolled, problem.unrolled.roster
        self.seats_of = self._by_name(old)
        had = Counter({name: len(seats) for name, seats in self.seats_of.items()})
        has = Counter(dict(zip(roster.names, roster.copies, strict=True)))
        self.arrived, self.cancelled = self._own_names(has - had), self._own_names(had - has)
        self.spread = sum(highest - lowest for lowest, highest in problem.score_bounds)
        self.neighbourhoods = SeatingNeighbourhoods(problem, verdict, had)
        if verdict.complete and not self.neighbourhoods.violations:
            self.intact = verdict if verdict.ok else check(problem, verdict.solution)

    def _own_names(self, guests: Counter[str]) -> tuple[str, ...]:
        """Once each, in however many rounds."""
        own: Counter[str] = Counter()
        for name, copies in guests.items():
            own[self.unrolled.own_name(name)] = max(copies, own[self.unrolled.own_name(name)])
        return tuple(own.elements())

    def _by_name(self, solution: Mapping[Any, Any]) -> dict[str, list[tuple[str, int | None]]]:
        """By each name in the unrolled seating, its seats as they are written and as they are numbered there."""
        problem, seats_of = self.problem, defaultdict(list)
        plans = plans_by_round(problem, solution)[0] if problem.rounds else {"": solution}
        for number, (of_round, plan) in enumerate(plans.items()):
            own_name = problem.roster.names_in_plan(plan.values())
            for key, name in plan.items():
                if not is_blank(name):
                    try:
                        seat = number * len(problem.room.seats) + problem.room.seat(as_text(key))
                    except InputError:
                        seat = None
                    seats_of[in_round(of_round, own_name(as_text(name)))].append(
                        (in_round(of_round, as_text(key)), seat)
                    )
        return seats_of

    def variants(self, weight: int | None, wishes: bool) -> Iterator[Variant]:
        problem = self.problem if wishes else without_wishes(self.problem)
        room, roster = self.unrolled.room, self.unrolled.roster
        settled, choices = [], []
        for guest, (name, copies) in enumerate(zip(roster.names, roster.copies, strict=True)):
            seats = [seat for _, seat in self.seats_of.get(name, ()) if seat is not None]
            holds = holds_of(room, guest, seats)
            if len(seats) <= copies:
                settled += holds
            else:
                choices.append((holds, copies))
        for holds in _who_stays(choices):
            if problem.rounds:
                yield holding(problem, settled + holds, weight), lambda solution: solution
            else:
                variant = held(problem, settled + holds, weight)
                yield variant.problem, partial(self._read, variant)

    def _read(self, variant: Held, solution: Mapping[str, str]) -> dict[str, str]:
        room = self.problem.room
        guest_at = {room.index[seat]: variant.guest_of[name] for seat, name in solution.items()}
        return name_seats(room, self.problem.roster, guest_at)

    def moves(self, solution: Any) -> tuple[Move, ...]:
        room, moves = self.unrolled.room, []
        for name, seats in self._by_name(solution).items():
            new, left = [seat for _, seat in seats if seat is not None], []
            for old_name, old in self.seats_of.get(name, ()):
                here = 0 if old is None else spot(room, old)
                if (same := next((seat for seat in new if here >> seat & 1), None)) is None:
                    left.append(old_name)
                else:
                    new.remove(same)
            moves += [
                Move(self.unrolled.own_name(name), old, room.seats[seat]) for old, seat in zip(left, new, strict=False)
            ]
        return tuple(moves)


def _who_stays(choices: Sequence[tuple[list[Hold], int]]) -> Iterator[list[Hold]]:
    """Where fewer copies come than had seats, each way to choose which of their open tables lose them."""
    ways: list[tuple[list[Hold], int, int, int]] = [([], 0, 0, choices[0][1] if choices else 0)]
    while ways:
        taken, guest, position, left = ways.pop()
        if guest == len(choices):
            yield taken
        elif position == len(choices[guest][0]):
            ways.append((taken, guest + 1, 0, choices[(guest + 1) % len(choices)][1]))
        else:
            hold, *later = choices[guest][0][position:]
            for heads in range(max(0, left - sum(h.heads for h in later)), min(left, hold.heads) + 1):
                kept = [hold._replace(heads=heads)] if heads else []
                ways.append((taken + kept, guest, position + 1, left - heads))


class ModelChange(Change):
    def __init__(self, model: Model, verdict: Verdict, cancelled: Sequence[str]) -> None:
        self.model, self.old = model, verdict.solution
        self.arrived, self.cancelled = verdict.unseated, tuple(map(str, cancelled))
        self.spread = 2 * model.gain.magnitude if model.gain else 0
        self.neighbourhoods = ModelNeighbourhoods(model, self.old, list(faults_of(model, verdict)))
        self.intact = verdict if verdict.ok and verdict.complete else None

    def variants(self, weight: int | None, wishes: bool) -> Iterator[Variant]:
        model = self.model if wishes else without_wishes(self.model)
        kept = [x for x in model.variables if x.name in self.old and self.old[x.name] in x.domain]
        if weight is None:
            yield model.restrict({x.name: [self.old[x.name]] for x in kept}), self._read
            return
        gain = model.gain or Objective()
        stays = [CostTable(variables=(x,), costs=Costs({(self.old[x.name],): 1}), weight=weight) for x in kept]
        yield model.replace(maximize=gain.replace(tables=(*gain.tables, *stays)), minimize=None), self._read

    def _read(self, solution: Any) -> Any:
        return solution

    def moves(self, solution: Any) -> tuple[Move, ...]:
        return tuple(Move(name, old, solution[name]) for name, old in self.old.items() if solution[name] != old)


class QueensChange(ModelChange):
    """A queen moves along her row."""

    def __init__(self, problem: Queens, verdict: Verdict) -> None:
        self.model, self.columns = lower(problem, "list").model, entries(verdict.solution)
        self.rows = [x.name for x in self.model.variables[: problem.n]]
        self.old = self._named(verdict.solution)
        self.arrived, self.cancelled, self.spread = verdict.unseated, (), 0
        queen_on = {square_name(row, column): self.rows[row] for row, column in self.columns.items()}
        attacks = (v.seats for v in verdict.violations if len(v.seats) > 1)
        faults = [[queen_on[square] for square in squares] for squares in attacks]
        self.neighbourhoods = ModelNeighbourhoods(self.model, self.old, faults, self._read, self._named)
        self.intact = verdict if verdict.ok and verdict.complete else None

    def _named(self, solution: Any) -> dict[str, int]:
        return {self.rows[row]: column for row, column in entries(solution).items()}

    def _read(self, solution: Any) -> Any:
        return [solution[row] for row in self.rows]

    def moves(self, solution: Any) -> tuple[Move, ...]:
        return tuple(Move(f"row {r}", c, solution[r]) for r, c in self.columns.items() if solution[r] != c)
