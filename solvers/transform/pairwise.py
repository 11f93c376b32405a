"""What a Model says of single variables and of pairs, as bit masks over its values."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache, partial
from itertools import combinations
from math import comb

from seatwise.models.common.bits import mask_of
from seatwise.models.core import AllDifferent, Constraint, Count, Model, Table
from seatwise.solvers.runtime.answers import Unsupported
from seatwise.solvers.runtime.run import Run

MOST_PAIRS = 2_000_000
MOST_BITS = 2**30  # in all the matrices


class Pairwise:
    """Variables go by position in the Model, and values by rank in `values`.

    `pairs[x, y]` lists the matrices that hold between x and a later y, and row u of a matrix is the set
    of y's values that may go with x's value u. Constraints that cannot be put that way are in `rest`.
    """

    def __init__(self, model: Model, constraints: Iterable[Constraint], order: Sequence[int], run: Run) -> None:
        values = sorted(set().union(*{x.domain for x in model.variables}))
        gapless = values and values[-1] - values[0] + 1 == len(values)
        self.values: Sequence[int] = range(values[0], values[-1] + 1) if gapless else values
        self.rank = {value: rank for rank, value in enumerate(values)}
        self._model, self._run = model, run
        self._turn = {x: turn for turn, x in enumerate(order)}
        self._numbers: dict[Hashable, int] = {}
        self._mask = cache(lambda domain: mask_of(self.rank[v] for v in domain if v in self.rank))
        self._fits(len(model.variables) * len(values) <= MOST_BITS)
        self.domains = [self._mask(x.domain) for x in model.variables]
        self.matrices: list[Sequence[int]] = []
        self.pairs: dict[tuple[int, int], list[int]] = defaultdict(list)
        self.rest: list[Constraint] = []
        for constraint in constraints:
            run.check()
            self._add(constraint, model.positions(constraint.scope))

    def matrix(self, key: Hashable, make: Callable[[], Sequence[int]]) -> int:
        """The place in `matrices` of one that many pairs share."""
        if key not in self._numbers:
            self._run.check()
            self._fits((len(self.matrices) + 1) * len(self.values) ** 2 <= MOST_BITS)
            self._numbers[key] = len(self.matrices)
            self.matrices.append(make())
        return self._numbers[key]

    def merged(self, numbers: Sequence[int]) -> int:
        """The one matrix that allows what all of these do."""
        if len(numbers) == 1:
            return numbers[0]
        first, others = self.matrices[numbers[0]], self.merged(numbers[1:])
        return self.matrix(
            ("both", numbers[0], others), lambda: [a & b for a, b in zip(first, self.matrices[others], strict=True)]
        )

    def _add(self, constraint: Constraint, scope: list[int]) -> None:
        match constraint:
            case _ if len(set(scope)) == 1:
                domain = constraint.scope[0].domain
                self.domains[scope[0]] &= self._mask(
                    tuple(value for value in domain if constraint.holds([value] * len(scope)))
                )
            case Count(max=0, min=0, total=None):
                for x in scope:
                    self.domains[x] &= ~self._mask(constraint.values)
            case Table(relation=relation) if len(scope) == 2:
                back = self._turn[scope[0]] > self._turn[scope[1]]
                number = self.matrix((id(relation), back), lambda: relation.supports(self.values)[back])
                self.pairs[scope[back], scope[not back]].append(number)
            case AllDifferent():
                self._all_different(constraint, scope)
            case _:
                self.rest.append(constraint)

    def _all_different(self, constraint: AllDifferent, scope: list[int]) -> None:
        self._fits(comb(len(scope), 2) <= MOST_PAIRS and len(self.pairs) <= MOST_PAIRS)
        terms = sorted(zip(scope, constraint.shifts, strict=True), key=lambda term: self._turn[term[0]])
        exempt = {offset: tuple(total - offset for total in constraint.exempt) for _, offset in terms}
        for done, ((x, a), (y, b)) in enumerate(combinations(terms, 2)):
            if done % 4096 == 4095:
                self._run.check()
            if x != y:
                key = "apart", a - b, exempt[a]
                self.pairs[x, y].append(self.matrix(key, partial(self._apart, a - b, exempt[a])))
            elif a == b:
                self.domains[x] &= self._mask(exempt[a])

    def _apart(self, gap: int, exempt: Sequence[int]) -> list[int]:
        """Allows any value but the first variable's plus `gap`, unless the first variable's is exempt."""
        anything, rank, free = (1 << len(self.values)) - 1, self.rank, set(exempt)
        return [anything ^ 1 << rank[u + gap] if u + gap in rank and u not in free else anything for u in self.values]

    def _fits(self, fits: bool) -> None:
        if not fits:
            raise Unsupported(
                f"{len(self._model.variables):,} variables over {len(self.values):,} values are too many "
                "to tabulate pair by pair; use a smaller problem, or the backtracker's default search"
            )
