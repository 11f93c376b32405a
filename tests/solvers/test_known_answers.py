"""Problems whose answers were published or found by other means."""

import pytest
from oracles import known_cases

import seatwise as sw

A000170 = [1, 0, 0, 2, 10, 4, 40, 92, 352]
SMALL = ["ferry-solve.jsonl", "queens.jsonl", "seating.jsonl"]


def answer(case, **options):
    """None if the time ran out."""
    problem = sw.parse(case["model"])
    if case["ask"].startswith("count"):
        counted = sw.count(problem, up_to_symmetry=case["ask"] != "count", **options)
        assert counted.count <= case["expect"]
        return counted.count if counted.exact else None
    result = sw.solve(problem, **options)
    if case["ask"] == "optimum":
        assert result.score is None or result.score <= case["expect"]
        return result.score if result.status == "optimal" else None
    return None if result.status == "unknown" else result.status


@pytest.mark.parametrize("backend", ["auto", "backtracker", "cpsat", "python-constraint"])
def test_published_counts_of_queens(backend):
    assert [sw.count(sw.Queens(n=n), backend=backend).count for n in range(1, 10)] == A000170


@pytest.mark.parametrize(
    "case", [case for name in [*SMALL, "ferry-hard.jsonl", "queens-hard.jsonl"] for case in known_cases(name)]
)
def test_auto_gives_every_known_answer(case):
    assert answer(case, time_limit=120) == case["expect"]


@pytest.mark.parametrize("backend", ["cpsat", "python-constraint"])
@pytest.mark.parametrize("case", [case for name in SMALL for case in known_cases(name)[::5]])
def test_the_other_backends_give_the_known_answer_or_none(case, backend):
    assert answer(case, backend=backend, time_limit=0.25) in (case["expect"], None)
