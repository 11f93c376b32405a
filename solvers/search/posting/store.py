"""What has been posted so far.

Variables go by their position in the Model, and sets of values are Python bit masks of ranks.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from seatwise.models.core import AllDifferent, Count, Model, Relation, Variable
from seatwise.solvers.search.arrays import NONE
from seatwise.solvers.search.posting.value_index import ValueIndex

Group = list[AllDifferent | Count]


class Propagator(NamedTuple):
    kind: int
    scope: Sequence[int]
    weights: Sequence[int]
    low: int = 0
    high: int = 0
    total: int = NONE
    value_set: int = NONE
    payload: int = NONE
    guard: int = NONE
    also_watches: Sequence[int] = ()


class Clique(NamedTuple):
    members: Sequence[int]
    offsets: Sequence[int]
    exempt: Sequence[int]  # by member: a place in `sets`, or NONE


class Posting:
    def __init__(self, model: Model, index: ValueIndex) -> None:
        self.model, self.index = model, index
        self.domains = [index.mask(x.domain) for x in model.variables]  # and after them, those of constants
        self.arcs: list[dict[int, list[int]]] = [defaultdict(list) for _ in model.variables]  # relation: targets
        self.relations: list[Sequence[int]] = []  # partners by rank, for each direction of each relation
        self.directions: dict[Hashable, tuple[int, int]] = {}  # each relation's two places in `relations`
        self.cliques: list[Clique] = []
        self.propagators: list[Propagator] = []
        self.sets: dict[int, int] = {}  # each mask's first word in the kernel's `sets`
        self.numbers: list[int] = []
        self.permutations: list[int] = []  # the pigeonhole propagators on whose values the search may branch
        self.consistent = True
        self.groups: dict[tuple[Variable, ...], Group] = {}  # the cardinality constraints on each scope
        self.row_tables: list[tuple[Sequence[int], Relation]] = []  # they wait until all cliques are known
        self.made_here: list[Relation] = []  # kept alive, since relations are told apart by id
        self._payloads: dict[Hashable, int] = {}
        self._constants: dict[int, int] = {}
        self._last_group: tuple[tuple[Variable, ...], Group] = ((), [])

    @property
    def is_small(self) -> bool:
        return self.index.words == 1 and len(self.domains) <= 64

    def variable(self, operand: Variable | int) -> int:
        """A constant becomes a variable with one value."""
        if isinstance(operand, Variable):
            return self.model.position[operand.name]
        if operand not in self._constants:
            self._constants[operand] = len(self.domains)
            self.domains.append(self.index.mask((operand,)))
            self.arcs.append(defaultdict(list))
        return self._constants[operand]

    def total(self, variable: Variable | None) -> int:
        return NONE if variable is None else self.variable(variable)

    def value_set(self, mask: int) -> int:
        return self.sets.setdefault(mask, len(self.sets) * self.index.words)

    def payload(self, key: Hashable, make: Callable[[], Iterable[int]]) -> int:
        """The start in `numbers` of something that propagators share."""
        if key not in self._payloads:
            self._payloads[key] = len(self.numbers)
            self.numbers += make()
        return self._payloads[key]

    def group(self, variables: tuple[Variable, ...]) -> Group:
        """Constraints on one scope tend to come in a row, and a long scope is slow to hash."""
        if variables != self._last_group[0]:
            self._last_group = variables, self.groups.setdefault(variables, [])
        return self._last_group[1]

    def add_relation(self, key: Hashable, right: Sequence[int], left: Sequence[int]) -> tuple[int, int]:
        first = len(self.relations)
        self.relations += [right] if right == left else [right, left]
        self.directions[key] = first, len(self.relations) - 1
        return self.directions[key]

    def add_arcs(self, x: int, y: int, directions: tuple[int, int]) -> None:
        self.arcs[x][directions[0]].append(y)
        self.arcs[y][directions[1]].append(x)
