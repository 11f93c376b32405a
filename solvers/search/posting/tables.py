"""Posts a table as arcs if it is binary and dense, and otherwise as its rows."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import chain, combinations

import numpy as np

from seatwise.models.core import Relation, SymmetricRelation, Table
from seatwise.models.core.variable import as_values
from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.runtime.answers import TooWide
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.search import arrays
from seatwise.solvers.search.arrays import NONE
from seatwise.solvers.search.posting.store import Column, Matrix, Posting, Propagator
from seatwise.solvers.search.posting.variables import NARROW, Domain, Inconsistent

SMALL_MATRIX, WORDS_PER_ROW = 1024, 4  # a relation becomes a matrix of bits if that has no more words than either
LARGEST_MATRIX = 50_000_000  # words


def table(posting: Posting, constraint: Table) -> None:
    over(posting, list(map(posting.plain, constraint.variables)), constraint.relation)


def over(posting: Posting, scope: Sequence[int], relation: Relation) -> None:
    x, domain = scope[0], posting.domains[scope[0]]
    if scope.count(x) < len(scope):
        posting.tables.setdefault(id(relation), (relation, []))[1].append(scope)
    elif len(domain) <= len(relation):
        posting.restrict(x, as_values(value for value in domain if (value,) * len(scope) in relation))
    else:
        posting.restrict(x, as_values(row[0] for row in relation if len(set(row)) == 1))


def finish_tables(posting: Posting, run: Run) -> None:
    cliques_of: dict[int, set[int]] = defaultdict(set)
    for number, clique in enumerate(posting.cliques if posting.tables else ()):
        if len(set(clique.offsets)) == 1 and clique.exempt[0] == NONE:
            for x in clique.members:
                cliques_of[x].add(number)
    for relation, scopes in posting.tables.values():
        run.check()
        if len(scopes[0]) != 2 or not _as_arcs(posting, relation, scopes):
            _as_rows(posting, relation, scopes, cliques_of)


def _as_arcs(posting: Posting, relation: Relation, scopes: list[Sequence[int]]) -> bool:
    """False if it is too sparse to be worth a matrix of bits."""
    variables, is_dense = set(chain.from_iterable(scopes)), isinstance(relation, SymmetricRelation)
    if isinstance(relation, SymmetricRelation):
        for x in variables:
            posting.restrict(x, range(len(relation.masks)))
    words, highest = posting.words_of(variables), max(posting.domains[x][-1] for x in variables)
    values = range(posting.origin + 64 * words[0], highest + 1)
    if not is_dense and len(values) * len(words) > max(SMALL_MATRIX, WORDS_PER_ROW * len(relation)):
        return False
    if len(values) * len(words) > LARGEST_MATRIX:
        raise TooWide(f"a table over {len(values):,} values is too large for the backtracker; use cpsat")
    posting.with_bits.update(x for x in variables if posting.domains[x][-1] > posting.domains[x][0] + 1)
    right, left = relation.supports(values)
    forward = len(posting.matrices)
    posting.matrices += (
        [Matrix(words[0], right)] if right == left else [Matrix(words[0], right), Matrix(words[0], left)]
    )
    backward = len(posting.matrices) - 1
    for x, y in scopes:
        posting.arcs[x][forward].append(y)
        posting.arcs[y][backward].append(x)
    return True


def _as_rows(
    posting: Posting, relation: Relation, scopes: list[Sequence[int]], cliques_of: dict[int, set[int]]
) -> None:
    """Rows that an all-different forbids are left out, which neither propagator could see alone."""
    every = np.fromiter(chain.from_iterable(relation), np.int64).reshape(-1, len(scopes[0]))
    made: dict[Hashable, tuple[int, list[int], list[Domain]]] = {}
    for scope in scopes:
        in_cliques = [(column, x) for column, x in enumerate(scope) if x in cliques_of]
        differing = tuple(
            (i, j) for (i, x), (j, y) in combinations(in_cliques, 2) if x != y and cliques_of[x] & cliques_of[y]
        )
        firsts = tuple(map(scope.index, scope))
        if (key := (firsts, differing)) not in made:
            made[key] = _as_columns(posting, _possible_rows(every, firsts, differing))
        blocks, columns, values = made[key]
        variables = list(dict.fromkeys(scope))
        for x, own in zip(variables, values, strict=True):
            posting.restrict(x, own)
            if len(own) <= NARROW:
                posting.grant_bits(x)
        posting.propagators.append(Propagator(arrays.TABLE, variables, columns, blocks))


def _possible_rows(rows: Ints, firsts: Sequence[int], differing: Sequence[tuple[int, int]]) -> Ints:
    """A repeated variable takes one value in all its columns. `firsts` has the first of them, which alone is kept."""
    is_possible = (rows == rows[:, firsts]).all(axis=1)
    for one, other in differing:
        is_possible &= rows[:, one] != rows[:, other]
    if not is_possible.any():
        raise Inconsistent
    kept: Ints = rows[is_possible].take(sorted(set(firsts)), axis=1)
    return kept


def _as_columns(posting: Posting, rows: Ints) -> tuple[int, list[int], list[Domain]]:
    """The number of blocks, the columns' own numbers, and the values in each."""
    first, domains = len(posting.columns), []
    for column in rows.T:
        order = column.argsort(kind="stable")
        values, blocks = column[order], order >> 6
        starts = np.flatnonzero(np.append(True, (values[1:] != values[:-1]) | (blocks[1:] != blocks[:-1])))
        distinct, parts = np.unique(values[starts], return_counts=True)
        masks = np.bitwise_or.reduceat(1 << (order & 63), starts)
        posting.columns.append(Column(distinct.tolist(), parts.tolist(), blocks[starts].tolist(), masks.tolist()))
        domains.append(as_values(posting.columns[-1].values))
    return (len(rows) + 63) // 64, list(range(first, len(posting.columns))), domains
