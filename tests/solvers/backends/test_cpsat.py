"""Each of cpsat's special encodings, against brute force or plain search."""

import itertools
import random
import subprocess
import sys

import pytest
from oracles import brute_force, key, known_cases, random_model

import seatwise as sw
from seatwise import cp
from seatwise.models.core import Relation
from seatwise.solvers.backends.cpsat import connected, formula, stages, variables
from seatwise.solvers.lowering import lower
from seatwise.solvers.runtime.answers import Unsupported
from seatwise.solvers.transform import direct


def assert_lists_as_brute_force(problem, seed):
    assert sorted(map(key, sw.solutions(problem, backend="cpsat"))) == sorted(brute_force(problem)), seed


def assert_finds_the_optimum(problem, seed):
    scores = [verdict.score for verdict in brute_force(problem).values()]
    best = (min if getattr(problem, "minimize", None) else max)(scores, default=None)
    result = sw.solve(problem, backend="cpsat", workers=1)
    assert (result.status, result.score) == ("optimal" if scores else "impossible", best), seed


def finish(model, time_limit=60):
    """The backend's own solutions, which no reasoning above it has had a hand in."""
    return list(sw.backend("cpsat").solve(model, sw.Run(time_limit, 1)))


def with_affinities(rng, layout, heads, *rules):
    guests = [{"name": f"G{i}", "copies": copies} for i, copies in enumerate(heads)]
    pairs = itertools.combinations_with_replacement([guest["name"] for guest in guests], 2)
    affinity = sw.Affinity(pairs=[(*pair, rng.randint(-5, 9)) for pair in pairs if rng.random() < 0.8])
    return sw.Seating(layout=layout, guests=guests, rules=[affinity, *rules])


def test_the_encodings_for_wide_domains(monkeypatch):
    monkeypatch.setattr(variables, "WIDE", 2)
    for seed in range(120):
        assert_lists_as_brute_force(random_model(seed), seed)
        assert_finds_the_optimum(random_model(seed, scored=True), seed)


@pytest.mark.parametrize("shapes", [0, 64])
def test_connected_on_any_graph(shapes, monkeypatch):
    monkeypatch.setattr(connected, "SHAPES_PER_VERTEX", shapes)
    for seed in range(36):
        rng = random.Random(seed)
        scope = cp.variables([f"x{i}" for i in range(7)], range(2))
        two_rings = [(0, 1), (1, 2), (2, 0), (3, 4), (4, 5), (5, 6), (6, 3)]
        edges = [pair for pair in itertools.combinations(range(7), 2) if rng.random() < seed % 5 / 8]
        total = cp.count([], [], total=cp.variable("blocks", range(5))).total if seed % 3 == 0 else None
        block = cp.Connected(
            variables=cp.count(scope, []).variables,
            edges=edges or two_rings,
            values=[1],
            max=rng.randint(3, 7),
            total=total,
        )
        size = rng.randint(0, 6)
        sized = [cp.count(scope, 1, min=size, max=size)] if seed % 2 else []
        assert_lists_as_brute_force(sw.Model(constraints=[block, *sized]), seed)


def test_rings_and_benches_as_circuits():
    apart, pin = sw.Apart(who=["G0", "G1"]), sw.Place(who="G0", not_at=["1", "2"])
    for seed in range(60):
        rng = random.Random(seed)
        bench = {"seats": list("12345"), "edges": list(itertools.pairwise("12345"))}
        heads = rng.choice([[1] * 5, [1] * 4, [2, 1, 1], [2, 2, 1], [1, 1, 1]])
        rules = rng.choice([[], [apart], [pin], [apart, pin], [sw.Allowed(pairs=[("G0", "G1"), ("G1", "G2")])]])
        problem = with_affinities(rng, rng.choice([{"ring": 5}, bench]), heads, *rules)
        assert_finds_the_optimum(problem, seed)
    assert sw.solve(with_affinities(rng, {"ring": 25}, [1] * 25), backend="cpsat").stats.method == "circuit"


@pytest.mark.parametrize(
    "layout", [{"grid": [2, 3]}, {"tables": [{"seats": 3, "count": 2}]}, {"grid": [2, 3], "stagger": True}]
)
def test_scores_on_other_layouts(layout):
    for seed in range(5):
        rng = random.Random(seed)
        heads = rng.choice([[1] * 6, [1] * 4, [2, 1, 1, 1]])
        assert_finds_the_optimum(with_affinities(rng, layout, heads), seed)


