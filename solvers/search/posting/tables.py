"""Posts a table as arcs if it is binary and dense, and otherwise as its rows."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import accumulate, chain, combinations

import numpy as np

from seatwise.models.core import Relation, SymmetricRelation, Table
from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.search import arrays
from seatwise.solvers.search.arrays import NONE
from seatwise.solvers.search.posting.store import Posting, Propagator

WIDEST_COMPACT = 128  # ranks in the mean column; with more, a block of 64 rows is quicker to read row by row


def table(posting: Posting, constraint: Table) -> None:
    over(posting, posting.model.positions(constraint.variables), constraint.relation)


def over(posting: Posting, scope: Sequence[int], relation: Relation) -> None:
    is_pair = len(scope) == 2 and scope[0] != scope[1]
    if is_pair and (directions := posting.directions.get(id(relation)) or _as_matrix(posting, relation)):
        posting.add_arcs(scope[0], scope[1], directions)
    elif len(set(scope)) == 1:
        allowed = (value for value in posting.model.variables[scope[0]].domain if (value,) * len(scope) in relation)
        posting.domains[scope[0]] &= posting.index.mask(tuple(allowed))
    else:
        posting.row_tables.append((scope, relation))


def row_tables(posting: Posting) -> None:
    """Rows that an all-different forbids are left out, which neither propagator could see alone."""
    cliques_of: dict[int, set[int]] = defaultdict(set)
    for number, clique in enumerate(posting.cliques if posting.row_tables else ()):
        if not any(clique.offsets) and set(clique.exempt) == {NONE}:
            for x in clique.members:
                cliques_of[x].add(number)
    made: dict[Hashable, tuple[Propagator, list[int]]] = {}
    for scope, relation in posting.row_tables:
        in_cliques = [(column, x) for column, x in enumerate(scope) if x in cliques_of]
        differing = tuple(
            (i, j) for (i, x), (j, y) in combinations(in_cliques, 2) if x != y and cliques_of[x] & cliques_of[y]
        )
        firsts = tuple(map(scope.index, scope))
        if (key := (id(relation), firsts, differing)) not in made:
            made[key] = _as_propagator(posting, _rows(posting, relation, firsts, differing))
        propagator, columns = made[key]
        for x, column in zip(scope, columns, strict=True):
            posting.domains[x] &= column
        posting.propagators.append(propagator._replace(scope=scope))


def _as_matrix(posting: Posting, relation: Relation) -> tuple[int, int] | None:
    """None if it is too sparse to be worth a matrix of bits."""
    matrix = len(posting.index.values) * posting.index.words
    if not isinstance(relation, SymmetricRelation) and matrix > max(1024, 4 * len(relation)):
        return None
    return posting.add_relation(id(relation), *relation.supports(posting.index.values))


def _rows(posting: Posting, relation: Relation, firsts: Sequence[int], differing: Sequence[tuple[int, int]]) -> Ints:
    """As ranks. A repeated variable takes one value in all its columns; `firsts` has the first of them."""
    ranked = (list(map(posting.index.of, row)) for row in relation)
    rows = np.fromiter(chain.from_iterable(row for row in ranked if None not in row), np.int64).reshape(-1, len(firsts))
    is_possible = (rows == rows[:, firsts]).all(axis=1)
    for one, other in differing:
        is_possible &= rows[:, one] != rows[:, other]
    return rows[is_possible, :]


def _as_propagator(posting: Posting, rows: Ints) -> tuple[Propagator, list[int]]:
    """It lacks only its scope. With it comes, for each column, the span of ranks to which that must be kept."""
    arity, start = rows.shape[1], len(posting.numbers)
    if not len(rows):
        return Propagator(arrays.TABLE, (), [0] * arity), [0] * arity
    lowest, beyond = rows.min(axis=0), rows.max(axis=0) + 1
    columns = [(1 << high) - (1 << low) for low, high in zip(lowest.tolist(), beyond.tolist(), strict=True)]
    *starts, stride = accumulate((beyond - lowest).tolist(), initial=0)
    if stride > WIDEST_COMPACT * arity:
        posting.numbers += rows.ravel().tolist()
        return Propagator(arrays.TABLE, (), [0] * arity, high=len(rows), payload=start), columns
    offsets, number = starts - lowest, np.arange(len(rows))[:, None]
    rows_with = np.zeros(((len(rows) + 63) // 64, stride), np.int64)
    np.bitwise_or.at(rows_with, (number >> 6, rows + offsets), 1 << (number & 63))
    posting.numbers += rows_with.ravel().tolist()
    return Propagator(arrays.COMPACT_TABLE, (), offsets.tolist(), stride, len(rows_with), payload=start), columns
