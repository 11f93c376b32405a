"""The queens kernel, against plain search and published counts."""

import os
import random
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from oracles import ROOT, known_cases

import seatwise as sw
from seatwise import cp
from seatwise.solvers.counting.bitboard import lanes
from seatwise.solvers.counting.bitboard.board import as_board
from seatwise.solvers.counting.bitboard.job import FinelySplitBoard, SplitBoard, WholeBoard
from seatwise.solvers.jit.cold import NoJit
from seatwise.solvers.lowering import lower

A000170 = [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512, 95815104]
PLAIN = sw.backend("backtracker", bitboard=False, frontier=False, symmetry=False)


def plain_count(rows, placed=()):
    row = len(placed)
    if row == len(rows):
        return 1
    return sum(
        plain_count(rows, (*placed, c))
        for c, square in enumerate(rows[row])
        if square != "#" and all(abs(c - d) not in (0, row - r) for r, d in enumerate(placed))
    )


def random_board(rng, n, blocked):
    """Often with one of the square's groups of symmetries."""
    moves = [
        lambda r, c: (r, n - 1 - c),
        lambda r, c: (n - 1 - r, c),
        lambda r, c: (c, r),
        lambda r, c: (n - 1 - c, n - 1 - r),
        lambda r, c: (c, n - 1 - r),
        lambda r, c: (n - 1 - r, n - 1 - c),
    ]
    moves = rng.sample(moves, rng.randint(0, 2))
    squares = set()
    while len(squares) < blocked * n * n:
        squares.add((rng.randrange(n), rng.randrange(n)))
        for move in moves * 3:
            squares |= {move(*square) for square in squares}
    return ["".join("#" if (r, c) in squares else "." for c in range(n)) for r in range(n)]


def every_way(problem):
    """The counts of the kernel with every kind of split."""
    board = as_board(lower(problem).model)
    jobs = [WholeBoard(board), SplitBoard(board, symmetry=False), SplitBoard(board, symmetry=True)]
    if 5 <= problem.n <= 11:
        jobs.append(FinelySplitBoard(board, symmetry=True))
    return {sum(sum(job.count(piece, sw.Run())) for piece in range(job.pieces)) for job in jobs}


@pytest.mark.parametrize("n", range(4, 15))
def test_empty_boards(n):
    assert every_way(sw.Queens(n=n)) == {A000170[n]}


def test_blocked_boards_match_a_plain_recursion():
    for seed in range(150):
        rng = random.Random(seed)
        rows = random_board(rng, rng.randint(4, 8), rng.choice([0.02, 0.1, 0.2]))
        assert every_way(sw.Queens(board=rows)) == {plain_count(rows)}, seed


@pytest.mark.parametrize("n", [15, 16, 17, 18, 23, 31, 32])
def test_part_filled_boards_of_one_word_and_two_match_general_search(n):
    for seed in range(3):
        rng = random.Random(seed)
        solution = sw.solve(sw.Queens(n=n), backend="backtracker", seed=seed).solution
        rows = [["."] * n for _ in range(n)]
        for r in rng.sample(range(n), n - 13):
            rows[r][solution[r]] = "Q"
        problem = sw.Queens(board=["".join(row) for row in rows])
        assert every_way(problem) == {sw.count(problem, backend=PLAIN).count}, seed


