"""With nothing cached, `auto` answers at once, and one other process compiles for the calls to come."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from seatwise.solvers.compiling import compile_all, uses
from seatwise.solvers.jit import cache, orders
from seatwise.solvers.jit.cold import IN_PROCESS

pytestmark = [pytest.mark.system, pytest.mark.skipif(os.name != "posix", reason="it forks, and signals processes")]

PATIENCE = 600  # seconds; only so that a fault fails a test and does not hang it
PRELUDE = """
import json, multiprocessing, sys
import seatwise as sw
from seatwise import cp
from seatwise.solvers.jit import orders

def started(*arguments, start=orders._start):
    child = start(*arguments)
    with open(sys.argv[1], "a") as log:
        print(child.pid, file=log)
    return child

orders._start = started
x, y = cp.variables("x y", range(4))
less = sw.Model(constraints=[x < y])
"""
SMALL_CALLS = """
answers = [
    sw.solve(sw.ferry()).stats.backend,
    sw.solve(sw.Queens(n=3)).status,
    sw.solve(less.replace(maximize=x)).score,
    sw.count(sw.Queens(n=8)).count,
    sw.count(sw.Queens(n=8), up_to_symmetry=True).count,
    sw.count(less).count,
    len(list(sw.solutions(sw.Queens(n=6)))),
    sw.sample(less, 3).uniform,
    sw.hint(sw.Queens(n=6), [1, None, None, None, None, None]) is not None,
]
"""
EXPECTED = ["cpsat", "impossible", 2, 92, 12, 6, 4, True, True]


class Machine:
    """A cache folder of its own, and the compilers that were started for it."""

    def __init__(self, folder):
        self.home, self.cache, self.log = folder, folder / "cache" / "seatwise", folder / "compilers"
        self.log.touch()

    def run(self, script, **settings):
        env = os.environ | {"NUMBA_CACHE_DIR": str(self.cache.parent), IN_PROCESS: ""} | settings
        command = [sys.executable, "-c", f"{PRELUDE}{script}\nprint(json.dumps(answers))", self.log]
        done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=PATIENCE)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout), done.stderr

    @property
    def compilers(self):
        return list(map(int, self.log.read_text().split()))

    def compiled_but_for(self, pattern):
        """Everything but the kernels of that name, which it returns."""
        compile_all()
        shutil.copytree(cache.folder(), self.cache, ignore=shutil.ignore_patterns("*.pyc", "*.complete", "compiler*"))
        stems = {cache.family(use.family).stem for use in uses()}
        lacking = [path for stem in stems for path in self.cache.glob(f"{stem}.{pattern}.*.kernel")]
        for path in lacking:
            path.unlink()
        assert lacking
        return lacking


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def machine(tmp_path):
    yield (machine := Machine(tmp_path))
    for pid in machine.compilers:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


def test_small_problems_wait_for_nothing_and_forked_children_share_one_compiler(machine):
    forking = """
def work(n):
    return sw.count(sw.Queens(n=n)).count, sw.solve(sw.Queens(n=n)).status

with multiprocessing.get_context("fork").Pool(2) as pool:
    answers += pool.map(work, [4, 7])
"""
    assert machine.run(SMALL_CALLS + forking) == ([*EXPECTED, [2, "solved"], [40, "solved"]], "")
    assert machine.run("answers = sw.count(sw.Queens(n=8)).count") == (92, "")
    assert len(machine.compilers) == 1
    assert not list(machine.cache.glob("*.complete"))
    os.kill(machine.compilers[0], 0)  # it has outlived both callers


def test_a_later_call_finds_what_the_compiler_made(machine):
    lacking = machine.compiled_but_for("close_up")
    script = """