@pytest.mark.parametrize("workers", [1, 2, 3])
def test_the_last_stages_finish_what_the_first_ones_leave(workers, monkeypatch):
    def cut_short(turns):
        def shortened(*arguments):
            rest = turns(*arguments)
            return itertools.chain([next(rest) | {"max_number_of_conflicts": 1}], rest)

        return shortened

    monkeypatch.setattr(stages, "LARGEST_RELAXATION", 0)
    monkeypatch.setattr(stages, "deciding", cut_short(stages.deciding))
    monkeypatch.setattr(stages, "optimising", cut_short(stages.optimising))
    s, e, n, d, m, o, r, y = letters = cp.variables("s e n d m o r y", range(10))
    addition = 1000 * s + 91 * e - 90 * n + d - 9000 * m - 900 * o + 10 * r - y == 0
    money = sw.Model(constraints=[cp.all_different(letters), addition, m >= 1, y != 2])
    scored = with_affinities(random.Random(0), {"grid": [2, 3]}, [1] * 6)
    best = max(verdict.score for verdict in brute_force(scored).values())
    for problem, answer in [
        (sw.Queens(n=8, attacks=["wrapped"]), ("impossible", None)),
        (sw.Queens(n=11, attacks=["wrapped"]), ("solved", None)),
        (money, ("impossible", None)),
        (scored, ("optimal", best)),
    ]:
        result = sw.solve(lower(problem, "solve").model, backend="cpsat", workers=workers)
        assert (result.status, result.score) == answer


def test_solutions_get_ever_better_and_the_bound_holds():
    model = lower(with_affinities(random.Random(1), {"grid": [3, 3]}, [1] * 9), "solve").model
    run, gains, bounds = sw.Run(workers=1), [], []
    for values in sw.backend("cpsat").solve(model, run):
        gains.append(model.gain.value(model.named(values)))
        bounds += [] if run.bound is None else [run.bound]
    assert gains == sorted(set(gains))
    assert min(bounds) >= gains[-1] == run.bound


def test_what_is_impossible_by_counting_is_proved():
    pigeons = cp.variables([f"p{i}" for i in range(30)], range(29))
    roomy = cp.variable("roomy", range(100))
    assert finish(sw.Model(constraints=[cp.all_different(pigeons)])) == []
    assert finish(sw.Model(constraints=[cp.all_different([*pigeons, roomy])])) == []


@pytest.mark.parametrize("shape", ["round", "open"])
def test_parties_fill_a_hall(shape):
    sizes = [6, 4, 5, 5, 3, 3, 4, 2, 2, 6, 7, 3] * 2
    guests = [{"name": f"G{p}.{i}", "party": p} for p, size in enumerate(sizes) for i in range(size)]
    layout = {"tables": [{"seats": 10, "shape": shape, "count": 10}]}
    problem = sw.Seating(layout=layout, guests=guests, rules=[sw.Together(by="party")])
    assert sw.solve(problem, backend="cpsat", time_limit=60).status == "solved"


@pytest.mark.parametrize("case", known_cases("seating.jsonl", "optimum"))
def test_known_optima(case):
    result = sw.solve(sw.parse(case["model"]), backend="cpsat", workers=1)
    assert (result.status, result.score) == ("optimal", case["expect"])


def test_a_refused_model_is_an_error_and_not_an_answer():
    huge = cp.variables([f"x{i}" for i in range(10_000)], [0, 1, 10**15])
    with pytest.raises(sw.BackendError, match="refused the model"):
        finish(sw.Model(variables=huge))


def test_sums_that_presolve_gets_wrong_are_solved_without_it():
    x, y = cp.variable("x", [-2, 2]), cp.variable("y", [1, 3])
    costs = {(1, -2): -871156310665, (1, 2): 10**12, (3, -2): -(10**12), (3, 2): -313905823454}
    steep = 804980227452 * y - 744192689456 * x >= 999999999998
    model = sw.Model(constraints=[steep], maximize=cp.cost([y, x], costs) - 3 * x)
    assert_finds_the_optimum(model, 0)
    for seed in range(30):
        rng = random.Random(seed)
        items = [cp.variable(name, rng.sample(range(-3, 4), 3)) for name in "abc"]
        gain, *sums = (sum(rng.randint(-(10**12), 10**12) * x for x in rng.sample(items, 2)) for _ in range(3))
        assert_finds_the_optimum(sw.Model(constraints=[total >= 10**11 for total in sums], maximize=gain), seed)