@pytest.mark.parametrize("n", [17, 18])
def test_a_wide_board_with_symmetry_matches_general_search(n):
    rng = random.Random(5)
    kinds = {(near, far): rng.choice(".#") for far in range(9) for near in range(far + 1)}
    away = [abs(2 * i - n + 1) // 2 for i in range(n)]
    problem = sw.Queens(board=["".join(kinds[min(r, c), max(r, c)] for c in away) for r in away])
    result = sw.count(problem)
    assert result.stats.method == "bitboard with symmetry"
    assert result.count == sw.count(problem, backend=PLAIN).count > 0


def on_another_processor(code, tmp_path, **settings):
    settings |= {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    settings["PYTHONPATH"] = os.pathsep.join(map(str, (ROOT / "tests", ROOT)))
    imports = "import test_bitboard as tests; from seatwise.solvers.counting.bitboard import kernel"
    command = [sys.executable, "-c", f"{imports}\n{textwrap.dedent(code)}"]
    return subprocess.check_output(command, cwd=Path(__file__).parent, env=os.environ | settings, timeout=120)


@pytest.mark.system
def test_the_portable_path_and_bounds_checks(tmp_path):
    rows = [f"{'.' * c}Q".ljust(18, ".") for c in (0, 2, 4, 1, 7)] + ["." * 18] * 13
    code = f"""
        tests.test_empty_boards(13)
        tests.test_blocked_boards_match_a_plain_recursion()
        print(*tests.every_way(tests.sw.Queens(board={rows})))
        for wide in False, True:
            (assembly,) = kernel.search(wide).inspect_asm().values()
            assert "vpermd" not in assembly and "vpcompressd" not in assembly
    """
    printed = on_another_processor(code, tmp_path, NUMBA_CPU_NAME="generic")
    assert int(printed) == sw.count(sw.Queens(board=rows), backend=PLAIN).count > 0


@pytest.mark.skipif(lanes.LANES == 8, reason="without AVX-512, the other tests take this path if it can run at all")
@pytest.mark.system
def test_the_avx2_path(tmp_path):
    code = """
        tests.test_empty_boards(12)
        (assembly,) = kernel.search(False).inspect_asm().values()
        assert "vpermd" in assembly
    """
    on_another_processor(code, tmp_path, NUMBA_CPU_NAME="haswell", NUMBA_CPU_FEATURES="+avx2")


@pytest.mark.parametrize("n", [15, 16, 17])
def test_the_whole_call(n):
    result = sw.count(sw.Queens(n=n), workers=2)
    assert (result.count, result.exact, result.stats.method) == (A000170[n], True, "bitboard with symmetry")


def is_plain_and_quick(case):
    (model,) = (values["model"] for values in case.values)
    return not {"attacks", "regions"} & set(model) and model.get("n", 0) <= 17


@pytest.mark.parametrize("case", [*filter(is_plain_and_quick, known_cases("queens.jsonl", "count"))])
def test_known_counts(case):
    assert sw.count(sw.parse(case["model"])).count == case["expect"]


def by_hand(rng, n):
    """Queens with the variables shuffled, each one's values shifted, and the board perhaps upside down."""
    origins = [rng.randint(-50, 50) for _ in range(n)]
    q = [cp.variable(f"q{r}", range(origin, origin + n)) for r, origin in enumerate(origins)]
    constraints = []
    for slope in rng.sample([0, 1, -1], 3):
        lift = rng.randint(-5, 5)
        terms = [q[r] - origins[r] + slope * r + lift for r in range(n)]
        constraints.append(cp.all_different(rng.sample(terms, n)))
    return q, origins, constraints


def test_queens_written_by_hand_get_the_kernel():
    for seed in range(20):
        rng = random.Random(seed)
        n = rng.choice([7, 8, 9, 12])
        q, origins, constraints = by_hand(rng, n)
        whole = sw.Model(variables=rng.sample(q, n), constraints=constraints + constraints[:1])
        assert sw.count(whole).count == A000170[n]
        narrowed = sw.Model(constraints=[*constraints, q[1] != origins[1] + 2, q[3] <= origins[3] + 3])
        for model in narrowed, whole.restrict({"q2": [origins[2] + 1, origins[2] + 4]}):
            result = sw.count(model)
            assert result.stats.method.startswith("bitboard")
            assert result.count == sw.count(model, backend=PLAIN).count, seed


def test_near_misses_are_not_taken_for_queens():
    def lines(q, *slopes, **options):
        return [cp.all_different([x + slope * r for r, x in enumerate(q)], **options) for slope in slopes]

    q = [cp.variable(f"q{r}", range(7)) for r in range(7)]
    wider = [cp.variable(f"q{r}", range(8)) for r in range(7)]
    assert as_board(sw.Model(constraints=lines(q, 0, 1, -1)))
    for constraints in [
        lines(q, 0, 1),
        lines(q, 0, 1, 2),
        lines(q, 0, 1, -2),
        lines(q, 0, 2, -2),
        lines(q, 0, 1, -1, 2),
        lines(q, 0, 1, -1, exempt=[0]),
        lines(q, 0, 1) + lines(q[:-1], -1),
        lines(wider, 0, 1, -1),
        [*lines(q, 0, 1, -1), q[0] <= q[1]],
        [*lines(q, 0, 1, -1), cp.all_different([q[0] + 9, q[6]])],
    ]:
        assert as_board(sw.Model(constraints=constraints)) is None
    assert as_board(sw.Model(variables=[cp.variable("idle", range(2))], constraints=lines(q, 0, 1, -1))) is None


@pytest.mark.parametrize("split", [SplitBoard, FinelySplitBoard])
def test_each_piece_equals_its_parts(split):
    rng = random.Random(1)
    model = sw.Model(constraints=by_hand(rng, 9)[2])
    job = split(as_board(model), symmetry=True)
    for piece in range(job.pieces):
        parts = sum(weight * sw.count(part, backend=PLAIN).count for weight, part in job.parts(piece))
        assert parts == sum(job.count(piece, sw.Run()))


@pytest.mark.parametrize(
    ("options", "method"), [({"symmetry": False}, "bitboard"), ({"bitboard": False, "frontier": False}, "search")]
)
def test_fast_paths_can_be_switched_off(options, method):
    result = sw.count(sw.Queens(n=12), backend=sw.backend("backtracker", **options))
    assert (result.count, result.stats.method) == (14200, method)


@pytest.mark.parametrize("seed", range(12))
def test_plain_python_counts_as_the_kernel_does(seed, monkeypatch):
    rng, n = random.Random(seed), 7 + seed // 2
    blocked = {(rng.randrange(n), rng.randrange(n)) for _ in range(3 * n if seed % 2 or n > 9 else 0)}
    board = sw.Queens(board=["".join(".#"[(r, c) in blocked] for c in range(n)) for r in range(n)])
    compiled = sw.count(board)

    def refuse(*_):
        raise NoJit("switched off")

    monkeypatch.setattr("seatwise.solvers.counting.bitboard.kernel.search", lambda wide: refuse)
    interpreted = sw.count(board, backend="backtracker")
    assert (interpreted.count, interpreted.stats.method) == (compiled.count, compiled.stats.method)
    assert compiled.stats.method.startswith("bitboard")
