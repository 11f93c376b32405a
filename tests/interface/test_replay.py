"""The replay's frames. Its slider is tested in a browser, with the notebooks."""

import pytest
from oracles import brute_force, random_model, random_queens, random_seating

import seatwise as sw


def test_a_frame_for_each_step_up_to_the_first_solution():
    frames = sw.replay(sw.Queens(n=4)).frames
    assert [frame.placed for frame in frames[:5]] == [{}, {0: 0}, {0: 0, 1: 2}, {0: 0}, {0: 0, 1: 3}]
    assert frames[3].caption == "Dead end: take back a queen on row 1, column 2."
    assert frames[-1].caption == "Placement 8: a queen on row 3, column 2. Solved."


@pytest.mark.parametrize("maker", [random_queens, random_seating, random_model])
def test_any_problem_is_drawn_and_its_ending_is_true(maker):
    for seed in range(12):
        problem = maker(seed)
        film = sw.replay(problem, limit=30)
        last = film.frames[-1]
        if last.caption.endswith("Solved."):
            assert sw.check(problem, last.placed).ok, seed
        elif last.caption.endswith("no solution."):
            assert not brute_force(problem), seed
        else:
            assert len(film.frames) == 31, seed
        assert "<img" in film._repr_html_()


def test_it_follows_an_order_and_keeps_names_as_text():
    bench = sw.Seating(layout={"grid": [1, 2]}, guests=["Ann", "</script><b>"])
    film = sw.replay(bench, order=["A2"])
    assert film.frames[1].placed == {"A2": "Ann"}
    assert "&lt;/script&gt;&lt;b&gt; on A1" in film._repr_html_()


def test_out_of_time_is_not_the_end_of_the_search():
    assert "goes on" in repr(sw.replay(sw.Queens(n=3), time_limit=0))
