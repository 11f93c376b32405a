"""Chronological backtracking in plain Python, written to be read.

Give the next variable a value that agrees with all that is placed; when it has none left, take back
the last placement. The variants differ only in how they test the all-different constraints, which for
queens are the columns and the two sets of diagonals.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from seatwise.models.common.bits import mask_of
from seatwise.models.common.errors import InputError, quote, unknown
from seatwise.models.core import AllDifferent, Constraint, Count, Linear, Model, Variable
from seatwise.models.core.constraints.comparison import Comparison
from seatwise.models.core.constraints.logic import Implies, Not, Or, Xor
from seatwise.solvers.backends.base import Backend, refuse_wide
from seatwise.solvers.backends.fixed_order import Order, as_order, positions
from seatwise.solvers.runtime.answers import Values
from seatwise.solvers.runtime.run import Run

MOST_MARKS = 100_000  # an all-different over more sums than this is tested like any other constraint


class Step(NamedTuple):
    """What a listener is told."""

    action: Literal["place", "remove", "solution"]
    variable: str | None = None
    value: int | None = None


@dataclass(frozen=True, kw_only=True)
class Textbook(Backend):
    """`variant` is promising, lists or bitmasks. `listener` is called with each Step."""

    name = "textbook"
    # It tests these as they are written, which makes it a witness that does not depend on flattening.
    native = frozenset({Comparison, Or, Xor, Implies, Not})
    table_rows = 0

    variant: str = "bitmasks"
    order: Order | None = None
    listener: Callable[[Step], object] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.variant, str) or self.variant not in VARIANTS:
            raise unknown("variant", self.variant, VARIANTS, ("variant",))
        if self.listener is not None and not callable(self.listener):
            raise InputError(f"expected a function of one step, not {quote(self.listener)}", ("listener",))
        vars(self)["order"] = as_order(self.order)

    @property
    def by_seat(self) -> bool:
        return self.order is not None or self.listener is not None

    def solutions(self, model: Model, run: Run) -> Iterator[Values]:
        refuse_wide(model, self.name)
        variables = [model.variables[position] for position in positions(model, self.order)]
        run.method, run.nodes = self.variant, 0
        constants = (c for c in model.constraints if not c.scope)
        if not all(x.domain for x in variables) or not all(c.holds(()) for c in constants):
            return
        search = Backtracking(variables, model.constraints, VARIANTS[self.variant], run, self.listener)
        run.built()
        for placed in search.solutions():
            yield [placed[x.name] for x in model.variables]


class Backtracking:
    def __init__(
        self,
        variables: Sequence[Variable],
        constraints: Sequence[Constraint],
        variant: type["Variant"],
        run: Run,
        listener: Callable[[Step], object] | None,
    ) -> None:
        self.variables, self.run, self.listener = variables, run, listener
        self.placed: dict[str, int] = {}
        self.tries = 0
        lines: list[AllDifferent] = []
        # The other constraints, under their last variable and under the earlier ones.
        self.completed_by: dict[str, list[tuple[Constraint, list[str]]]] = {x.name: [] for x in variables}
        self.still_open: dict[str, list[Constraint]] = {x.name: [] for x in variables}
        turn = {x.name: number for number, x in enumerate(variables)}
        for constraint in constraints:
            run.check()
            if isinstance(constraint, AllDifferent) and can_be_marked(constraint):
                lines.append(constraint)
            elif scope := [x.name for x in constraint.scope]:
                *earlier, last = sorted(set(scope), key=turn.__getitem__)
                self.completed_by[last].append((constraint, scope))
                for name in earlier if isinstance(constraint, AllDifferent | Count | Linear) else ():
                    self.still_open[name].append(constraint)
        self.lines = variant(variables, lines)

    def solutions(self) -> Iterator[dict[str, int]]:
        """The usual recursion on a stack of its own, so that no depth is too great."""
        stack: list[Iterator[bool]] = []
        while True:
            if len(stack) < len(self.variables):
                stack.append(self.placements(self.variables[len(stack)]))
            else:
                if self.listener:
                    self.listener(Step("solution"))
                yield self.placed
            while stack and not next(stack[-1], False):
                stack.pop()
            if not stack:
                return

    def placements(self, x: Variable) -> Iterator[bool]:
        """Make each acceptable placement of one variable in turn, and take it back when resumed."""
        name, lines, run = x.name, self.lines, self.run
        for value in lines.candidates(x):
            self.tries += 1
            if self.tries % 64 == 0:
                run.check()
            if not lines.allows(name, value):
                continue
            self.placed[name] = value
            if self.passes(name):
                lines.place(name, value)
                if not x.helper:
                    run.nodes = (run.nodes or 0) + 1
                    if self.listener:
                        self.listener(Step("place", name, value))
                yield True
                lines.remove(name, value)
                if self.listener and not x.helper:
                    self.listener(Step("remove", name, value))
            del self.placed[name]

    def passes(self, name: str) -> bool:
        """Whether the other constraints allow what has just been placed."""
        placed = self.placed
        for constraint, scope in self.completed_by[name]:
            if not constraint.holds([placed[x] for x in scope]):
                return False
        for constraint in self.still_open[name]:
            self.run.check()
            if not may_hold(constraint, placed):
                return False
        return True


def may_hold(constraint: Constraint, placed: dict[str, int]) -> bool:
    """False only if no values of the variables still to come can satisfy the constraint."""

    def options(x: Variable) -> Sequence[int]:
        return [placed[x.name]] if x.name in placed else x.domain

    match constraint:
        case Count():
            hits = [placed[x.name] in constraint.values for x in constraint.variables if x.name in placed]
            least, most = sum(hits), len(constraint.variables) - hits.count(False)
            wanted = range(most + 1) if constraint.total is None else options(constraint.total)
            return least <= min(constraint.most, wanted[-1]) and most >= max(constraint.min, wanted[0])
        case Linear() if constraint.comparison != "!=":
            terms = zip(constraint.variables, constraint.coefficients, strict=True)
            ends = [(c * options(x)[0], c * options(x)[-1]) for x, c in terms]
            too_low = constraint.comparison != "<=" and sum(map(max, ends)) < constraint.constant
            too_high = constraint.comparison != ">=" and sum(map(min, ends)) > constraint.constant
            return not too_low and not too_high
    return not constraint.is_broken_by([placed.get(x.name) for x in constraint.scope])


def span(constraint: AllDifferent) -> range:
    """From the least that a variable plus its offset can be, to the most."""
    terms = zip(constraint.variables, constraint.shifts, strict=True)
    ends = [end + offset for x, offset in terms for end in (x.domain[0], x.domain[-1])]
    return range(min(ends, default=0), max(ends, default=0) + 1)


def can_be_marked(constraint: AllDifferent) -> bool:
    each_once = len(set(constraint.variables)) == len(constraint.variables)
    return each_once and len(span(constraint)) <= MOST_MARKS


class Variant(ABC):
    """Tests all-different constraints. A value plus an offset numbers a line: a column, a diagonal."""

    def __init__(self, variables: Sequence[Variable], constraints: Sequence[AllDifferent]) -> None:
        # For each variable: its constraints, and what to add to a value to get a line, counted from 0.
        self.offsets: dict[str, list[tuple[int, int]]] = {x.name: [] for x in variables}
        self.exempt: list[set[int]] = []  # the lines that may be used any number of times
        self.sizes: list[int] = []
        for number, constraint in enumerate(constraints):
            sums = span(constraint)
            self.sizes.append(len(sums))
            self.exempt.append({total - sums.start for total in constraint.exempt})
            for x, offset in zip(constraint.variables, constraint.shifts, strict=True):
                self.offsets[x.name].append((number, offset - sums.start))

    def candidates(self, x: Variable) -> Iterable[int]:
        return x.domain

    def allows(self, name: str, value: int) -> bool:
        return True

    @abstractmethod
    def place(self, name: str, value: int) -> None: ...

    @abstractmethod
    def remove(self, name: str, value: int) -> None: ...


class Promising(Variant):
    """Tests a new placement against each earlier one."""

    def __init__(self, variables: Sequence[Variable], constraints: Sequence[AllDifferent]) -> None:
        super().__init__(variables, constraints)
        self.earlier: list[dict[int, int]] = []  # each placement's line in each of its constraints

    def allows(self, name: str, value: int) -> bool:
        for lines in self.earlier:
            for number, offset in self.offsets[name]:
                if lines.get(number) == value + offset and value + offset not in self.exempt[number]:
                    return False
        return True

    def place(self, name: str, value: int) -> None:
        self.earlier.append({number: value + offset for number, offset in self.offsets[name]})

    def remove(self, name: str, value: int) -> None:
        self.earlier.pop()


class Lists(Variant):
    """Marks the lines in use, so that a test costs the same however much is placed."""

    def __init__(self, variables: Sequence[Variable], constraints: Sequence[AllDifferent]) -> None:
        super().__init__(variables, constraints)
        self.used = [[False] * size for size in self.sizes]

    def allows(self, name: str, value: int) -> bool:
        for number, offset in self.offsets[name]:  # noqa: SIM110
            if self.used[number][value + offset]:
                return False
        return True

    def place(self, name: str, value: int) -> None:
        for number, offset in self.offsets[name]:
            self.used[number][value + offset] = value + offset not in self.exempt[number]

    def remove(self, name: str, value: int) -> None:
        for number, offset in self.offsets[name]:
            self.used[number][value + offset] = False


class Bitmasks(Variant):
    """Keeps the same marks as bits, so that one shift per constraint tests all of a variable's values."""

    def __init__(self, variables: Sequence[Variable], constraints: Sequence[AllDifferent]) -> None:
        super().__init__(variables, constraints)
        self.used = [0] * len(constraints)
        domains = {x.domain for x in variables if self.offsets[x.name]}
        self.masks = {domain: mask_of(value - domain[0] for value in domain) for domain in domains}

    def candidates(self, x: Variable) -> Iterable[int]:
        if not self.offsets[x.name]:
            yield from x.domain
            return
        free, lowest = self.masks[x.domain], x.domain[0]
        for number, offset in self.offsets[x.name]:
            free &= ~(self.used[number] >> (lowest + offset))
        while free:
            bit = free & -free
            free ^= bit
            yield lowest + bit.bit_length() - 1

    def place(self, name: str, value: int) -> None:
        for number, offset in self.offsets[name]:
            if value + offset not in self.exempt[number]:
                self.used[number] ^= 1 << (value + offset)

    remove = place  # flipping the same bits again clears them


VARIANTS: dict[str, type[Variant]] = {"promising": Promising, "lists": Lists, "bitmasks": Bitmasks}
