"""Certificates.

From a parsed problem to a written file, and from the file to a verdict, on one thread, each run once. The hard cases
are the impossible ones among the hard crews and the blocked boards. Their yardstick is CaDiCaL 3.0 on a direct encoding
written by hand, which writes no proof. They are verified in a fresh process, whose peak memory is given. Scored
problems get 60 s each.
"""

import statistics
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import seatwise as sw
from benchmarks.cases import BLOCKED_BOARDS, HARD_CREWS, IMPOSSIBLE_CREWS, SMALL_SCORED, Case, origin
from benchmarks.harness import Figure, expect, in_a_fresh_process, peak_megabytes, timed
from benchmarks.yardsticks import direct_cadical, tuned_cpsat

SCREENING = 60.0  # seconds in which a generated case must be found impossible
PATIENCE = 60.0  # for an optimum
MEMORY = 1024  # MB


class Times(NamedTuple):
    certify: float
    verify: float
    cadical: float
    megabytes: float


def figures() -> Iterator[Figure | str]:
    yield origin(IMPOSSIBLE_CREWS, HARD_CREWS, BLOCKED_BOARDS, SMALL_SCORED)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "proof.zip")
        yield from game_crews(path)
        yield from witnesses(path)
        yield from hard_cases(path)
        yield optima(path)


def game_crews(path: Path) -> Iterator[Figure]:
    def ours(problem: sw.Problem) -> bool:
        return sw.certify(problem, path, workers=1).status == "impossible" and sw.verify(problem, path).ok

    rows = []
    for crew in (crews := IMPOSSIBLE_CREWS.load())[:1] + crews:  # the first warms up
        (seconds, ok), (tuned, status) = (timed(partial(work, crew.seating())) for work in (ours, tuned_cpsat.solve))
        expect((ok, status), (True, "impossible"), crew.id)
        rows.append((seconds, tuned))
    seconds, tuned = map(statistics.median, zip(*rows[1:], strict=True))
    work = f"certify and verify an impossible game crew, median of {len(crews)}"
    yield Figure(work, seconds, "tuned CP-SAT, with no proof", tuned, "at most 10 times as long", seconds <= 10 * tuned)


def witnesses(path: Path) -> Iterator[Figure]:
    guests = [f"G{number}" for number in range(41)]
    confined = {"layout": {"grid": [8, 10]}, "rules": [sw.Place(who=guests, at={"row": list("ABCD")})]}
    party = {"layout": {"tables": [{"seats": 10, "count": 8}]}, "rules": [sw.Together(who=guests[:11], via="table")]}
    for name, fields in ("41 guests confined to 40 seats", confined), ("a party too large for any table", party):
        ours, found = timed(lambda f=fields: sw.certify(sw.Seating(guests=guests, **f), path), 3)
        theirs, explained = timed(lambda f=fields: sw.explain(sw.Seating(guests=guests, **f)), 3)
        expect((found.status, explained.status), ("impossible", "impossible"), name)
        yield Figure(f"certify {name}", ours, "`explain`", theirs, "at most 0.1 s longer", ours <= theirs + 0.1)


def hard_cases(path: Path) -> Iterator[Figure]:
    rows = [_times(case, path) for case in HARD_CREWS.load() + BLOCKED_BOARDS.load() if _is_impossible(case)]
    total, yardstick = Times(*map(sum, zip(*rows, strict=True))), "CaDiCaL, with no proof"
    yield Figure(f"certify {len(rows)} hard cases", total.certify, yardstick, total.cadical)
    worst = max(rows, key=lambda row: row.certify / (2 * row.cadical + 1))
    target, met = "at most twice as long, plus 1 s", worst.certify <= 2 * worst.cadical + 1
    yield Figure("certify the hard case where we trail most", worst.certify, yardstick, worst.cadical, target, met)
    yield Figure(f"verify {len(rows)} hard cases", total.verify, "certifying them", total.certify)
    worst = max(rows, key=lambda row: row.verify / row.certify)
    target, met = "at most twice as long", worst.verify <= 2 * worst.certify
    yield Figure(
        "verify the hard case that is slowest for its proof", worst.verify, "certifying it", worst.certify, target, met
    )
    peak = max(row.megabytes for row in rows)
    yield Figure("the most memory to verify a hard case", peak, "1 GB", MEMORY, "less", peak < MEMORY, "MB")


def optima(path: Path) -> str:
    proved: dict[bool, list[str]] = {True: [], False: []}
    for case in SMALL_SCORED.load():
        found = sw.certify(case.seating(), path, time_limit=PATIENCE, workers=1)
        expect(sw.verify(case.seating(), path).claim, found.status, case.id)
        if found.status == "optimal":
            case.confirm(found.score)
        proved[found.status == "optimal"].append(f"`{case.id}` ({found.seconds:.1f} s)")
    return f"Certified as optimal: {', '.join(proved[True]) or 'none'}. Not: {', '.join(proved[False]) or 'none'}."


def _is_impossible(case: Case) -> bool:
    return bool((case.answer or sw.solve(sw.parse(case.model), time_limit=SCREENING).status) == "impossible")


def _times(case: Case, path: Path) -> Times:
    certify, found = timed(partial(sw.certify, sw.parse(case.model), path, workers=1))
    cadical, status = timed(partial(direct_cadical.solve, sw.parse(case.model)))
    expect((found.status, status), ("impossible", "impossible"), case.id)
    verify, megabytes = in_a_fresh_process(_verify, case, path)
    return Times(certify, verify, cadical, megabytes)


def _verify(case: Case, path: Path) -> tuple[float, float]:
    small = path.with_name("small.zip")
    sw.certify(sw.Queens(n=3), small)
    sw.verify(sw.Queens(n=3), small)  # loads the checker
    seconds, verdict = timed(partial(sw.verify, sw.parse(case.model), path))
    expect(verdict.ok, True, case.id)
    return seconds, peak_megabytes()
