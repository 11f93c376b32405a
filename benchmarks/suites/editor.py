"""The editor.

A move swaps two guests who have wishes. It is timed from sending the browser's message until the new view has arrived
and the plan is saved as JSON, without the browser's own drawing. In a notebook that is in a real kernel, with the still
picture. The plan is a random one, so the lists of violations are long. Each time is the median of 15, taken in turns.

Opening is timed from the start of `seatwise edit` until a Chromium that is already running has drawn the room and its
seats can be pressed: the least of 5, in turns with its yardstick.
"""

import json
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import Request, urlopen

from jupyter_client.manager import start_new_kernel
from playwright.sync_api import sync_playwright

import seatwise as sw
from benchmarks import generators
from benchmarks.harness import Figure, expect, in_turns, timed
from benchmarks.suites.start_up import IMPORT, SEATWISE

GUESTS, MOVES = 500, 15
SOME, MANY = 150, 1500
PATIENCE = 120  # seconds
USABLE = """async () => {
    const isDrawn = () => document.querySelector(".sw-spot") && document.querySelector(".sw-stage img").complete;
    do await new Promise(requestAnimationFrame); while (!isDrawn());
}"""
OPEN = """
import time
import seatwise as sw
problem = sw.load("problem.json")
editor = sw.edit(problem, save_to="plan.json")
display(editor)
"""
CHECK = "started = time.perf_counter(); sw.check(problem, editor.solution); print(time.perf_counter() - started)"


def figures() -> Iterator[Figure]:
    with ExitStack() as stack:
        some, many = (_saved(generators.wedding(Random(1), size), stack) for size in (SOME, MANY))
        opening, importing = _opening(some.folder)
        yield Figure(
            f"from the command to a usable page, {SOME} guests",
            opening, "importing CP-SAT", importing, "at most 3× its time", opening <= 3 * importing,
        )  # fmt: skip
        in_notebook = _saved(generators.wedding(Random(1), SOME), stack)
        movers = _in_a_server(some, stack), _in_a_server(many, stack), _in_a_notebook(in_notebook, stack)[0]
        small, large, notebook = _medians(*movers)
    yardstick = f"in a notebook, {SOME} guests"
    yield Figure(f"a move in a browser, {SOME} guests", small, yardstick, notebook, "as quick", small <= notebook)
    met = large <= 10 * notebook
    yield Figure(f"a move in a browser, {MANY:,} guests", large, yardstick, notebook, "at most 10× its time", met)
    for room, document in _problems(Random(1)).items():
        with ExitStack() as stack:
            move, check = _medians(*_in_a_notebook(_saved(document, stack), stack))
        work, met = f"a move in a notebook, {GUESTS} guests: {room}", move <= 3 * check + 0.05
        yield Figure(work, move, "one check", check, "at most 3 checks and 50 ms", met)


def _medians(*timings: Callable[[], float]) -> list[float]:
    return list(map(median, zip(*([timing() for timing in timings] for _ in range(MOVES)), strict=True)))


def _problems(rng: Random) -> dict[str, generators.Document]:
    wedding = generators.wedding(rng, GUESTS)
    banquet = generators.crew(rng, {"grid": [1, GUESTS]}) | {"layout": {"tables": [{"seats": 10, "count": 50}]}}
    banquet["rules"] = [{"rule": "share", "weight": 1}]
    hall = generators.bench_with_wishes(rng, GUESTS) | {"layout": {"grid": [20, 25]}}
    return {"a wedding at open tables": wedding, "round tables with shared traits": banquet, "rows with pairs": hall}


@dataclass
class _Saved:
    """A problem and a random plan, in a folder."""

    problem: sw.Seating
    plan: dict[str, str]
    folder: Path
    rng: Random

    def move(self, send: Callable[[dict[str, str]], object]) -> float:
        a, b = self.rng.sample(list(self.plan), 2)
        self.plan[a], self.plan[b] = self.plan[b], self.plan[a]
        seconds, _ = timed(lambda: send({"action": "move", "source": f"seat:{a}", "target": f"seat:{b}"}))
        expect(sw.load_solution(self.problem, self.folder / "plan.json"), self.plan, "the saved plan")
        return seconds


def _saved(document: generators.Document, stack: ExitStack) -> _Saved:
    problem, rng, folder = sw.parse(document), Random(1), Path(stack.enter_context(TemporaryDirectory()))
    plan = dict(zip(problem.room.seats, rng.sample(problem.roster.names, len(problem.guests)), strict=False))
    problem.save(folder / "problem.json")
    sw.save_solution(problem, plan, folder / "plan.json")
    return _Saved(problem, plan, folder, rng)


def _serve(folder: Path, stack: ExitStack) -> str:
    """Its address."""
    command = [SEATWISE, "edit", "problem.json", "plan.json", "--no-browser"]
    server = stack.enter_context(subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True))
    stack.callback(server.kill)
    return next(line for line in server.stdout or () if line.startswith("http")).strip()


def _opening(folder: Path) -> list[float]:
    with sync_playwright() as driver, driver.chromium.launch(executable_path=shutil.which("chromium")) as browser:

        def open_once() -> float:
            with ExitStack() as stack, browser.new_page() as page:
                started = time.perf_counter()
                page.goto(_serve(folder, stack), wait_until="commit")
                page.evaluate(USABLE)
                return time.perf_counter() - started

        return in_turns(5, open_once, lambda: timed(lambda: subprocess.run(IMPORT, check=True))[0])


def _in_a_server(saved: _Saved, stack: ExitStack) -> Callable[[], float]:
    address = _serve(saved.folder, stack).replace("/?", "/gesture?")

    def send(gesture: dict[str, str]) -> None:
        with urlopen(Request(address, json.dumps(gesture).encode(), {"Content-Type": "application/json"})) as reply:
            expect("view" in json.load(reply), True, "the answer to a move")

    return partial(saved.move, send)


def _in_a_notebook(saved: _Saved, stack: ExitStack) -> tuple[Callable[[], float], Callable[[], float]]:
    """How to time a move, and a check."""
    manager, client = start_new_kernel(cwd=str(saved.folder))
    stack.callback(manager.shutdown_kernel, now=True)
    stack.callback(client.stop_channels)

    def printed(code: str) -> str:
        texts: list[str] = []
        reply = client.execute_interactive(
            code, timeout=PATIENCE, output_hook=lambda message: texts.append(message["content"].get("text", ""))
        )
        expect(reply["content"]["status"], "ok", code)
        return "".join(texts).strip()

    def send(gesture: dict[str, str]) -> None:
        content = {"comm_id": editor, "data": {"method": "custom", "content": gesture}}
        client.shell_channel.send(client.session.msg("comm_msg", content))
        answers: list[dict[str, Any]] = []
        while not answers or answers[-1]["content"].get("execution_state") != "idle":
            answers.append(client.get_iopub_msg(timeout=PATIENCE))
        expect("update_display_data" in [answer["msg_type"] for answer in answers], True, "the answer to a move")

    editor = printed(OPEN + "print(editor.model_id)")
    return partial(saved.move, send), lambda: float(printed(CHECK))
