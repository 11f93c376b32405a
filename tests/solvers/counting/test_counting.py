"""The count driver: pieces, threads, lower bounds and the progress bar."""

import io
import signal
import sys
import threading
import time
from types import SimpleNamespace

import pytest
from ctrl_c import handled_by
from fake_clocks import charge_for_slices, fake_clock
from oracles import brute_force, random_model, random_queens, random_seating

import seatwise as sw
from seatwise.solvers.count.jobs import BackendJob
from seatwise.solvers.counting import dispatch
from seatwise.solvers.counting.bitboard.job import SplitBoard
from seatwise.solvers.counting.job import Job
from seatwise.solvers.counting.prefixes import SearchJob, choose_prefix
from seatwise.solvers.counting.threads import Report, on_threads
from seatwise.solvers.lowering import lower
from seatwise.solvers.runtime import progress
from seatwise.solvers.search.enumeration import Enumeration
from seatwise.solvers.transform.decompose import decompose

PLAIN = sw.backend("backtracker", bitboard=False, frontier=False, symmetry=False)


@pytest.fixture
def clock():
    with fake_clock() as fake:
        yield fake


class Squares(Job):
    method, pieces = "squares", 20

    def count(self, piece, run):
        for _ in range(piece):
            yield piece


@pytest.mark.parametrize("maker", [random_queens, random_seating, random_model])
def test_the_pieces_of_any_model_add_up(maker):
    for seed in range(40):
        problem = maker(seed)
        lowered, expected = lower(problem, "count"), len(brute_force(problem))
        flat = decompose(lowered.model, frozenset(), sw.Run())
        for job in SearchJob(flat, choose_prefix(flat, 50)), BackendJob(lowered.model, PLAIN):
            reports = on_threads(job, range(job.pieces), sw.Run(workers=3))
            total = sum(count for report in reports for _, count in report.finished)
            assert total * lowered.multiplicity == expected, seed


def test_a_search_that_is_split_after_a_trial_counts_nothing_twice(monkeypatch, clock):
    charge_for_slices(monkeypatch, clock, Enumeration)  # so the trial ends after its first slice
    for workers in 1, 2, 5:
        result = sw.count(sw.Queens(n=12), backend=PLAIN, workers=workers)
        assert (result.count, result.exact, result.reason) == (14200, True, None)
        assert result.stats.nodes > 14200


def test_a_piece_that_ran_twice_is_counted_once():
    def twice(pieces):
        for piece in pieces:
            yield Report([(piece, piece**2), (piece, piece**2), (3, 9)], unfinished=0)

    assert sum(dispatch.add_up(Squares(), twice, recorded=[(3, 9)])) == sum(piece**2 for piece in range(20))


def test_a_missing_piece_is_no_exact_count():
    def all_but_one(pieces):
        yield Report([(piece, 1) for piece in pieces if piece != 7])

    with pytest.raises(sw.OutOfTime):
        list(dispatch.add_up(Squares(), all_but_one))


def test_a_fault_in_one_thread_ends_the_count():
    class Faulty(Squares):
        def count(self, piece, run):
            while piece != 1:
                run.check()
                time.sleep(0.001)
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        list(on_threads(Faulty(), range(20), sw.Run(workers=2)))


@pytest.mark.parametrize(
    ("n", "backend", "workers"), [(18, "auto", 1), (30, "auto", 2), (16, PLAIN, 1), (16, PLAIN, 2)]
)
def test_a_time_limit_gives_a_lower_bound(n, backend, workers, clock, monkeypatch):
    slices = charge_for_slices(monkeypatch, clock, SplitBoard if backend == "auto" else Enumeration)
    result = sw.count(sw.Queens(n=n), backend=backend, workers=workers, time_limit=4)
    assert (result.exact, result.reason) == (False, "the time limit was reached")
    assert 0 < result.count < {16: 14772512, 18: 666090624, 30: 10**30}[n]
    # Each thread may end the slice that it has begun, and a slice is little work.
    assert result.stats.seconds < 4.5 + workers
    assert result.stats.nodes < 10**7 * len(slices)


def after_each_report(monkeypatch, then):
    def note():
        return progress._default_note.get()()

    show = progress.Progress.show
    monkeypatch.setattr(progress.Progress, "show", lambda bar, done=0: (show(bar, done), then(done, note())))


def test_ctrl_c_gives_a_lower_bound_and_leaves_no_thread_running(monkeypatch):
    after_each_report(monkeypatch, lambda done, note: note == "at least 0" or signal.raise_signal(signal.SIGINT))
    before = set(threading.enumerate())
    with handled_by(signal.default_int_handler):
        result = sw.count(sw.Queens(n=24), workers=2)
    assert (result.exact, result.stats.interrupted) == (False, True)
    assert result.count > 0
    for thread in set(threading.enumerate()) - before:
        thread.join(120)  # one that was not stopped would count for days
        assert not thread.is_alive()


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "delay", "shown"), [(Terminal, 0, True), (Terminal, 99, False), (io.StringIO, 0, False)]
)
def test_a_bar_shows_only_on_long_work_on_a_terminal(monkeypatch, stream, delay, shown):
    monkeypatch.setattr(sys, "stderr", stream())
    monkeypatch.setattr(progress, "DELAY", delay)
    reports = []

    def end_after_some(done, note):
        """Reports are 50 ms apart or more, so tqdm, which keeps real time, has redrawn its bar by then."""
        reports.extend([done] * bool(done))
        clock.advance(60 if len(reports) == 8 else 0)

    after_each_report(monkeypatch, end_after_some)
    with fake_clock(tick=1e-6) as clock:
        sw.count(sw.Queens(n=19), time_limit=60)
    text = sys.stderr.getvalue()
    assert ("counting:" in text, " left, at least " in text) == (shown, shown)


@pytest.mark.parametrize(
    ("problem", "classes", "count"),
    [(sw.Queens(n=8), True, 12), (sw.Seating(layout={"ring": 4}, guests=[*"ABCD"]), False, 24)],
)
def test_the_bar_shows_a_lower_bound_on_the_answer_itself(problem, classes, count, monkeypatch):
    bounds = []
    after_each_report(monkeypatch, lambda done, note: bounds.append(int(note.removeprefix("at least "))))
    assert sw.count(problem, backend="backtracker", up_to_symmetry=classes, workers=1).count == count
    assert max(bounds) == count


def test_a_notebook_is_watched(monkeypatch):
    monkeypatch.setattr(sys, "stderr", io.StringIO())
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: SimpleNamespace(kernel=1)))
    assert progress.watched()
