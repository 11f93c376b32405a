"""Cross-checking: honest backends agree, and every planted fault is caught and shown."""

import itertools
import math
import sys
import threading

import pytest
from fake_clocks import fake_clock
from oracles import random_model, random_seating

import seatwise as sw
from seatwise import cp
from seatwise.solvers.backends import PANEL
from seatwise.solvers.cross_check import answers
from seatwise.solvers.runtime.answers import Unsupported

HONEST = sw.backend("python-constraint")
QUEENS = sw.Queens(n=6)
RING = sw.Seating(
    layout={"ring": 5}, guests=list("abcde"), rules=[sw.Affinity(pairs=[("a", "c", 5), ("b", "e", 3), ("a", "d", 4)])]
)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Each solution takes a millisecond, and a batch of them at most a tenth of a second."""
    is_hopeless = answers.Examiner._is_hopeless

    def charged(examiner, answer, run):
        fake.advance(min(answer.count - getattr(answer, "charged", 0), 100) / 1000)
        answer.charged = answer.count
        return is_hopeless(examiner, answer, run)

    monkeypatch.setattr(answers.Examiner, "_is_hopeless", charged)
    with fake_clock() as fake:
        yield fake


class Planted(sw.Backend):
    """An honest backend, with what some of its methods give passed through a fault."""

    name = "planted"

    def __init__(self, **faults):
        self.faults = faults

    def solutions(self, model, run):
        yield from self.faults.get("solutions", iter)(HONEST.solutions(model, run))

    def solve(self, model, run):
        yield from self.faults.get("solve", iter)(HONEST.solve(model, run))

    def count(self, model, run):
        yield from self.faults.get("count", iter)(HONEST.count(model, run))


def raising(error, after=0):
    def fault(found):
        yield from itertools.islice(found, after)
        raise error

    return fault


def everywhere(fault):
    return Planted(solutions=fault, solve=fault, count=fault)


def skip_first(found):
    return itertools.islice(found, 1, None)


def caught(problem, backend, others=(HONEST, "cpsat"), **options):
    report = sw.cross_check(problem, backends=[backend, *others], **options)
    assert report.status == "disagree"
    (difference,) = report.differences
    assert difference.message in str(report)
    return difference


def test_eight_queens_are_compared_whole():
    report = sw.cross_check(sw.Queens(n=8), time_limit=math.inf)
    assert (report.status, report.complete, report.differences) == ("agree", True, ())
    assert [(c.question, list(c.answers.values())) for c in report.comparisons] == [
        ("status", ["solved"] * len(PANEL)),
        ("count", [92] * len(PANEL)),
        ("solutions", [92] * len(PANEL)),
    ]


def test_without_its_extra_sat_is_left_out_or_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pysat", None)
    assert list(sw.cross_check(QUEENS).comparisons[0].answers) == ["backtracker", "cpsat", "python-constraint"]
    with pytest.raises(sw.InputError, match=r"seatwise\[proofs\]"):
        sw.solve(QUEENS, backend="sat")


def test_the_ferry_is_compared_in_parts():
    report = sw.cross_check(sw.ferry())
    assert (report.status, report.complete) == ("agree", False)
    for question in ("solutions", "count"):
        parts = [c for c in report.comparisons if c.part and c.question == question]
        assert any(len(c.answers) == len(PANEL) for c in parts)


@pytest.mark.parametrize("maker", [random_seating, random_model])
def test_honest_backends_agree_on_random_problems(maker):
    for seed in range(20):
        report = sw.cross_check(maker(seed, scored=seed % 2 == 1), time_limit=math.inf, workers=1)
        assert (report.status, report.complete) == ("agree", True), seed


def test_a_lost_solution():
    difference = caught(QUEENS, Planted(solutions=skip_first))
    assert difference.backends == ("planted",)
    assert difference.witness == next(sw.solutions(QUEENS, backend=HONEST))


def test_a_repeated_solution():
    difference = caught(RING, Planted(solutions=lambda found: [values for values in found for _ in "12"]))
    assert "twice" in difference.message
    assert sw.check(RING, difference.witness).ok


def test_a_repeat_in_place_of_a_lost_solution():
    def fault(found):
        first, *rest = found
        return [first, *rest[:-1], first]

    assert caught(QUEENS, Planted(solutions=fault)).backends == ("planted",)


@pytest.mark.parametrize("method", ["solutions", "solve"])
@pytest.mark.parametrize("values", [[0, 1, 2, 3, 4, 5], [9] * 6, [1]])
def test_an_invalid_solution(method, values):
    difference = caught(QUEENS, Planted(**{method: lambda found: [values, *found]}))
    assert difference.backends == ("planted",)
    assert difference.witness is not None


@pytest.mark.parametrize("method", ["solve", "count", "solutions"])
def test_a_false_impossible(method):
    difference = caught(QUEENS, Planted(**{method: lambda _: []}))
    assert difference.backends == ("planted",)
    assert sw.check(QUEENS, difference.witness).ok


@pytest.mark.parametrize("problem", [QUEENS, RING])
@pytest.mark.parametrize("fault", [skip_first, lambda found: [1, *found]])
def test_a_wrong_count(problem, fault):
    assert caught(problem, Planted(count=fault)).backends == ("planted",)


def test_a_count_of_solutions_that_do_not_exist():
    assert caught(sw.Queens(n=3), Planted(count=lambda _: [1])).backends == ("planted",)


@pytest.mark.parametrize("sense", ["maximize", "minimize"])
def test_a_false_optimum(sense):
    x, y = cp.variables("x y", range(4))
    model = sw.Model(constraints=[x != y], **{sense: 2 * x + y})
    difference = caught(model, Planted(solve=lambda _: [[1, 2]]))
    assert "said that 4 is optimal" in difference.message
    assert difference.witness == ({"x": 3, "y": 2} if sense == "maximize" else {"x": 0, "y": 1})


def test_a_false_bound():
    class Pessimist(Planted):
        def solve(self, model, run):
            run.bound = 2
            raise sw.OutOfTime

    assert "nothing beats 2" in caught(RING, Pessimist()).message


@pytest.mark.parametrize("method", ["solutions", "count"])
def test_a_fault_in_a_problem_too_large_to_list(method):
    difference = caught(sw.ferry(), Planted(**{method: skip_first}), others=[HONEST], time_limit=3)
    assert "fixed" in difference.message
    assert sw.check(sw.ferry(), difference.witness).ok or method == "count"


def test_an_unfinished_search_can_still_refute():
    slow = Planted(solve=raising(sw.OutOfTime), solutions=raising(sw.OutOfTime, after=1), count=raising(sw.OutOfTime))
    report = sw.cross_check(QUEENS, backends=[Planted(solutions=skip_first), slow], time_limit=1)
    assert (report.status, report.backends) == ("disagree", ("planted", "planted #2"))


@pytest.mark.parametrize("reason", [sw.OutOfTime(), Unsupported("cannot")])
def test_giving_up_is_neither_agreement_nor_disagreement(reason):
    quitter = everywhere(raising(reason))
    assert sw.cross_check(QUEENS, backends=[HONEST, quitter], time_limit=0.5).status == "inconclusive"
    report = sw.cross_check(QUEENS, backends=[HONEST, quitter, "cpsat"])
    assert (report.status, report.complete) == ("agree", False)
    assert all(comparison.unfinished == ("planted",) for comparison in report.comparisons[:3])


def test_one_opinion_or_no_time_is_inconclusive():
    assert sw.cross_check(QUEENS, backends=["cpsat", "cpsat"]).status == "inconclusive"
    report = sw.cross_check(QUEENS, time_limit=0)
    assert (report.status, report.complete) == ("inconclusive", False)


def test_a_crash_is_reported_and_is_not_agreement():
    report = sw.cross_check(QUEENS, backends=[Planted(count=raising(KeyError("lost"))), HONEST, "cpsat"])
    assert (report.status, report.errors) == ("inconclusive", {"planted": "KeyError: 'lost'"})
    assert "planted crashed" in str(report)


def test_a_backend_that_ignores_the_clock_is_left_behind(clock):
    release = threading.Event()
    stuck = everywhere(lambda found: clock.advance(0.5 + answers.GRACE) and release.wait() and found)
    report = sw.cross_check(QUEENS, backends=[stuck, HONEST, "cpsat"], time_limit=3)
    release.set()
    assert (report.status, report.complete) == ("agree", False)


@pytest.mark.parametrize("backends", [[], "cpsat", ["cpsat", "cp-sat"], [42, "cpsat"]])
def test_bad_backends(backends):
    with pytest.raises(sw.InputError):
        sw.cross_check(QUEENS, backends=backends)


def test_parts_are_compared_even_if_nobody_lists_a_solution_of_the_whole():
    class OnlyParts(Planted):
        def solutions(self, model, run):
            if all(len(x.domain) > 1 for x in model.variables):
                raise sw.OutOfTime
            return super().solutions(model, run)

    report = sw.cross_check(QUEENS, backends=[OnlyParts(), OnlyParts()])
    assert report.status == "agree"
    assert any(c.part and c.question == "solutions" and len(c.answers) == 2 for c in report.comparisons)


def test_with_no_time_limit_at_all_a_list_that_is_too_long_is_compared_in_parts(monkeypatch):
    monkeypatch.setattr(answers, "MOST_LISTED", 20)
    report = sw.cross_check(sw.Queens(n=7), backends=["textbook", HONEST], time_limit=math.inf)
    assert any(c.part and len(c.answers) == 2 for c in report.comparisons)


def test_ctrl_c_does_not_lose_a_wrong_answer():
    def interrupt(found):
        raise KeyboardInterrupt

    backends = [Planted(count=lambda found: iter([0])), "textbook", Planted(count=interrupt)]
    report = sw.cross_check(QUEENS, backends=backends, time_limit=60)
    assert (report.status, report.differences[0].backends) == ("disagree", ("planted",))


def test_a_refused_solution_is_not_shown_as_a_timeout():
    report = sw.cross_check(QUEENS, backends=[Planted(solve=lambda found: iter([range(6)])), HONEST, "textbook"])
    assert report.status == "disagree"
    assert str(report.comparisons[0]).endswith("; planted answered wrongly")
