"""Checks a placement of queens."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any

from seatwise.models.common.errors import InputError, listing, quote, within
from seatwise.models.common.fields import as_integer, is_blank, is_list
from seatwise.models.problem.solutions import Columns
from seatwise.models.problem.verdict import Verdict, Violation
from seatwise.models.queens import BLOCKED, Queens, square_name

Square = tuple[int, int]
LEAPS = {"king": [(1, -1), (1, 1)], "knight": [(1, -2), (1, 2), (2, -1), (2, 1)]}


def check_queens(problem: Queens, solution: Any, partial: bool) -> Verdict:
    n = problem.n
    given = _read(solution)
    queens = sorted((r, c) for r, c in given.items() if 0 <= r < n and 0 <= c < n)
    violations = [_broken("board", [off], "is off the board") for off in sorted(given.items() - set(queens))]
    empty = [row for row in range(n) if row not in given]
    if empty and not partial:
        message = f"{'row' if len(empty) == 1 else 'rows'} {listing(empty)}: no queen"
        violations.append(Violation("unseated", message, shortfall=True))
    violations += _against_board(problem, queens, partial)
    violations += attacks(problem, queens)
    if problem.regions and not empty:
        bare = set("".join(problem.regions)) - {problem.regions[r][c] for r, c in queens}
        violations += [Violation("region", f"region {name} has no queen") for name in sorted(bare)]
    columns = Columns.of(problem, map(dict(queens).get, range(n)))
    return Verdict(problem, columns, not empty, tuple(violations), unseated=tuple(f"row {r}" for r in empty))


def attacks(problem: Queens, queens: list[Square]) -> Iterator[Violation]:
    """Queens that share a line or a region, or are a forbidden leap apart."""
    n, regions = problem.n, problem.regions
    lines: list[tuple[str, str, Callable[[int, int], Hashable]]] = [("column", "a column", lambda r, c: c)]
    if "diagonal" in problem.attacks:
        lines.append(("diagonal", "a diagonal", lambda r, c: r + c))
        lines.append(("diagonal", "a diagonal", lambda r, c: r - c))
    if "wrapped" in problem.attacks:
        lines.append(("wrapped", "a wrapped diagonal", lambda r, c: (r + c) % n))
        lines.append(("wrapped", "a wrapped diagonal", lambda r, c: (r - c) % n))
    if regions:
        lines.append(("region", "a region", lambda r, c: regions[r][c]))
    for rule, what, line_of in lines:
        last_on: dict[Hashable, Square] = {}
        for square in queens:
            if (line := line_of(*square)) in last_on:
                yield _broken(rule, (last_on[line], square), f"share {what}")
            last_on[line] = square
    taken = set(queens)
    for piece in problem.attacks:
        for down, right in LEAPS.get(piece, ()):
            for r, c in queens:
                if (other := (r + down, c + right)) in taken:
                    yield _broken(piece, [(r, c), other], f"are a {piece}'s move apart")


def _against_board(problem: Queens, queens: list[Square], partial: bool) -> Iterator[Violation]:
    for r, c in queens:
        if problem.board and problem.board[r][c] == BLOCKED:
            yield _broken("blocked", [(r, c)], "is blocked")
    column_of = dict(queens)
    for r, c in problem.placed:
        if column_of.get(r) != c and (r in column_of or not partial):
            yield _broken("placed", [(r, c)], "must hold the queen that was placed there", r not in column_of)


def _broken(rule: str, squares: Any, what: str, shortfall: bool = False) -> Violation:
    names = tuple(square_name(r, c) for r, c in squares)
    return Violation(rule, f"{listing(names)} {what}", names, shortfall=shortfall)


def _read(solution: Any) -> dict[int, int]:
    """The column of each row that has a queen."""
    if not is_list(solution) and not isinstance(solution, Mapping):
        raise InputError(f"a queens solution is a list of columns, as in [1, 3, 0, 2], not {quote(solution)}")
    columns = {}
    for row, column in solution.items() if isinstance(solution, Mapping) else enumerate(solution):
        if type(row) is type(column) is int and abs(row) + abs(column) < 2**31:
            columns[row] = column
        elif not is_blank(column):
            with within(row):
                columns[as_integer(row)] = as_integer(column)
    return columns
