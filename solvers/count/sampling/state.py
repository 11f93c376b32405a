"""A solution of a Model that takes small changes, and re-tests only the constraints that they touch."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

from seatwise.models.common.bits import blocks
from seatwise.models.core import AllDifferent, Connected, Constraint, Count, Model, Relation, Table
from seatwise.solvers.runtime.run import Run

Changes = Mapping[int, int]  # new values, by the variables' positions


@dataclass(slots=True)
class _Tally:
    """The total weight of the variables that take one of some values."""

    weights: Mapping[int, int]
    values: Container[int]
    amount: int
    test: int  # the one that reads it
    helper: int | None = None  # one that equals it


class State:
    """Changes go to the decisions. A helper follows if a count or a lookup table defines it.

    Constraints on any other helper are not tested, and then `is_complete` is false.
    """

    def __init__(self, model: Model, decided: Sequence[int], run: Run) -> None:
        self.decisions = [x for x, variable in enumerate(model.variables) if not variable.helper]
        self.values = [0] * len(model.variables)
        self.holders: dict[int, set[int]] = defaultdict(set)  # the decisions that take each value
        for x, value in zip(self.decisions, decided, strict=True):
            self.values[x] = value
            self.holders[value].add(x)
        self._known = set(self.decisions)
        self._as_set = cache(lambda values: frozenset(values) if isinstance(values, tuple) else values)
        self._domains = [self._as_set(variable.domain) for variable in model.variables]
        self._tests: list[Callable[[], bool]] = []
        self._tests_of: dict[int, list[int]] = defaultdict(list)
        self._tallies_of: dict[int, list[_Tally]] = defaultdict(list)
        self._tallies_of_value: dict[int, list[_Tally]] = defaultdict(list)
        self._lookups_of: dict[int, list[tuple[int, Mapping[int, int]]]] = defaultdict(list)
        self._all_differents_of: dict[int, list[tuple[Counter[int], int, Container[int]]]] = defaultdict(list)
        self._clashes = 0  # pairs of equal items, in all all-differents
        self._neighbours: dict[tuple[int, int], list[int]] = {}  # a room's parties share their edges
        self._touched: set[int] = set()
        self.is_complete = True
        for constraint in model.constraints:
            run.check()
            self._watch(constraint, model.positions(constraint.scope))
        self.is_complete &= len(self._known) == len(model.variables)

    def try_change(self, changes: Changes, is_accepted: Callable[[], bool]) -> bool:
        """Make the changes if every constraint then holds and `is_accepted` agrees."""
        if not all(value in self._domains[x] for x, value in changes.items()):
            return False
        before = {x: self.values[x] for x in changes}
        self._assign_all(changes)
        if self._clashes or not all(self._tests[test]() for test in self._touched) or not is_accepted():
            self._assign_all(before)
            return False
        for x, value in changes.items():
            self.holders[before[x]].discard(x)
            if not self.holders[before[x]]:
                del self.holders[before[x]]
            self.holders[value].add(x)
        return True

    def _assign_all(self, changes: Changes) -> None:
        self._touched.clear()
        for x, value in changes.items():
            self._assign(x, value)

    def _assign(self, x: int, new: int) -> None:
        if (old := self.values[x]) == new:
            return
        self.values[x] = new
        self._touched.update(self._tests_of.get(x, ()))
        for taken, shift, exempt in self._all_differents_of.get(x, ()):
            if old + shift not in exempt:
                taken[old + shift] -= 1
                self._clashes -= taken[old + shift]
            if new + shift not in exempt:
                self._clashes += taken[new + shift]
                taken[new + shift] += 1
        by_value = self._tallies_of_value
        for tally in chain(self._tallies_of.get(x, ()), by_value.get(old, ()), by_value.get(new, ())):
            if x in tally.weights and (enters := new in tally.values) != (old in tally.values):
                tally.amount += tally.weights[x] if enters else -tally.weights[x]
                self._touched.add(tally.test)
                if tally.helper is not None:
                    self._assign(tally.helper, tally.amount)
        for helper, image in self._lookups_of.get(x, ()):
            self._assign(helper, image.get(new, 0))  # with no row, the table's own test fails

    def _watch(self, constraint: Constraint, scope: list[int]) -> None:
        values, unknown = self.values, [x for x in scope if x not in self._known]
        defines_last = bool(unknown) and unknown == scope[-1:]
        match constraint:
            case AllDifferent() if not unknown:
                self._watch_all_different(constraint, scope)
            case Count() if not unknown or (defines_last and constraint.total is not None):
                self._watch_count(constraint, scope, defines_last)
            case Connected(total=None) if not unknown:
                self._watch_connected(constraint, scope)
            case Table() if defines_last and len(scope) == 2 and (image := _as_function(constraint.relation)):
                self._lookups_of[scope[0]].append((scope[1], image))
                self._define(scope[1], image[values[scope[0]]])
                self._add_test(lambda: values[scope[0]] in image, scope[:1])
            case _ if not unknown:
                self._add_test(lambda: constraint.holds([values[x] for x in scope]), scope)
            case _:
                self.is_complete = False

    def _watch_all_different(self, constraint: AllDifferent, scope: list[int]) -> None:
        exempt, shifted = self._as_set(constraint.exempt), list(zip(scope, constraint.shifts, strict=True))
        taken = Counter(self.values[x] + shift for x, shift in shifted)
        for x, shift in shifted:
            self._all_differents_of[x].append((taken, shift, exempt))

    def _watch_count(self, count: Count, scope: list[int], defines_total: bool) -> None:
        items, total = scope[: len(count.variables)], scope[len(count.variables) :]
        tally, allowed = self._add_tally(Counter(items), count.values), range(count.min, count.most + 1)
        self._add_test(lambda: tally.amount in allowed and all(self.values[x] == tally.amount for x in total), total)
        if defines_total:
            tally.helper = total[0]
            self._define(total[0], tally.amount)

    def _watch_connected(self, connected: Connected, scope: list[int]) -> None:
        bits: Counter[int] = Counter()
        for position, x in enumerate(scope):
            bits[x] += 1 << position
        if (edges := (id(connected.edges), len(scope))) not in self._neighbours:
            self._neighbours[edges] = connected.neighbours
        inside, neighbours = self._add_tally(bits, connected.values), self._neighbours[edges]
        self._add_test(
            lambda: inside.amount.bit_count() <= connected.max and len(blocks(inside.amount, neighbours)) <= 1, ()
        )

    def _add_tally(self, weights: Mapping[int, int], wanted: Sequence[int]) -> _Tally:
        """For the test that is added next. It is filed under its values or its variables, whichever are fewer."""
        values = self._as_set(wanted)
        amount = sum(weight for x, weight in weights.items() if self.values[x] in values)
        tally = _Tally(weights, values, amount, test=len(self._tests))
        index, keys = (self._tallies_of_value, wanted) if len(wanted) < len(weights) else (self._tallies_of, weights)
        for key in keys:
            index[key].append(tally)
        return tally

    def _add_test(self, test: Callable[[], bool], scope: Sequence[int]) -> None:
        for x in set(scope):
            self._tests_of[x].append(len(self._tests))
        self._tests.append(test)

    def _define(self, helper: int, value: int) -> None:
        self.values[helper] = value
        self._known.add(helper)
        self._add_test(lambda: self.values[helper] in self._domains[helper], [helper])


def _as_function(pairs: Relation) -> dict[int, int] | None:
    image = {row[0]: row[1] for row in pairs}
    return image if len(image) == len(pairs) else None
