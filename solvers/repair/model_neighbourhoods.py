"""The neighbourhoods of a broken solution of a core Model, or of queens."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from random import Random
from typing import Any

from seatwise.models.core import AllDifferent, Costs, CostTable, Model, Objective, Variable
from seatwise.models.problem.verdict import Verdict
from seatwise.solvers.advice.variants import without_wishes
from seatwise.solvers.repair.neighbourhoods import Neighbourhoods, Part, disjoint

Fault = Collection[str]  # variables that cannot all keep their values
LARGEST_RELAXATION = 20_000  # values, over all its variables


def faults_of(model: Model, verdict: Verdict) -> Iterator[Fault]:
    """A helper has no old value to keep, so a constraint that reads one blames nobody."""
    old = verdict.solution
    for violation in verdict.violations:
        if violation.index is None or not all(name in old for name in violation.guests):
            continue
        constraint = model.constraints[violation.index]
        if not isinstance(constraint, AllDifferent):
            yield violation.guests
            continue
        holders = defaultdict(list)
        for x, shift in zip(constraint.variables, constraint.shifts, strict=True):
            if x.name in old and old[x.name] + shift not in constraint.exempt:
                holders[old[x.name] + shift].append(x.name)
        yield from (pair for names in holders.values() for pair in pairwise(names))


class ModelNeighbourhoods(Neighbourhoods):
    """`whole` turns values by name into the problem's own solution, and `named` back."""

    def __init__(
        self,
        model: Model,
        old: Mapping[str, int],
        faults: Sequence[Fault],
        whole: Callable[[Mapping[str, int]], Any] = dict,
        named: Callable[[Any], Mapping[str, int]] = dict,
    ) -> None:
        self.model, self.old, self.whole, self.named = without_wishes(model), old, whole, named
        # Those that may be broken though no variable is at fault: constants, and that the objective has a value.
        numbered = enumerate(self.model.constraints)
        self.always = [index for index, c in numbered if index >= len(model.constraints) or not c.scope]
        self.decisions = [x.name for x in model.variables if not x.helper]
        self.size = len(self.decisions)
        self.unset = [x.name for x in model.variables if x.name not in old]  # the helpers too
        faults = [*faults, *([name] for name, value in old.items() if value not in self._variable(name).domain)]
        self.at_fault = dict.fromkeys(name for fault in faults for name in fault)
        self.fewest = disjoint(faults)

    def around(self, extra: int, lead: Any, random: Random) -> Iterator[Part]:
        changed = (
            [] if lead is None else [name for name, value in self.named(lead).items() if value != self.old.get(name)]
        )
        free = dict.fromkeys((*self.at_fault, *changed, *self.unset))
        free |= dict.fromkeys(self._nearest(free, extra, random))
        part = self._touching(free)
        held = {x.name: [self.old[x.name]] for x in part.variables if x.name not in free}
        yield self._counting_moves(part.restrict(held))

    def relaxation(self) -> Part | None:
        """The constraints on what is broken and on the variables next to it, and no others."""
        free = dict.fromkeys((*self.at_fault, *self.unset))
        part = self._touching([x.name for x in self._touching(free).variables])
        is_small = sum(len(x.domain) for x in part.variables) <= LARGEST_RELAXATION
        if not is_small or len(part.constraints) == len(self.model.constraints):
            return None
        return self._counting_moves(part)._replace(is_relaxed=True)

    def _variable(self, name: str) -> Variable:
        return self.model.variables[self.model.position[name]]

    @cached_property
    def _readers(self) -> Mapping[str, list[int]]:
        """By variable, the constraints that read it."""
        readers = defaultdict(list)
        for index, constraint in enumerate(self.model.constraints):
            for x in constraint.scope:
                readers[x.name].append(index)
        return readers

    def _nearest(self, free: Collection[str], wanted: int, random: Random) -> list[str]:
        """Other variables, breadth first through the constraints. The last ring is drawn from at random."""
        found: list[str] = []
        seen, ring = set(free), list(free)
        while ring and len(found) < wanted:
            indices = sorted({index for name in ring for index in self._readers[name]})
            reached = dict.fromkeys(x.name for index in indices for x in self.model.constraints[index].scope)
            ring = [name for name in reached if name not in seen]
            seen.update(ring)
            found += random.sample(ring, min(len(ring), wanted - len(found)))
        return found

    def _touching(self, names: Collection[str]) -> Model:
        indices = sorted({*self.always, *(index for name in names for index in self._readers[name])})
        constraints = [self.model.constraints[index] for index in indices]
        return Model(variables=list(map(self._variable, names)), constraints=constraints)

    def _counting_moves(self, part: Model) -> Part:
        movable = [x for x in part.variables if x.name in self.old and (self.old[x.name],) != tuple(x.domain[:2])]
        stays = [CostTable(variables=(x,), costs=Costs({(self.old[x.name],): 1})) for x in movable]
        model = part.replace(maximize=Objective(tables=tuple(stays), constant=-len(stays)))
        return Part(model, lambda values: self.whole({**self.old, **values}))
