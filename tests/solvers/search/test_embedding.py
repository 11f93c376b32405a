"""The quick try at small embeddings, against brute force and the general search."""

import itertools
import random

import pytest

import seatwise as sw
from seatwise import cp
from seatwise.models.core import SymmetricRelation
from seatwise.solvers.lowering import lower
from seatwise.solvers.search import embedding

GENERAL = sw.backend("backtracker", bitboard=False)


def random_embedding(rng, n):
    """A value may be its own partner."""
    xs, masks, density = cp.variables([f"x{i}" for i in range(n)], range(n)), [0] * n, rng.uniform(0.3, 0.8)
    for a, b in itertools.combinations_with_replacement(range(n), 2):
        if rng.random() < density:
            masks[a] |= 1 << b
            masks[b] |= 1 << a
    relation = SymmetricRelation(masks)
    tables = [cp.table(rng.sample(xs, 2), relation) for _ in range(rng.randint(1, 2 * n))]
    return sw.Model(constraints=[cp.all_different(xs), *tables])


def test_it_finds_a_solution_exactly_when_brute_force_does():
    outcomes = set()
    for seed in range(200):
        rng = random.Random(seed)
        model = random_embedding(rng, n := rng.randint(2, 6))
        tables = [(table.relation, *model.positions(table.scope)) for table in model.constraints[1:]]
        expected = [p for p in itertools.permutations(range(n)) if all((p[x], p[y]) in r for r, x, y in tables)]
        found = embedding.as_embedding(model).attempt(sw.Run(seed=seed))
        assert len(found) == bool(expected) and all(tuple(values) in expected for values in found), seed
        outcomes.add(len(found))
    assert outcomes == {0, 1}


@pytest.mark.parametrize("allowance", [embedding.ALLOWANCE, 500])
def test_tight_crews_agree_with_the_general_search_which_takes_over_if_need_be(monkeypatch, allowance):
    monkeypatch.setattr(embedding, "ALLOWANCE", allowance)
    outcomes = set()
    for seed in range(40):
        rng = random.Random(seed)
        guests = [{"name": i, **{trait: rng.randrange(7) for trait in "abcd"}} for i in range(16)]
        crew = sw.Seating(layout={"grid": [4, 4]}, guests=guests, rules=[sw.Share()])
        assert sw.solve(crew, backend="backtracker").status == sw.solve(crew, backend=GENERAL).status, seed
        found = embedding.as_embedding(lower(crew, "solve").model).attempt(sw.Run())
        outcomes.add(None if found is None else len(found))
    assert {1, None} <= outcomes if allowance == 500 else outcomes == {0, 1}


def test_the_largest_that_fits_a_word():
    model = random_embedding(random.Random(1), embedding.LARGEST)
    (values,) = embedding.as_embedding(model).attempt(sw.Run())
    assert sw.check(model, model.named(values))
    assert embedding.as_embedding(random_embedding(random.Random(1), embedding.LARGEST + 1)) is None


def test_any_other_model_is_left_to_the_general_search():
    model = random_embedding(random.Random(0), 4)
    (different, *tables), xs = model.constraints, cp.variables("x0 x1 x2 x3", range(4))
    others = [
        model.replace(maximize=xs[0]),
        model.restrict({"x1": [0, 1]}),
        model.replace(constraints=[different.replace(exempt=[0]), *tables]),
        model.replace(constraints=[different.replace(offsets=[0, 1, 0, 0]), *tables]),
        model.replace(constraints=[cp.all_different(xs[:3]), *tables]),
        model.replace(constraints=[different, *tables, xs[0] < xs[1]]),
        model.replace(constraints=[different, *tables, cp.table(xs[:2], [(0, 1)])]),
        model.replace(constraints=[different, *tables, cp.table([xs[0], xs[0]], tables[0].relation)]),
    ]
    assert embedding.as_embedding(model) and not any(map(embedding.as_embedding, others))


def test_a_seed_fixes_the_seating_and_seeds_differ():
    seatings = [sw.solve(sw.ferry(), backend="backtracker", seed=seed).solution for seed in (0, *range(5))]
    assert seatings[0] == seatings[1] and len(set(seatings)) == 5
