"""Values that neighbours may not both take, stated for whole cliques of neighbours.

Pair by pair, the linear relaxation lets each of four touching seats hold half a guest of one kind.
"""

from seatwise.models.common.bits import clique_cover
from seatwise.models.core import Table
from seatwise.solvers.backends.cpsat.encoding import Encoding


def post_cliques(encoding: Encoding) -> None:
    for tables in encoding.sharing_relations():
        if len(tables) >= 3:
            _post(encoding, tables)


def _post(encoding: Encoding, tables: list[Table]) -> None:
    neighbours = [0] * len(encoding.variables)
    for x, y in (encoding.scope(table.variables) for table in tables):
        if x != y and not (encoding.variables[x].wide or encoding.variables[y].wide):
            neighbours[x] |= 1 << y
            neighbours[y] |= 1 << x
    for clique in (clique for clique in clique_cover(neighbours) if len(clique) >= 3):
        variables = [encoding.variables[x] for x in clique]
        for value in variables[0].domain:
            if (value, value) not in tables[0].relation:
                encoding.formula.at_most_one([x.literals[value] for x in variables if value in x.literals])
