"""The symmetries of a queens board, and the solutions that each one fixes."""

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations_with_replacement, product

from seatwise.models.core import Model, Relation, Table
from seatwise.models.queens import Queens
from seatwise.solvers.lowering import lower

Motion = Callable[[int, int], tuple[int, int]]  # a square's row and column to those of its image


def board_terms(problem: Queens) -> Iterator[tuple[Fraction, Model]]:
    """The terms of Burnside's mean, as weights and Models to count."""
    last = problem.n - 1
    turns: list[Motion] = [lambda r, c: (c, last - r), lambda r, c: (last - r, last - c)]
    diagonals: list[Motion] = [lambda r, c: (c, r), lambda r, c: (last - c, last - r)]
    mirrors: list[Motion] = [lambda r, c: (r, last - c), lambda r, c: (last - r, c)]
    # The turn by three quarters is the inverse of the turn by one, and fixes the same solutions.
    group = Counter(m for m in (turns[0], *turns, *diagonals, *mirrors) if _preserves(problem, m))
    order = 1 + group.total()
    model = lower(problem, "count").model
    yield Fraction(1, order), model
    for motion, times in group.items():
        if last and motion in mirrors:  # a queen off the axis would share a line with her image
            continue
        tables = _fixed_by(motion, model, problem.n)
        yield (Fraction(times, order), Model(variables=model.variables, constraints=(*model.constraints, *tables)))


def _preserves(problem: Queens, motion: Motion) -> bool:
    """Every attack looks the same from all sides, so only the pictures can tell."""

    def changes(picture: tuple[str, ...] | None) -> set[tuple[str, str]]:
        if not picture:
            return set()
        moves = ((square, motion(*square)) for square in product(range(problem.n), repeat=2))
        return {(picture[r][c], picture[s][d]) for (r, c), (s, d) in moves}

    regions = changes(problem.regions)
    return all(a == b for a, b in changes(problem.board)) and len(regions) == len(dict(regions))


def _fixed_by(motion: Motion, model: Model, n: int) -> Iterator[Table]:
    """Where a row holds a queen, the row of her image holds that image."""

    def agree(square: tuple[int, int], other: tuple[int, int]) -> bool:
        row, column = motion(*square)
        return row != other[0] or column == other[1]

    for r, s in combinations_with_replacement(range(n), 2):
        pairs = [(c, d) for c, d in product(range(n), repeat=2) if agree((r, c), (s, d)) and agree((s, d), (r, c))]
        if len(pairs) < n * n:
            yield Table(variables=(model.variables[r], model.variables[s]), relation=Relation(pairs), source="symmetry")
