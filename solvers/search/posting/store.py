"""What has been posted so far."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from copy import copy
from typing import NamedTuple

from seatwise.models.common.bits import mask_of
from seatwise.models.core import AllDifferent, Count, Model, Relation, Variable
from seatwise.solvers.search import arrays
from seatwise.solvers.search.arrays import CHANGED, NONE
from seatwise.solvers.search.posting.variables import NARROW, Atom, Domain, Variables, shifted

Group = list[AllDifferent | Count]


class Propagator(NamedTuple):
    """Each kind says what it takes the numbers for."""

    kind: int
    scope: Sequence[int]
    weights: Sequence[int]
    low: int = 0
    high: int = 0
    payload: int = NONE
    guard: Atom = (NONE, 0)
    wakes_on: int | Sequence[int] = CHANGED  # for all of the scope, or for each
    also_watches: Sequence[int] = ()


class Clique(NamedTuple):
    members: Sequence[int]
    offsets: Sequence[int]
    exempt: Sequence[int]  # by member: a place in `sets`, or NONE


class Matrix(NamedTuple):
    """One direction of a binary relation: for each rank from the start of a word, the set of its partners."""

    first_word: int
    partners: Sequence[int]


class Column(NamedTuple):
    """Of a table. A part is a block's number, and those of its rows that have one value."""

    values: Sequence[int]
    parts: Sequence[int]  # how many each value has
    blocks: Sequence[int]
    rows: Sequence[int]


class Posting(Variables):
    """With `is_exact`, the Model's variables determine all that are added, so that each solution is met once."""

    def __init__(self, model: Model, is_exact: bool) -> None:
        super().__init__(model)
        self.is_exact = is_exact
        ends = [0, 1, *(end for domain in set(self.domains) for end in (domain[0], domain[-1]))]
        self.origin = min(ends) if max(ends) - min(ends) < 64 else 0  # so that all fit one word, if they can
        self.propagators: list[Propagator] = []
        self.cliques: list[Clique] = []
        self.matrices: list[Matrix] = []
        self.arcs: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))  # by source and matrix
        self.columns: list[Column] = []
        self.sets: list[int] = []
        self.numbers: list[int] = []
        self.permutations: list[int] = []  # the pigeonhole propagators on whose values the search may branch
        self.gain, self.gain_offset = NONE, 0  # the view to maximise, and what the Model's gain has more
        self.costs: dict[int, int] = {}  # the weights of some views, whose sum with the gain is at most
        self.gain_limit = 0
        self.implying: dict[Hashable, Atom] = {}  # for a sum, an atom under which it holds
        # These wait until all constraints are known.
        self.groups: dict[tuple[Variable, ...], Group] = {}  # the cardinality constraints on each scope
        self.tables: dict[int, tuple[Relation, list[Sequence[int]]]] = {}  # each relation's scopes, by its id
        self._starts: dict[Hashable, int] = {}
        self._last_group: tuple[tuple[Variable, ...], Group] = ((), [])

    def copy(self) -> "Posting":
        """One that can be given more variables and propagators."""
        other = copy(self)
        other.domains, other.propagators = list(self.domains), list(self.propagators)
        return other

    def plain(self, operand: Variable | int) -> int:
        """A variable that equals the operand, for a propagator that takes no offset and no number."""
        if isinstance(operand, int):
            return self.constant(operand)
        x, offset = self.resolved(own := self.position[operand.name])
        if not offset:
            return self.live(x)
        if own not in self.revived:
            self.revived.add(own)
            self.domains[own] = shifted(self.domains[self.live(x)], offset)
            if len(self.domains[x]) <= NARROW // 16:
                self.grant_bits(own)
                self.grant_bits(x)
            self.propagators.append(Propagator(arrays.EQUAL, (own, x), (1, -1), offset))
        return own

    def by_value(self, operands: Iterable[Variable | int]) -> list[int]:
        """Plain variables, with bits where they can have them."""
        scope = list(map(self.plain, operands))
        for x in scope:
            self.grant_bits(x)
        return scope

    def words_of(self, scope: Iterable[int]) -> range:
        """From the first word that any of the domains reaches to the last."""
        domains = [self.domains[x] for x in scope]
        least, most = min(domain[0] for domain in domains), max(domain[-1] for domain in domains)
        return range(least - self.origin >> 6, (most - self.origin >> 6) + 1)

    def value_set(self, values: Domain) -> int:
        """Its start in `sets`."""
        if (key := ("set", values)) not in self._starts:
            first, last = (values[0] - self.origin >> 6, values[-1] - self.origin >> 6) if values else (0, -1)
            mask, self._starts[key] = self.mask(values, first), len(self.sets)
            self.sets += first, last + 1 - first, *signed_words(mask, last + 1 - first)
        return self._starts[key]

    def mask(self, values: Domain, first_word: int) -> int:
        start = self.origin + 64 * first_word
        if isinstance(values, range):
            return (1 << len(values)) - 1 << values.start - start if values else 0
        return mask_of(value - start for value in values)

    def payload(self, key: Hashable, make: Callable[[], Iterable[int]]) -> int:
        """The start in `numbers` of something that propagators share."""
        if key not in self._starts:
            self._starts[key] = len(self.numbers)
            self.numbers += make()
        return self._starts[key]

    def group(self, variables: tuple[Variable, ...]) -> Group:
        """Constraints on one scope tend to come in a row, and a long scope is slow to hash."""
        if variables != self._last_group[0]:
            self._last_group = variables, self.groups.setdefault(variables, [])
        return self._last_group[1]


def signed_words(mask: int, words: int) -> list[int]:
    return memoryview(mask.to_bytes(8 * words, "little")).cast("q").tolist()