def test_the_largest_points_give_true_optima():
    for seed in range(40):
        rng = random.Random(seed)
        pairs = [
            (a, b, rng.choice([-1, 1]) * rng.choice([2, 10**9, rng.randrange(10**9)]))
            for a, b in itertools.combinations_with_replacement("abc", 2)
        ]
        guests = [{"name": name, "copies": 2} for name in "abc"]
        problem = sw.Seating(layout={"grid": [1, 5]}, guests=guests, rules=[sw.Affinity(pairs=pairs)])
        found, known = (sw.solve(problem, backend=name, partial=True) for name in ("cpsat", "textbook"))
        assert (found.status, found.score) == ("optimal", known.score), seed


def test_a_model_that_would_exhaust_memory_is_refused(monkeypatch):
    monkeypatch.setattr(formula, "MOST_BYTES", 10**6)
    with pytest.raises(Unsupported, match="use another backend"):
        finish(lower(sw.Queens(n=100)).model)


def test_the_process_survives_a_signal_after_a_solve_and_exits_with_a_listing_open():
    script = """
import signal, seatwise as sw
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
listing = sw.solutions(sw.ferry(), backend="cpsat")
next(listing)
sw.solve(sw.Queens(n=8), backend="cpsat")
try:
    signal.raise_signal(signal.SIGINT)
except KeyboardInterrupt:
    print("alive")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout, done.stderr) == (0, "alive\n", "")


def test_a_wished_for_couple_of_twins_keeps_its_points():
    problem = sw.Seating(layout={"grid": [1, 5]}, guests=list("abc"), rules=[sw.Together(who=["a", "b"], weight=2)])
    model = lower(problem, "solve").model
    assert model.gain.value(model.named(finish(model)[-1])) == 0


def test_interchangeable_tables_are_not_searched_twice():
    guests = list("abcdef")
    unequal = sw.Affinity(pairs=[(a, b, ord(a) * ord(b)) for a, b in itertools.combinations(guests, 2)])
    layout = {"tables": [{"seats": 3, "shape": "open", "count": 4}]}
    model = lower(sw.Seating(layout=layout, guests=guests, rules=[unequal]), "solve").model
    # The partitions of six guests into at most four groups of at most three: 3+3, 3+2+1, 2+2+2, and so on.
    assert sw.count(model, backend="cpsat").count == 10 + 60 + 15 + 20 + 45


def test_sparse_domains_keep_each_solution_once(monkeypatch):
    monkeypatch.setattr(direct, "ROOMY", 2)
    monkeypatch.setattr(direct, "SLACK", 1)
    for seed in range(30):
        rng = random.Random(seed)
        x = [cp.variable(name, rng.sample(range(8), rng.randint(3, 6))) for name in "abc"]
        total = cp.variable("total", range(3))
        counted = cp.count([*x, x[0]], rng.randrange(8), total=total)
        model = sw.Model(constraints=[cp.all_different(x[:2]), counted], maximize=total * 5 - x[0] + x[2])
        assert_lists_as_brute_force(model, seed)
        assert_finds_the_optimum(model, seed)


def test_cliques_in_place_of_tables_give_true_optima():
    for seed in range(60):
        rng = random.Random(seed)
        x = [cp.variable(name, rng.sample(range(5), 3)) for name in "abcde"]
        kind = [rng.randrange(3) for _ in range(5)]
        rows = [(a, b) for a, b in itertools.product(range(5), repeat=2) if kind[a] != kind[b] or not kind[a]]
        relation = Relation(rng.sample(rows, len(rows) - seed % 2))  # with one row less, the tables still count
        tables = [cp.table(rng.choices(x, k=2), relation) for _ in range(7)]
        assert_finds_the_optimum(sw.Model(constraints=tables, maximize=sum(rng.randint(-3, 3) * y for y in x)), seed)


@pytest.mark.parametrize(("extremum", "meaning"), [(cp.max, max), (cp.min, min)])
@pytest.mark.parametrize("results", [[0], [1], [0, 1], [0, 1, 2]])
@pytest.mark.parametrize("last", [[0], [1], [0, 1]])
def test_the_least_and_the_greatest_of_booleans(extremum, meaning, results, last):
    domains = [[0, 1], [0, 1], last, results]
    *items, result = variables = [cp.variable(f"v{i}", domain) for i, domain in enumerate(domains)]
    model = sw.Model(variables=variables, constraints=[extremum(items) == result])
    found = sorted(tuple(solution.values()) for solution in sw.solutions(model, backend="cpsat"))
    assert found == [row for row in itertools.product(*domains) if meaning(row[:-1]) == row[-1]]
