"""Work that was cut short says so, in every form that it is shown in."""

import itertools

import pytest

import seatwise as sw
from seatwise.pictures import svg

WISHFUL = sw.Seating(layout={"grid": [1, 4]}, guests=list("ABCD"), rules=[sw.Apart(who=["A", "B"], weight=1)])


class Interrupted(sw.Backend):
    """Ctrl-C arrives after the first solution, on any but the first few problems."""

    name = "interrupted"

    def __init__(self, spared=0):
        self._calls, self._spared = itertools.count(), spared

    def solutions(self, model, run):
        found = sw.backend("textbook").solutions(model, run)
        if next(self._calls) < self._spared:
            yield from found
        else:
            yield next(found)
            raise KeyboardInterrupt


def comparison():
    boards = [sw.Queens(n=n) for n in (4, 5, 6)]
    return sw.compare(boards, backends=[Interrupted(2), "textbook"], ask="count", warm_up=False)


CALLS = {
    "count": (lambda: sw.count(sw.Queens(n=6), backend=Interrupted()), "exact=False", "At least 1"),
    "solve": (lambda: sw.solve(WISHFUL, backend=Interrupted()), "not proved best", "Solved, not proved best"),
    "compare": (comparison, "only 2 of 3 problems", "Inconclusive, partial"),
}


@pytest.mark.parametrize(("call", "text", "title"), CALLS.values(), ids=CALLS)
def test_an_interrupted_call_says_so_or_raises_if_asked_to(call, text, title):
    result = call()
    assert text in repr(result)
    assert text in str(result)
    assert f"… {title}" in result._repr_html_()
    assert title in svg(result, view="report")
    assert ("Draft: the search was interrupted" if isinstance(result, sw.Result) else f"… {title}") in svg(result)
    sw.raise_on_interrupt()
    try:
        with pytest.raises(KeyboardInterrupt):
            call()
    finally:
        sw.raise_on_interrupt(False)


def test_the_plots_and_tables_of_a_partial_comparison_say_so(tmp_path):
    pytest.importorskip("matplotlib")
    partial, whole = comparison(), sw.compare(sw.Queens(n=4), backends=["textbook"], warm_up=False)
    caveat = "partial: only 2 of 3 problems tried, as it was interrupted"
    assert list(partial.to_dataframe().partial) == [caveat] * 4
    assert "partial" not in whole.to_dataframe()
    partial.to_csv(tmp_path / "trials.csv")
    assert (tmp_path / "trials.csv").read_text("utf-8").count(caveat) == 4
    for plot in (partial.plot_scaling(), partial.plot_cactus()):
        assert plot.axes[0].get_title() == caveat.capitalize()
    assert not whole.plot_cactus().axes[0].get_title()


def test_an_order_that_ran_out_of_time_says_so():
    order = sw.best_order(sw.ferry(), time_limit=0)
    assert "partial, as the time limit was reached" in order.outlook
    assert "… Partial" in order._repr_html_()
    assert "artial" not in sw.best_order(sw.Queens(n=4))._repr_html_()


def test_a_replay_that_is_cut_says_so_at_every_step():
    cut = sw.replay(sw.Queens(n=8), limit=5)
    assert "partial, the first 5 steps" in repr(cut)
    assert "only the first 5 steps of the search; replay(..., limit=) shows more" in cut._repr_html_()
    assert sw.replay(sw.Queens(n=4), limit=12).reason is None
