"""`compare`: its trials, its verdict, its tables and plots, and its command."""

import csv
import io
import json
import math
import os
import re
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest
from fake_clocks import fake_clock

import seatwise as sw
from seatwise import cp
from seatwise.cli import main
from seatwise.solvers.compare import trials
from seatwise.solvers.runtime.clock import current_clock
from seatwise.solvers.runtime.progress import Progress

QUEENS = [sw.Queens(n=n) for n in (3, 4, 5, 6)]
TWO = ["textbook", "python-constraint"]
TEXTBOOK = sw.backend("textbook")
LIMIT = 1.5  # seconds on the fake clock, which only the scripted backends move


@pytest.fixture
def clock():
    with fake_clock() as fake:
        yield fake


class Scripted(sw.Backend):
    """The textbook's solutions, as a function of them and of the Run passes them on."""

    name = "scripted"

    def __init__(self, change):
        self.change, self.calls = change, 0

    def solutions(self, model, run):
        self.calls += 1
        return self.change(list(TEXTBOOK.solutions(model, run)), run)


def cells(result, *names):
    return [tuple(getattr(trial, name) for name in names) for trial in result.trials]


def stall(found, run):
    yield from found
    while True:
        run.check()
        current_clock().advance(0.25)


def test_problems_by_backends_by_options(clock):
    backends = ["auto", sw.backend("textbook", variant="lists"), "textbook", "textbook"]
    result = sw.compare(QUEENS[2:], backends=backends, ask="count")
    assert result.backends == ("auto", "textbook (variant=lists)", "textbook", "textbook #2")
    assert cells(result, "problem", "size", "answer") == [("5 queens", 5, 10)] * 4 + [("6 queens", 6, 4)] * 4
    assert (result.status, result.trials[-1].nodes) == ("agree", 152)
    assert result.trials[0].note.startswith("backtracker")
    for trial in result.trials:
        assert min(trial.build_seconds, trial.search_seconds) > 0
        assert trial.seconds == pytest.approx(trial.build_seconds + trial.search_seconds)


def test_statuses_and_optima_are_compared(clock):
    x, y = cp.variables("x y", range(4))
    lowest = cp.Model(constraints=[x != y], minimize=x + y)
    result = sw.compare({"none": QUEENS[0], 2.5: QUEENS[1], "best": lowest}, backends=TWO)
    expected = [("impossible", None, 3), ("solved", None, 2.5), ("optimal", 1, 2)]
    assert (result.status, cells(result, "status", "answer", "size")[::2]) == ("agree", expected)
    hasty = Scripted(lambda found, run: iter(found[-1:]))
    assert sw.compare(lowest, backends=["textbook", hasty]).status == "disagree"


@pytest.mark.parametrize(
    ("ask", "change"),
    [
        ("count", lambda found, run: iter(found[1:])),
        ("count", lambda found, run: stall(2 * found, run)),  # even its lower bound is too high
        ("solve", lambda found, run: iter(())),
    ],
)
def test_a_wrong_answer_is_a_disagreement(ask, change, clock):
    result = sw.compare(QUEENS[:2], backends=["textbook", Scripted(change)], ask=ask, time_limit=LIMIT)
    assert (result.status, result.trials[-1].agrees) == ("disagree", False)
    assert [trial.backend for trial in result.trials if trial.fault or trial.agrees is False] == ["scripted"]
    assert "scripted is wrong on 4 queens" in str(result)
    assert [own.wrong for own in result.summary] == [0, 1]
    for plot in (result.plot_scaling(), result.plot_cactus()):
        assert "disagree: scripted is wrong on 1 problem" in plot.axes[0].get_title()


@pytest.mark.parametrize("warm_up", [True, False])
def test_an_answer_that_the_checker_refuses_is_a_disagreement(warm_up, clock):
    backends = {
        "cheats": Scripted(lambda found, run: iter([[0, 1, 2, 3]])),
        "slow": Scripted(lambda _, run: stall([], run)),
    }
    result = sw.compare(QUEENS[1], backends=backends | {name: name for name in TWO}, warm_up=warm_up, time_limit=LIMIT)
    assert (result.status, [trial.agrees for trial in result.trials]) == ("disagree", [False, None, True, True])
    assert [line.split()[-1] for line in str(result).splitlines() if "error" in line] == ["WRONG"]
    assert "WRONG" in result._repr_html_()


