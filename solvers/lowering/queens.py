"""Queens as a variable per row, holding the column of its queen."""

from collections.abc import Callable, Iterator, Sequence

from seatwise.models.common.bits import mask_of
from seatwise.models.core import (
    AllDifferent,
    Constraint,
    Costs,
    CostTable,
    Count,
    Model,
    Objective,
    Relation,
    SymmetricRelation,
    Table,
    Variable,
)
from seatwise.models.core.variable import as_domain
from seatwise.models.queens import BLOCKED, PLACED, Queens
from seatwise.solvers.lowering.lowered import Goal, Lowered

LEAPS = {"king": [(1, 1)], "knight": [(1, 2), (2, 1)]}  # rows down, columns aside


def lower_queens(problem: Queens, goal: Goal) -> Lowered:
    n = problem.n
    rows = tuple(Variable(name=f"q{r}", domain=_columns(problem, r, goal == "partial")) for r in range(n))
    placing = None
    if goal == "partial":
        on_board = Costs(((column,), 1) for column in range(n))
        placing = Objective(tables=tuple(CostTable(variables=(q,), costs=on_board) for q in rows))
    constraints = tuple(_constraints(problem, rows, goal == "partial"))
    model = Model(variables=rows, constraints=constraints, maximize=placing)
    return Lowered(
        model,
        lambda values: [c if c < n else None for c in values[:n]],
        score_bound=lambda _: None,
        encode=lambda columns: {row: column for row, column in enumerate(columns) if column is not None},
    )


def _columns(problem: Queens, row: int, partial: bool) -> Sequence[int]:
    n = problem.n
    columns: Sequence[int] = range(n)
    if problem.board:
        squares = problem.board[row]
        if PLACED in squares:
            return as_domain([squares.index(PLACED)] if squares.count(PLACED) == 1 else [])
        columns = as_domain([c for c in columns if squares[c] != BLOCKED])
    # A queen that is left out parks off the board, on a column and diagonals that are hers alone.
    return (*columns, 2 * n + 2 * row) if partial else columns


def _constraints(problem: Queens, rows: tuple[Variable, ...], partial: bool) -> Iterator[Constraint]:
    n, regions = problem.n, problem.regions
    yield AllDifferent(variables=rows, source="column")
    if "diagonal" in problem.attacks:
        yield AllDifferent(variables=rows, offsets=tuple(range(n)), source="diagonal")
        yield AllDifferent(variables=rows, offsets=tuple(range(0, -n, -1)), source="diagonal")
    if "wrapped" in problem.attacks:
        yield from _one_per_line(rows, "wrapped", "sum", n, lambda r, c: (r + c) % n)
        yield from _one_per_line(rows, "wrapped", "difference", n, lambda r, c: (r - c) % n)
    for piece in problem.attacks:
        for down, aside in LEAPS.get(piece, ()):
            size = 4 * n if partial else n
            struck = (mask_of(b for b in (a - aside, a + aside) if 0 <= b < n and a < n) for a in range(size))
            safe = SymmetricRelation((1 << size) - 1 & ~mask for mask in struck)
            for r in range(n - down):
                yield Table(variables=(rows[r], rows[r + down]), relation=safe, source=piece)
    if regions:
        number = {name: i for i, name in enumerate(sorted(set("".join(regions))))}
        yield from _one_per_line(rows, "region", "region", len(number), lambda r, c: number[regions[r][c]])
        if len(number) > n:  # a full board would leave a region without its queen
            yield Count(variables=rows, values=range(n), max=n - 1, source="region")


def _one_per_line(
    rows: tuple[Variable, ...], source: str, name: str, lines: int, line_of: Callable[[int, int], int]
) -> Iterator[Constraint]:
    """A helper per row tells which line its queen is on, and the helpers all differ."""
    helpers = []
    for r, queen in enumerate(rows):
        pairs = [(c, line_of(r, c) if c < len(rows) else lines + r) for c in queen.domain]
        helpers.append(Variable(name=f"{name}{r}", domain=[line for _, line in pairs], helper=True))
        yield Table(variables=(queen, helpers[-1]), relation=Relation(pairs), source=source)
    yield AllDifferent(variables=tuple(helpers), source=source)