from seatwise.solvers.solve import policy, stand_in
stand_in.POLICY = policy.Policy(stand_in=60)
guests = [{"name": i, "kind": i // 2} for i in range(7)]
counted = sw.count(sw.Seating(layout={"grid": [1, 7]}, guests=guests, rules=[sw.Differ()]))
answers = counted.count, counted.stats.backend
"""
    (count, backend), notices = machine.run(script)
    assert (backend, notices) == ("cpsat", "")
    wait_until(lambda: all(path.exists() for path in lacking))
    assert machine.run(script) == ([count, "backtracker"], "")


def test_a_backend_that_is_named_has_all_its_kernels_once_it_has_answered(machine):
    lacking = machine.compiled_but_for("close_up")
    status, notices = machine.run("answers = sw.solve(less, backend='backtracker').status")
    assert status == "solved" and "compiling" in notices
    assert all(path.exists() for path in lacking)


def test_the_compilers_problems_use_every_variant_of_every_kernel(machine):
    compile_all()
    script = """
import gc, numba
from seatwise.solvers import compiling

def variants():
    kernels = [each for each in gc.get_objects() if type(each) is numba.core.registry.CPUDispatcher]
    return {f"{k.py_func.__module__}.{k.py_func.__qualname__}": len(k.overloads) for k in kernels}

for use in compiling.uses():
    use.call(sw.Run())
before = {name: number for name, number in variants().items() if name.startswith("seatwise.")}
hall = [{"name": i, "kind": i % 3, "party": i // 2} for i in range(80)]
rooms = [sw.ferry(level=level, crew=crew) for level in (1, 2, 4) for crew in (1, 2)]
rooms += [sw.Seating(layout={"grid": [2, 40]}, guests=hall, rules=[sw.Differ(weight=w)]) for w in (None, 1)]
rooms += [sw.Seating(layout={"tables": [{"seats": 4, "count": 3}]}, guests=hall[:10], rules=[sw.Together(by="party")])]
for problem in [*rooms, less, *(sw.Queens(n=n) for n in (1, 5, 9, 13, 21, 70))]:
    for backend in ("backtracker", sw.backend("backtracker", propagate=False)):
        sw.solve(problem, backend=backend, time_limit=0.05, partial=problem is rooms[0])
        sw.count(problem, backend=backend, time_limit=0.05)
for room in rooms:
    sw.solve(room, backend="anneal", time_limit=0.03, partial=room is rooms[0])
sw.sample(rooms[0], seed=1)
answers = before, {name: number for name, number in variants().items() if name.startswith("seatwise.")}
"""
    (before, after), _ = machine.run(script, NUMBA_CACHE_DIR=os.environ.get("NUMBA_CACHE_DIR", ""), **{IN_PROCESS: "1"})
    unused = {name.rpartition(".")[2] for name, variants in before.items() if not variants}
    assert before == after and unused == {"explanation", "decide_and_propagate"}  # only tests call these


def test_without_numbas_compiler_auto_answers_and_a_backend_says_why_it_cannot(machine):
    refusal = """
try:
    sw.solve(less, backend="backtracker")
except sw.Unsupported as error:
    answers.append("NUMBA_DISABLE_JIT" in str(error))
"""
    assert machine.run(SMALL_CALLS + refusal, NUMBA_DISABLE_JIT="1") == ([*EXPECTED, True], "")
    assert not machine.compilers


@pytest.mark.parametrize("is_at_work", [False, True])
def test_a_compiler_ends_when_its_cache_is_deleted(is_at_work, tmp_path, monkeypatch):
    folder = tmp_path / "seatwise"
    monkeypatch.setattr(cache, "NAMED", tmp_path)
    monkeypatch.setattr(cache, "folder", lambda: folder)
    monkeypatch.setattr(orders, "_starts", type(orders._starts)())
    monkeypatch.setattr(orders, "_children", children := {})
    assert orders.place("kernel", urgent=False)
    [(compiler, note)] = children.items()
    try:
        wait_until(lambda: not (is_at_work and note.exists()))
        folder.rename(tmp_path / "deleted")
        assert compiler.wait(PATIENCE) == 0
        assert not list(tmp_path.glob("*/*.complete"))
    finally:
        compiler.kill()


def test_ctrl_c_ends_the_compile_command(tmp_path):
    command = [sys.executable, "-m", "seatwise", "compile", "--workers", "1"]
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        try:
            wait_until(lambda: any(tmp_path.glob("*/*.kernel.lock")))
            os.killpg(process.pid, signal.SIGINT)
            _, notices = process.communicate(timeout=PATIENCE)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    assert process.returncode == 130 and "Traceback" not in notices
    assert not list(tmp_path.glob("*/*.kernel"))


def test_a_compiler_that_keeps_dying_is_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "folder", lambda: tmp_path)
    monkeypatch.setattr(orders, "COMPILER", "no_such_module")
    monkeypatch.setattr(orders, "_starts", starts := type(orders._starts)())
    while orders.place("kernel", urgent=False):
        time.sleep(0.01)
    assert starts == {0: orders.MOST_STARTS}