def test_a_wrong_warm_up_counts_against_a_backend(clock):
    answers = iter([1, 0])
    fickle = Scripted(lambda found, run: iter(found[next(answers) :]))
    (trial,) = sw.compare(QUEENS[1], backends=[fickle], ask="count").trials
    assert (trial.answer, trial.fault) == (2, "its runs contradict each other")


def test_counts_that_no_majority_settles_are_disputed(clock):
    short = {n: Scripted(lambda found, run, n=n: iter(found[n:])) for n in (1, 2)}
    result = sw.compare(QUEENS[2], backends=short, ask="count")
    assert (result.status, cells(result, "agrees", "fault")) == ("disagree", [(False, None)] * 2)
    assert "The answers differ on 5 queens" in str(result)


def test_any_number_of_problems_shows_who_is_fastest_where(clock):
    def taking(seconds):
        return Scripted(lambda found, run: clock.advance(seconds(len(found))) and iter(found))

    backends = {"even": taking(lambda n: 0.09), "uneven": taking(lambda n: 0.03 if n == 2 else 0.99)}
    backends["broken"] = Scripted(lambda found, run: 1 / 0)
    result = sw.compare(QUEENS[1:3] * 15, backends=backends, warm_up=False)
    even, uneven, broken = result.summary
    assert (even.fastest, uneven.fastest, broken.finished, broken.errors, broken.mean_seconds) == (15, 15, 0, 30, None)
    assert (even.mean_seconds, uneven.mean_seconds) == pytest.approx((0.09, math.sqrt(0.04 * 1) - 0.01), abs=1e-3)
    rows = {line.split("  ")[0]: re.sub(r"\.\d+", "", line).split() for line in str(result).splitlines()}
    assert rows["4 queens #15"][-4:] == ["90", "*", "30", "error"]
    assert rows["5 queens #15"][-4:] == ["*", "90", "990", "error"]
    assert rows["broken"] == ["broken", "0", "of", "30", "0", "30", "-"]
    assert "5 queens #15" in result._repr_html_().partition("<details")[2]


def test_a_timeout_is_shown_as_one_and_is_not_repeated(clock):
    result = sw.compare(QUEENS[2], backends=["textbook", Scripted(stall)], ask="count", time_limit=LIMIT, repeats=3)
    assert cells(result, "status", "answer", "runs") == [("counted", 10, 3), ("timeout", 10, 1)]
    assert result.status == "inconclusive"
    assert "10 so far" in str(result)


def test_a_backend_that_fails_or_hangs_does_not_end_the_comparison(clock):
    release = threading.Event()
    faulty = {
        "crashes": Scripted(lambda found, run: 1 / 0),
        "exits": Scripted(lambda found, run: sys.exit()),
        "cheats": Scripted(lambda found, run: iter([[0, 1, 2, 3]])),
        "hangs": Scripted(lambda found, run: clock.advance(LIMIT + trials.GRACE) and release.wait() and iter(found)),
        "refuses": "anneal",
    }
    result = sw.compare(QUEENS[1], backends=faulty | {name: name for name in TWO}, time_limit=LIMIT)
    release.set()
    assert [t.status for t in result.trials] == ["error"] * 3 + ["timeout", "error", "solved", "solved"]
    for words in ("ZeroDivisionError", "invalid solution", "did not stop", "anneal only"):
        assert words in str(result)


def test_warm_up_and_repeats(clock):
    naps = iter([1.5, 0.0, 1.5, 0.05])
    backend = Scripted(lambda found, run: clock.advance(next(naps, 0)) and iter(found))
    (trial,) = sw.compare(QUEENS[1], backends=[backend], repeats=3).trials
    assert (backend.calls, trial.runs) == (4, 3)
    assert trial.seconds == pytest.approx(0.05, abs=1e-4)  # the median, without the warm-up
    sw.compare(QUEENS[1], backends=[backend], warm_up=False)
    assert backend.calls == 5


