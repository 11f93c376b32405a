"""Values that neighbours may not both take, stated for whole cliques of neighbours.

Pair by pair, the linear relaxation lets each of four touching seats hold half a guest of one kind.
"""

from collections import defaultdict
from collections.abc import Sequence

from seatwise.models.common.bits import clique_cover, members
from seatwise.models.core import Relation, Table
from seatwise.models.core.variable import as_domain
from seatwise.solvers.backends.cpsat.encoding import Encoding


def post_cliques(encoding: Encoding) -> list[Table]:
    """Returns the tables that then have nothing left to say, and would only swell the relaxation."""
    graphs = ([table for table in tables if _is_edge(encoding, table)] for tables in encoding.sharing_relations())
    return [table for edges in graphs if len(edges) >= 3 for table in _post(encoding, edges)]


def _is_edge(encoding: Encoding, table: Table) -> bool:
    x, y = map(encoding.encoded, table.variables)
    return x is not y and not (x.wide or y.wide)


def _post(encoding: Encoding, tables: list[Table]) -> list[Table]:
    domains = {x.domain for table in tables for x in table.variables}
    rivals, are_all = _rivals(tables[0].relation, as_domain(set().union(*domains)))
    neighbours = [0] * len(encoding.variables)
    for x, y in (encoding.scope(table.variables) for table in tables):
        neighbours[x] |= 1 << y
        neighbours[y] |= 1 << x
    for clique in clique_cover(neighbours) if rivals else ():
        for values in rivals if are_all or len(clique) >= 3 else ():
            encoding.formula.at_most_one([encoding.variables[x].among(values) for x in clique])
    return tables if are_all else []


def _rivals(relation: Relation, values: Sequence[int]) -> tuple[list[list[int]], bool]:
    """Sets of values from which no two neighbours may both take one, and whether the relation forbids nothing else."""
    everything, alike = (1 << len(values)) - 1, defaultdict[int, int](int)
    for position, partners in enumerate(relation.supports(values)[0]):
        if foes := everything & ~partners:
            alike[foes] |= 1 << position
    rivals = [[values[position] for position in members(own & foes)] for foes, own in alike.items() if own & foes]
    return rivals, all(foes == own for foes, own in alike.items())
