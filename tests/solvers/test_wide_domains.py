"""A range of any width, in every call. One that walked it would never end."""

import itertools

import pytest
from expressions import fits

import seatwise as sw
from seatwise import cp
from seatwise.pictures import svg

CENTS = 10**12
x, y = cp.variables("x y", range(CENTS))
SPLIT = sw.Model(
    constraints=[x + y == CENTS - 1, 3 * x >= 2 * CENTS, x <= 2 * CENTS // 3 + 3, cp.all_different([x, y])]
)
XS = [2 * CENTS // 3 + more for more in (1, 2, 3)]


@pytest.mark.parametrize("backend", ["auto", "backtracker", "cpsat", "sat"])
def test_solving_listing_and_counting(backend):
    assert sorted(s["x"] for s in sw.solutions(SPLIT, backend=backend)) == XS
    assert sw.count(SPLIT, backend=backend).count == 3
    best = sw.solve(SPLIT.replace(maximize=y - x // 7), backend=backend)
    assert (best.status, best.solution["x"]) == ("optimal", XS[0])


@pytest.mark.parametrize("backend", ["python-constraint", "textbook"])
def test_a_backend_that_goes_value_by_value_refuses(backend):
    with pytest.raises(sw.Unsupported, match=r"too many|too large|too wide"):
        sw.solve(SPLIT, backend=backend)


def test_checking_files_and_printing(tmp_path):
    assert not sw.check(SPLIT, {"x": 5, "y": CENTS}).ok
    for name in "wide.json", "wide.yaml":
        SPLIT.save(tmp_path / name)
        assert sw.load(tmp_path / name) == SPLIT and (tmp_path / name).stat().st_size < 2000
    assert len(str(SPLIT)) < 1000 and len(svg(SPLIT)) < 20_000 and str(XS[0])[:9] in svg(sw.solve(SPLIT))


def test_advice_and_sampling():
    assert sw.explain(SPLIT.replace(constraints=[*SPLIT.constraints, x < 5])).rules == (1, 4)
    assert sw.hint(SPLIT, {"x": XS[1]}).move == ("y", CENTS - 1 - XS[1])
    assert len(sw.repair(SPLIT, {"x": XS[2], "y": 0}).moves) == 1
    assert {s["x"] for s in sw.sample(SPLIT, 3, seed=1).solutions} <= set(XS)


def test_a_wide_helper_is_solved_for():
    third = cp.variable("third", range(CENTS), helper=True)
    model = sw.Model(constraints=[3 * third == x])
    assert sw.check(model, {"x": 3 * 10**11}).ok and not sw.check(model, {"x": 10**11}).ok


@pytest.mark.parametrize("backend", ["backtracker", "cpsat", "textbook"])
def test_a_task_that_is_not_present_takes_no_part(backend):
    starts, present, lengths = cp.array("s", 3, range(3)), cp.array("p", 3, [0, 1]), [2, 1, 3]
    for constraint, demands, capacity in (
        (cp.no_overlap(starts, lengths, present=present), [1, 1, 1], 1),
        (cp.cumulative(starts, lengths, [2, 1, 2], 3, present=present), [2, 1, 2], 3),
    ):
        rows = itertools.product(*[range(3)] * 3, *[range(2)] * 3)
        expected = [row for row in rows if fits(row[:3], lengths, map(int.__mul__, demands, row[3:]), capacity)]
        model = sw.Model(variables=[starts, present], constraints=[constraint])
        assert sorted(tuple(s.values()) for s in sw.solutions(model, backend=backend)) == expected