def test_ctrl_c_keeps_the_problems_that_are_done():
    def problems():
        yield from QUEENS[:2]
        raise KeyboardInterrupt

    result = sw.compare(problems(), backends=TWO)
    assert (len(result.trials), result.status, result.reason) == (4, "inconclusive", "it was interrupted")


def test_ctrl_c_keeps_the_trials_of_the_problem_in_hand():
    def interrupt(found, run):
        raise KeyboardInterrupt

    result = sw.compare(QUEENS[1], backends=[*TWO, Scripted(interrupt)])
    assert (cells(result, "status", "agrees"), result.status) == ([("solved", True)] * 2, "inconclusive")
    assert "only 0 of 1 problem tried, and part of another" in str(result)


def test_the_bar_names_the_trial_in_hand(monkeypatch):
    seen = threading.Event()
    monkeypatch.setattr(Progress, "show", lambda bar, done=0, note="": "scripted on 4 queens" in note and seen.set())
    waiting = Scripted(lambda found, run: iter(found if seen.wait(60) else ()))
    assert sw.compare(QUEENS[1], backends=[waiting], warm_up=False, time_limit=None).trials[0].status == "solved"


def test_a_long_label_leaves_a_plot_its_room(clock):
    figure = sw.compare(QUEENS, backends={"a long label " * 30: "textbook"}).plot_scaling()
    figure.draw_without_rendering()
    assert figure.axes[0].get_position().width > 0.5


def test_labels_stay_text_and_counts_stay_exact(tmp_path, clock):
    bench = sw.Seating(layout={"grid": [1, 25]}, guests=[f"G{i}" for i in range(25)])
    label = "=1+1 <b>$\\x$</b>\x1b[2J"
    result = sw.compare({label: bench, "NA": QUEENS[1]}, backends={label: "textbook"}, ask="count")
    result.to_csv(tmp_path / "trials.csv")
    first, second = csv.DictReader(io.StringIO((tmp_path / "trials.csv").read_text()))
    assert (first["problem"], int(first["answer"]), second["nodes"]) == (
        f"'{label}".replace("\x1b", "_x001B_"),
        math.factorial(25),
        "16",
    )
    frame = result.to_dataframe()
    assert (list(frame.problem), list(frame.answer)) == ([label, "NA"], [math.factorial(25), 2])
    assert "\x1b" not in str(result)
    assert "=1+1 &lt;b&gt;" in result._repr_html_()
    result.plot_cactus(tmp_path / "cactus.svg")  # which would fail if it read the label as mathematics


def test_the_plots_show_what_finished_and_what_did_not(tmp_path, clock):
    slow = Scripted(lambda found, run: stall(found, run) if len(found) == 4 else iter(found))
    result = sw.compare(QUEENS, backends=["textbook", slow], ask="count", time_limit=LIMIT)
    fast, cut, hollow, limit = result.plot_scaling(tmp_path / "scaling.png").axes[0].lines
    assert list(fast.get_xydata()[-1]) == [6, result.trials[-2].seconds]
    assert math.isnan(cut.get_ydata()[-1])
    assert (list(hollow.get_xydata()[0]), limit.get_label()) == ([6, LIMIT], "time limit")
    assert (tmp_path / "scaling.png").read_bytes().startswith(b"\x89PNG")
    fast, cut, _ = result.plot_cactus().axes[0].lines
    assert list(cut.get_ydata()) == sorted(trial.seconds for trial in result.trials[1:-1:2])
    assert sw.compare(QUEENS, backends=TWO, time_limit=0).plot_scaling()._repr_png_()
    with pytest.raises(sw.InputError, match="end the name in"):
        result.plot_cactus(tmp_path / "cactus.txt")


def test_a_missing_extra_is_named_before_any_work(tmp_path):
    code = "import sys; sys.modules['matplotlib'] = None; from seatwise.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", code, "compare", "queens", "--cactus", "cactus.png"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert "install seatwise[plot]" in done.stderr


