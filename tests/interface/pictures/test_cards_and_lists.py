"""What a card says of a guest, what becomes of a long list, and drawing one room again and again."""

import random

import pytest
from oracles import random_seating

import seatwise as sw
from seatwise.pictures.chart import Chart, draw_chart
from seatwise.pictures.scene import Scene


@pytest.mark.parametrize(
    ("traits", "caption"),
    [
        ({"vegan": "yes"}, "vegan: yes"),
        ({"age": 7}, "age: 7"),
        ({"family": "Ito", "child": "No"}, "Ito · child: No"),
        ({"needs a wheelchair space": "yes"}, "needs a whee…: yes"),
    ],
)
def test_a_value_that_means_nothing_alone_has_its_traits_name(traits, caption):
    rules = [sw.Together(by=trait) for trait in traits]
    problem = sw.Seating(layout={"grid": [1, 2]}, guests=[{"name": "Ann", **traits}], rules=rules)
    assert f">{caption}<" in Chart(problem).draw(Scene(problem)).body


def test_the_rest_of_a_long_list_is_folded_away():
    names = [f"G{number}" for number in range(21)]
    bench = sw.Seating(layout={"grid": [1, 21]}, guests=names, rules=[sw.Apart(who=names)])
    shown, folded = sw.check(bench, dict(zip(bench.room.seats, names, strict=True)))._repr_html_().split("<details")
    assert (shown.count("should sit apart"), folded.count("should sit apart")) == (12, 8)
    assert "and 8 more</summary>" in folded


@pytest.mark.parametrize("seed", range(20))
def test_a_chart_that_is_drawn_again_is_as_one_drawn_afresh(seed):
    rng, problem = random.Random(seed), random_seating(seed, scored=True)
    chart = Chart(problem)
    for _ in range(3):
        seats = rng.sample(problem.room.seats, len(problem.room.seats))
        scene = Scene(problem, dict(zip(seats, problem.roster.names[rng.randrange(2) :], strict=False)))
        assert chart.draw(scene) == draw_chart(problem, scene)
