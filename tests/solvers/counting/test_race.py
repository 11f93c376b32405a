"""Few solutions among vastly many assignments: no way of counting may do much more work than listing does."""

import pytest
import tight_models as tight
from frontiers import RUN, methods
from oracles import key

import seatwise as sw
from seatwise import cp
from seatwise.solvers.counting import frontier, race
from seatwise.solvers.counting.frontier import half, sweep
from seatwise.solvers.counting.job import WholeJob

TIGHT = {
    "stable marriage": lambda: tight.stable_marriage(20),
    "stable marriage both ways": lambda: tight.stable_marriage_both_ways(14),
    "planted permutation": lambda: tight.planted_tables(22, 22, 0.5, 0.5, distinct=True),
    "ring": lambda: tight.ring_with_few_ways(22),
    "ascending": lambda: tight.ascending(22),
    "Latin square": lambda: tight.latin_square(8, 34),
}


@pytest.fixture
def few_states(monkeypatch):
    """Fails as soon as the kernels have been given two million states, where a hopeless count makes billions."""
    made = []

    def counting(kernel):
        def counted(states, *others):
            made.append(len(states))
            assert sum(made) < 2_000_000
            return kernel(states, *others)

        return counted

    monkeypatch.setattr(sweep, "merge", counting(sweep.merge))
    monkeypatch.setattr(half, "extend", counting(half.extend))


@pytest.mark.parametrize("name", TIGHT)
def test_a_tight_model_is_counted_and_sampled_with_little_work(name, few_states, tmp_path):
    model = TIGHT[name]()
    listed = set(map(key, sw.solutions(model)))
    for options in {}, {"checkpoint": tmp_path / "count"}:
        result = sw.count(model, workers=1, **options)
        assert (result.count, result.exact) == (len(listed), True)
    drawn = sw.sample(model, 5, seed=1, time_limit=float("inf"))
    assert drawn.uniform
    assert listed >= set(map(key, drawn.solutions)) != set()


def test_search_overtakes_a_sweep_that_was_wrongly_chosen(monkeypatch, few_states, tmp_path):
    monkeypatch.setattr(frontier, "_if_it_pays", lambda job, _: job)
    monkeypatch.setattr(race.Race, "foresee", lambda *_: None)
    monkeypatch.setattr(frontier, "MOST_VARIABLES", 0)
    monkeypatch.setattr(frontier, "MOST_SPLIT_VALUES", 0)
    model = tight.stable_marriage(24)
    assert isinstance(frontier.match(model, RUN), sweep.Sweeps)
    listed = set(map(key, sw.solutions(model)))
    for options in {}, {"checkpoint": tmp_path / "count"}:
        result = sw.count(model, **options)
        assert (result.count, result.exact) == (len(listed), True)
    assert set(map(key, sw.sample(model, 200, seed=0, time_limit=float("inf")).solutions)) == listed


@pytest.mark.parametrize("head_start", [0, 1e4, 1e5, 1e6, 1e12])
def test_the_count_is_the_same_whenever_search_wins(head_start, monkeypatch):
    monkeypatch.setattr(race, "HEAD_START", head_start)
    monkeypatch.setattr(race, "SLICE_COST", 1)
    monkeypatch.setattr(race, "SOLUTION_COST", 1e-9)
    model = tight.ring_with_few_ways(12)
    expected = len(list(sw.solutions(model)))
    for name, job in methods(model):
        parts = list(race.RacedJob(WholeJob(job), model).count(0, sw.Run()))
        assert (sum(parts), min(parts) >= 0) == (expected, True), name


def test_search_rests_where_solutions_abound(monkeypatch):
    turns, slices = [], race._slices
    monkeypatch.setattr(race, "_slices", lambda *given: (turns.append(n) or n for n in slices(*given)))
    x = cp.array("x", (7, 12), range(3))
    result = sw.count(sw.Model(constraints=[x[1:] != x[:-1], x[:, 1:] != x[:, :-1]]))
    assert result.stats.method == "frontier sweep"
    assert len(turns) <= 2


@pytest.mark.parametrize("head_start", [0, 3e7, 1e12])
def test_search_goes_on_from_its_turns_when_no_frontier_method_pays(head_start, monkeypatch):
    monkeypatch.setattr(race, "HEAD_START", head_start)
    monkeypatch.setattr("seatwise.solvers.search.engine.SLICE", 2000)
    monkeypatch.setattr(frontier, "_if_it_pays", lambda _, trials: trials.spend(1e8))
    model = sw.Model(constraints=[cp.array("x", 7, range(5)).sum() == 9])
    alone = sw.count(model, backend=sw.backend("backtracker", frontier=False), workers=1)
    result = sw.count(model, backend="backtracker", workers=1)
    assert (result.count, result.stats.method, result.stats.nodes) == (alone.count, "search", alone.stats.nodes)