@pytest.mark.parametrize(
    ("problems", "options", "message"),
    [
        ([], {}, "nothing to compare"),
        ([QUEENS[0], "ferry"], {}, "'ferry'"),
        (QUEENS, {"backends": "cpsat"}, "a list of backends"),
        (QUEENS, {"backends": ["textbok"]}, "did you mean 'textbook'"),
        (QUEENS, {"ask": "counts"}, "did you mean 'count'"),
        (QUEENS, {"repeats": 0}, "from 1 up"),
        (QUEENS, {"time_limit": -1}, "from 0 up"),
        (QUEENS, {"executor": 4}, "Executor"),
    ],
)
def test_bad_input(problems, options, message):
    with pytest.raises(sw.InputError, match=message):
        sw.compare(problems, **{"backends": TWO} | options)


def sweep(executor):
    boards = (sw.Queens(n=3 + i % 4) for i in range(40))
    result = sw.compare(boards, backends=TWO, ask="count", warm_up=False, time_limit=None, executor=executor)
    return cells(result, "problem", "backend", "answer", "nodes", "agrees")


def test_executors_give_the_same_trials_in_the_same_order():
    with ThreadPoolExecutor(2) as threads, ProcessPoolExecutor(1, get_context("spawn")) as processes:
        assert sweep(threads) == sweep(processes) == sweep(None)
        with pytest.raises(sw.InputError, match="cannot be sent to workers"):
            sw.compare(QUEENS, backends=[Scripted(lambda found, run: found)], executor=threads)
    assert "takes no more work" in sw.compare(QUEENS, backends=TWO, executor=threads).reason


@pytest.mark.system
def test_on_a_dask_cluster_whose_workers_come_and_go(capsys):
    distributed = pytest.importorskip("distributed")
    from benchmarks.loopback import cluster

    with cluster() as local, distributed.Client(local.address, set_as_default=False) as client:
        idle = sw.compare(QUEENS, backends=TWO, time_limit=0.2, executor=client)
        assert (idle.trials, idle.status) == ((), "inconclusive")
        assert "no workers" in idle.reason
        doomed, _ = local.add_worker(), local.add_worker()
        client.wait_for_workers(2)

        def boards():
            for i in range(60):
                if i == 30:
                    doomed.kill()
                yield QUEENS[i % 4]

        result = sw.compare(boards(), backends=TWO, ask="count", warm_up=False, time_limit=None, executor=client)
        assert (result.status, [trial.answer for trial in result.trials[::2]]) == ("agree", [0, 2, 10, 4] * 15)
        assert main(["compare", "queens", "--backends", "textbook", "--scheduler", local.address]) == 0
        assert "solved" in capsys.readouterr().out


def test_the_compare_command(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("seatwise.cli.comparing.READ_AHEAD", 2)
    backends = ["--backends", "textbook,python-constraint", "textbook:variant=lists:order=1,0"]
    files = ["--output", os.fspath(tmp_path / "t.csv"), "--scaling", os.fspath(tmp_path / "s.svg")]
    assert main(["compare", "queens", "--n", "4..5", "8", "--ask", "count", *backends, *files, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["status"], [trial["answer"] for trial in report["trials"][::3]]) == ("agree", [2, 10, 92])
    assert (report["trials"][0]["problem"], report["summary"][0]["finished"]) == ("queens n=4", 3)
    assert {path.name for path in tmp_path.iterdir()} == {"t.csv", "s.svg"}
    assert main(["compare", "ferry", "--level", "1", "2", "--crew", "0..1", "--backends", "textbook"]) == 0
    assert "ferry level=2 crew=1" in capsys.readouterr().out
    assert main(["compare", "ferry", "--ask", "count", "--backends", "textbook", "--time-limit", "0.05"]) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("queens --n 9..4", "--n: expected a number, or a range"),
        ("queens --crew 1", "only for the built-in `ferry`"),
        ("queens --backends textbook:lists", "as option=value"),
        ("queens --backends textbook:varient=lists", "did you mean 'variant'"),
        ("queens --output trials.txt", "end the name in .csv"),
    ],
)
def test_the_compare_command_refuses_slips(arguments, message, capsys):
    assert main(["compare", *arguments.split()]) == 2
    assert message in capsys.readouterr().err
