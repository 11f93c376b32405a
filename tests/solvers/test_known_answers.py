"""Problems whose answers were published or found by other means."""

import pytest
from oracles import known_cases

import seatwise as sw
from seatwise.solvers.backends import PANEL

A000170 = [1, 0, 0, 2, 10, 4, 40, 92, 352]
SMALL = ["ferry-solve.jsonl", "queens.jsonl", "seating.jsonl"]
# Of each family, cases that the slowest backend of the panel finishes in a moment.
QUICK = {
    *(f"level3-{number}" for number in range(0, 150, 25)),
    *(f"level4-{number}" for number in (3, 18, 38, 53, 73, 98, 123, 143)),
    *(f"regions-community-{number}" for number in (1, 21, 36, 56, 61, 66, 91, 111)),
    *("A000170-6", "A002562-2", "A002562-7", "A051906-4", "A051223-6", "A051223-11", "A002464-3"),
    *("excluded-diagonals-10-1", "excluded-diagonals-14-6", "star-battle-krazydad-tutorial"),
    *("A059375-2", "A201513-2", "A201540-2", "A002465-2", "as-seating-A000170-4", "hobby-ring", "photo"),
}
CREWS = "generated-crew", "generated-strangers"  # too slow for python-constraint to refute


def is_quick(name):
    return name in QUICK or (name.startswith("generated") and not name.startswith(CREWS))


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


@pytest.mark.parametrize("backend", ["auto", *PANEL])
def test_published_counts_of_queens(backend):
    assert [sw.count(sw.Queens(n=n), backend=backend).count for n in range(1, 10)] == A000170


@pytest.mark.parametrize(
    "case", [case for name in [*SMALL, "ferry-hard.jsonl", "queens-hard.jsonl"] for case in known_cases(name)]
)
def test_auto_gives_every_known_answer(case):
    assert answer(case, time_limit=120) == case["expect"]


@pytest.mark.parametrize("backend", PANEL)
@pytest.mark.parametrize("case", [case for name in SMALL for case in known_cases(name) if is_quick(case.id)])
def test_the_panel_gives_the_known_answer(case, backend):
    assert answer(case, backend=backend) == case["expect"]
