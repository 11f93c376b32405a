"""Counts on thread pools, process pools, and a real Dask scheduler with worker processes on loopback."""

import multiprocessing
import os
import pickle
import socket
import subprocess
import sys
import time
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from ctrl_c import ctrl_c_after
from fake_clocks import fake_clock
from oracles import brute_force, random_model, random_seating

import seatwise as sw
from benchmarks import loopback
from seatwise.solvers.count import checkpoint
from seatwise.solvers.runtime import executors
from seatwise.solvers.runtime.run import in_background

SEVENTEEN, ITS_COUNT = sw.Queens(n=17), 95815104


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def recorded(path):
    return len(checkpoint.read(path).counts) if path.exists() else 0


def interrupted(work):
    with ctrl_c_after(1.5):
        return work()


class Forgetful(Executor):
    """Runs tasks at once, but drops those whose number `drops` picks."""

    def __init__(self, drops):
        self.drops, self.number = drops, 0

    def submit(self, function, *arguments):
        future, self.number = Future(), self.number + 1
        if self.drops(self.number):
            future.cancel()
        else:
            future.set_result(function(*arguments))
        return future


def test_a_thread_pool_with_any_problem_and_backend():
    with ThreadPoolExecutor(2) as pool:
        assert sw.count(sw.Queens(n=13), executor=pool).count == 73712
        assert sw.count(sw.Queens(n=12), executor=pool, up_to_symmetry=True).count == 1787
        assert sw.count(sw.Queens(n=6), executor=pool, backend="cpsat").count == 4
        assert sw.count(sw.ferry(level=4), executor=pool).count == sw.count(sw.ferry(level=4)).count
        for seed in range(20):
            for problem in random_seating(seed), random_model(seed, scored=True):
                assert sw.count(problem, executor=pool).count == len(brute_force(problem)), seed


def test_a_process_pool_counts_is_freed_by_a_stop_and_may_break():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        result = sw.count(sw.Queens(n=14), executor=pool)
        assert (result.count, result.exact) == (365596, True)
        worker = pool.submit(os.getpid).result()

        assert interrupted(lambda: sw.count(sw.Queens(n=28), executor=pool)).stats.interrupted
        assert pool.submit(os.getpid).result(120) == worker

        counting = in_background(lambda: sw.count(sw.Queens(n=20), executor=pool))
        time.sleep(0.5)
        os.kill(worker, 9)
        result = counting.result(120)
        assert not result.exact
        assert "executor" in result.reason


def test_a_lost_task_is_sent_again_and_one_that_stays_lost_makes_the_count_inexact():
    again = sw.count(sw.Queens(n=12), executor=Forgetful(lambda number: number in (1, 2, 5)))
    assert (again.count, again.exact) == (14200, True)
    lost = sw.count(sw.Queens(n=12), executor=Forgetful(lambda number: number > 2))
    assert (lost.exact, lost.reason) == (False, "the executor lost a task (CancelledError)")
    assert 0 < lost.count < 14200


def test_every_release_sends_and_serves_the_same_function():
    class Recording(Forgetful):
        def submit(self, function, *arguments):
            sent.add(pickle.dumps(function, protocol=0))
            return super().submit(function, *arguments)

    sent, by_name = set(), b"cseatwise.solvers.executors\nperform\np0\n."
    assert sw.count(sw.Queens(n=8), executor=Recording(lambda number: False)).count == 92
    assert sent == {by_name}
    with pytest.raises(sw.InputError, match=r"not 0\.0\.1; install the same version"):
        pickle.loads(by_name)("0.0.1", b"a task that this release cannot unpickle", 1.0, None)


def test_bad_executors_and_backends_are_refused():
    class Local(sw.Backend):
        def solutions(self, model, run):
            return iter(())

    with pytest.raises(sw.InputError, match="expected a concurrent"):
        sw.count(SEVENTEEN, executor="tcp://127.0.0.1:8786")
    with pytest.raises(sw.InputError, match="cannot be sent"):
        sw.count(SEVENTEEN, executor=Forgetful(bool), backend=Local())


def test_bad_addresses_are_refused(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(executors, "_CONNECT_WITHIN", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        for bad, words in [("", "lacks"), ("tcp://", "lacks"), (address, "no scheduler answers")]:
            with pytest.raises(sw.InputError, match=words), executors.connect(bad):
                pass
        monkeypatch.setitem(sys.modules, "distributed", None)
        with pytest.raises(sw.InputError, match=r"seatwise\[dask\]"), executors.connect(address):
            pass


@pytest.fixture(scope="module")
def scheduler():
    pytest.importorskip("distributed")
    with loopback.cluster() as started:
        yield started


@pytest.fixture
def cluster(scheduler):
    yield scheduler
    scheduler.kill(keep=1)


@pytest.fixture
def client(cluster):
    with executors.connect(cluster.address) as connected:
        until(lambda: not connected.nthreads())
        yield connected


@pytest.mark.system
def test_no_workers_at_all(client, capsys):
    with fake_clock() as clock:
        counting = in_background(lambda: sw.count(SEVENTEEN, executor=client, time_limit=2))
        said = []
        until(lambda: said.append(capsys.readouterr().err) or "no workers" in "".join(said))
        clock.advance(2)
    result = counting.result()
    assert (result.count, result.exact) == (0, False)


@pytest.mark.system
def test_a_worker_is_killed_and_another_joins_late(cluster, client, tmp_path):
    path = tmp_path / "checkpoint"
    counting = in_background(lambda: sw.count(SEVENTEEN, executor=client, checkpoint=path))
    first = cluster.add_worker()
    until(lambda: recorded(path))
    first.kill()
    assert not counting.done()
    cluster.add_worker()
    result = counting.result()
    assert (result.count, result.exact) == (ITS_COUNT, True)

    assert interrupted(lambda: sw.count(sw.Queens(n=28), executor=client)).stats.interrupted
    # The one worker is free again. Dask's own executor serves too, though it runs equal tasks only once.
    for _ in range(2):
        assert sw.count(sw.Queens(n=12), executor=client.get_executor()).count == 14200


@pytest.mark.system
def test_the_client_is_killed_and_resumed(cluster, client, tmp_path):
    path = tmp_path / "checkpoint"
    cluster.add_worker()
    command = [sys.executable, "-c", "import sys, seatwise.cli; sys.exit(seatwise.cli.main())", "count"]
    command += ["queens", "--n", "17", "--scheduler", cluster.address, "--checkpoint", path]
    with subprocess.Popen(command) as process:
        try:
            until(lambda: recorded(path))
        finally:
            process.kill()
    assert recorded(path) < checkpoint.read(path).header.pieces
    assert subprocess.check_output(command, timeout=90).split()[:2] == [b"%d" % ITS_COUNT, b"exact:"]


@pytest.mark.system
def test_a_worker_with_another_version(cluster, client, tmp_path):
    (release := tmp_path / "seatwise-0.0.1.dist-info").mkdir()
    (release / "METADATA").write_text("Metadata-Version: 2.1\nName: seatwise\nVersion: 0.0.1\n")
    cluster.add_worker({"PYTHONPATH": str(tmp_path)})
    with pytest.raises(sw.InputError, match=r"a worker has Seatwise 0\.0\.1"):
        sw.count(SEVENTEEN, executor=client, time_limit=90)


@pytest.mark.system
def test_the_scheduler_dies():
    pytest.importorskip("distributed")
    with loopback.cluster() as doomed, executors.connect(doomed.address) as client:
        counting = in_background(lambda: sw.count(SEVENTEEN, executor=client))
        time.sleep(0.5)
        doomed.kill()
        assert not counting.result(60).exact
