"""A Ctrl-C that lands in a finalizer, where Python drops it, still ends every kind of call."""

import signal
import sys
import threading

import pytest
from ctrl_c import handled_by
from fake_clocks import fake_clock

import seatwise as sw
from seatwise.solvers.lowering import lower
from seatwise.solvers.runtime.run import Run

pytestmark = pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
LIMIT = {"time_limit": 60}
# Impossible, and no search will show it. As a core model it hides the simple reason.
BOARD = lower(sw.Queens(n=36, attacks=["wrapped"])).model


class Garbage:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)


@pytest.fixture
def delay():
    return 0.2


@pytest.fixture
def dropped_ctrl_c(monkeypatch, delay):
    """Pressed once, when the main thread looks at a clock after the delay. Each look takes a millisecond."""
    remaining, pressed = Run.remaining.fget, []

    def look(run):
        if not pressed and threading.current_thread() is threading.main_thread() and run.elapsed >= delay:
            pressed.append(clock.time)
            Garbage()
        return remaining(run)

    monkeypatch.setattr(Run, "remaining", property(look))
    with handled_by(signal.default_int_handler), fake_clock(tick=0.001) as clock:
        yield
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    assert clock.time - pressed[0] < 1


@pytest.mark.parametrize(
    "call",
    [
        lambda: sw.solve(BOARD, backend="textbook", **LIMIT),
        lambda: sw.solve(BOARD, backend="cpsat", **LIMIT),
        lambda: sw.explain(BOARD, backend="textbook", **LIMIT),
        lambda: sw.sample(BOARD, 1, **LIMIT),
        lambda: sw.compare(BOARD, backends=["textbook"], **LIMIT),
    ],
    ids=["solve", "solve on another thread", "explain", "sample", "compare"],
)
def test_with_nothing_to_show(call, dropped_ctrl_c):
    with pytest.raises(KeyboardInterrupt):
        call()


def test_the_best_plan_so_far(dropped_ctrl_c):
    guests = [{"name": i, "a": i % 9} for i in range(36)]
    crowd = sw.Seating(layout={"grid": [6, 6]}, guests=guests, rules=[sw.Share(weight=1)])
    result = sw.solve(crowd, backend="anneal", workers=1, **LIMIT)
    assert (result.status, result.stats.interrupted) == ("solved", True)


def test_the_count_so_far(dropped_ctrl_c):
    result = sw.count(sw.Queens(n=20), backend="textbook", workers=1, **LIMIT)
    assert (result.exact, result.reason) == (False, "it was interrupted")


def test_the_best_order_so_far(dropped_ctrl_c):
    guests = [{"name": i, "a": i % 9} for i in range(400)]
    result = sw.best_order(sw.Seating(layout={"grid": [20, 20]}, guests=guests, rules=[sw.Share()]), **LIMIT)
    assert (result.exact, result.stats.interrupted) == (False, True)


@pytest.fixture
def checkpoint(tmp_path):
    sw.count(sw.Queens(n=8), checkpoint=tmp_path / "count")
    return tmp_path / "count"


@pytest.mark.parametrize("delay", [0])  # later, the main thread only waits for the backends
@pytest.mark.parametrize("audit", [False, True])
def test_a_cross_check_with_no_verdict_yet(audit, checkpoint, dropped_ctrl_c):
    with pytest.raises(KeyboardInterrupt):
        sw.cross_check(sw.Queens(n=8), checkpoint=checkpoint if audit else None, **LIMIT)


@pytest.mark.parametrize("call", [sw.solve, sw.explain])
def test_an_import_is_finished_first(call, tmp_path, monkeypatch):
    library = f"library_for_{call.__name__}"
    (tmp_path / f"{library}.py").write_text("import signal; signal.raise_signal(signal.SIGINT); whole = True")
    monkeypatch.syspath_prepend(tmp_path)

    class Importing(sw.Backend):
        def solutions(self, model, run):
            __import__(library)
            run.check()
            yield from sw.backend("textbook").solutions(model, run)

    with handled_by(signal.default_int_handler), pytest.raises(KeyboardInterrupt):
        call(sw.Queens(n=6), backend=Importing())
    assert sys.modules.pop(library).whole


def test_a_handler_that_does_not_interrupt_is_obeyed():
    class Presses(sw.Backend):
        def solutions(self, model, run):
            signal.raise_signal(signal.SIGINT)
            run.check()
            yield from sw.backend("textbook").solutions(model, run)

    with handled_by(lambda *_: signal.signal(signal.SIGINT, signal.SIG_IGN)):
        result = sw.solve(sw.Queens(n=6), backend=Presses())
        assert signal.getsignal(signal.SIGINT) == signal.SIG_IGN
    assert (result.status, result.stats.interrupted) == ("solved", False)
