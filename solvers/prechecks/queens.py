"""Simple reasons why a board cannot take its queens."""

from collections.abc import Iterator
from itertools import pairwise

from seatwise.models.checker.queens import LEAPS, attacks
from seatwise.models.common.bits import mask_of, members
from seatwise.models.common.errors import counted, listing, plural
from seatwise.models.queens import BLOCKED, FREE, PLACED, Queens, square_name
from seatwise.solvers.prechecks.reason import Reason, crowd

_AS_BITS = str.maketrans({FREE: "1", PLACED: "1", BLOCKED: "0"})


def queens_reasons(problem: Queens) -> Iterator[Reason]:
    n = problem.n
    regions = sorted(set("".join(problem.regions or ())))
    if regions and len(regions) != n:
        yield Reason(f"each region takes one queen, but there are {counted(len(regions), 'region')} for {n}")
    for a, b in pairwise(problem.placed):
        if a[0] == b[0]:
            yield Reason(f"the queens on {square_name(*a)} and {square_name(*b)} share a row")
    for violation in attacks(problem, list(problem.placed)):
        yield Reason(f"the queens on {violation.message}")
    if "wrapped" in problem.attacks and (n % 2 == 0 or n % 3 == 0):
        # Pólya's theorem: sum the wrapped diagonals' numbers, and their squares, modulo n.
        yield Reason(f"with wrapped diagonals the side cannot be a multiple of 2 or 3, and it is {n}")
    if not problem.board and not problem.regions:
        return
    free = _free_squares(problem)
    reached = 0
    for columns in free:
        reached |= columns
    if all(free) and (bare := members((1 << n) - 1 & ~reached)):
        yield Reason(f"column {bare[0]} has no free square")
    yield from _crowded("row", [str(r) for r in range(n)], "column", free)
    if problem.regions:
        rows_of, columns_of = dict.fromkeys(regions, 0), dict.fromkeys(regions, 0)
        for r, columns in enumerate(free):
            for c in members(columns):
                rows_of[problem.regions[r][c]] |= 1 << r
                columns_of[problem.regions[r][c]] |= 1 << c
        yield from _crowded("region", regions, "row", list(rows_of.values()))
        yield from _crowded("region", regions, "column", list(columns_of.values()))


def _crowded(kind: str, names: list[str], line: str, options: list[int]) -> Iterator[Reason]:
    if found := crowd(options):
        short, lines = listing(names[item] for item in found[0]), members(found[1])
        if not lines:
            yield Reason(f"{kind} {short} has no free square")
        else:
            where = f"{plural(line, len(lines))} {listing(lines)}"
            yield Reason(f"{kind}s {short} need a queen each, but have free squares only in {where}")


def _free_squares(problem: Queens) -> list[int]:
    """For each row, the columns that are neither blocked nor attacked; a placed queen keeps her own."""
    n, placed = problem.n, problem.placed
    free = [int(row.translate(_AS_BITS)[::-1], 2) for row in problem.board or [FREE * n] * n]
    columns = mask_of(c for _, c in placed)
    rising = falling = 0  # bit r + c, and bit c - r + n, of each attacked diagonal
    if "wrapped" in problem.attacks:
        rising = mask_of((r + c) % n + lap for r, c in placed for lap in (0, n))
        falling = mask_of((c - r) % n + lap for r, c in placed for lap in (0, n))
    elif "diagonal" in problem.attacks:
        rising, falling = mask_of(r + c for r, c in placed), mask_of(c - r + n for r, c in placed)
    leaps = [leap for piece in problem.attacks for leap in LEAPS.get(piece, ())]
    for r, c in placed:
        for down, right in leaps + [(-down, -right) for down, right in leaps]:
            if 0 <= r + down < n and c + right >= 0:
                free[r + down] &= ~(1 << c + right)
    won = {problem.regions[r][c] for r, c in placed} if problem.regions else set()
    for r in range(n):
        free[r] &= ~(columns | rising >> r | falling >> n - r)
        if won and problem.regions:
            free[r] &= ~mask_of(c for c, region in enumerate(problem.regions[r]) if region in won)
    for r, c in placed:
        free[r] = 1 << c
    return free
