"""A move in the editor.

Swapping two of 500 guests who have wishes, in a real kernel: from sending the browser's message until the new view
and the still picture have arrived and the plan is saved as JSON. The browser's own drawing is left out. The plan is
a random one, so the lists of violations are long. The yardstick is one `check` of the same plan in the same kernel.
Each time is the median of 15, taken in turns.
"""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from jupyter_client.manager import start_new_kernel

import seatwise as sw
from benchmarks import generators
from benchmarks.harness import Figure, expect, timed

GUESTS, MOVES = 500, 15
PATIENCE = 120  # seconds
OPEN = """
import time
import seatwise as sw
problem = sw.load("problem.json")
editor = sw.edit(problem, save_to="plan.json")
display(editor)
"""
CHECK = "started = time.perf_counter(); sw.check(problem, editor.solution); print(time.perf_counter() - started)"


def figures() -> Iterator[Figure]:
    for room, document in _problems(Random(1)).items():
        with TemporaryDirectory() as folder:
            move, check = _measure(sw.parse(document), Path(folder))
        met = move <= 3 * check + 0.05
        yield Figure(f"one move, {room}", move, "one check", check, "at most 3 checks and 50 ms", met)


def _problems(rng: Random) -> dict[str, generators.Document]:
    wedding = generators.wedding(rng, GUESTS)
    banquet = generators.crew(rng, {"grid": [1, GUESTS]}) | {"layout": {"tables": [{"seats": 10, "count": 50}]}}
    banquet["rules"] = [{"rule": "share", "weight": 1}]
    hall = generators.bench_with_wishes(rng, GUESTS) | {"layout": {"grid": [20, 25]}}
    return {"a wedding at open tables": wedding, "round tables with shared traits": banquet, "rows with pairs": hall}


def _measure(problem: sw.Seating, folder: Path) -> tuple[float, float]:
    rng = Random(1)
    plan = dict(zip(problem.room.seats, rng.sample(problem.roster.names, GUESTS), strict=False))
    (folder / "problem.json").write_text(json.dumps(problem.to_dict()))
    sw.save_solution(problem, plan, folder / "plan.json")
    manager, client = start_new_kernel(cwd=str(folder))

    def printed(code: str) -> str:
        texts: list[str] = []
        reply = client.execute_interactive(
            code, timeout=PATIENCE, output_hook=lambda message: texts.append(message["content"].get("text", ""))
        )
        expect(reply["content"]["status"], "ok", code)
        return "".join(texts).strip()

    def swap(a: str, b: str) -> list[str]:
        """The kinds of message that answer it."""
        gesture = {"action": "move", "source": f"seat:{a}", "target": f"seat:{b}"}
        content = {"comm_id": editor, "data": {"method": "custom", "content": gesture}}
        client.shell_channel.send(client.session.msg("comm_msg", content))
        answers: list[dict[str, Any]] = []
        while not answers or answers[-1]["content"].get("execution_state") != "idle":
            answers.append(client.get_iopub_msg(timeout=PATIENCE))
        return [answer["msg_type"] for answer in answers if answer["msg_type"] != "status"]

    try:
        editor = printed(OPEN + "print(editor.model_id)")
        moves, checks = [], []
        for _ in range(MOVES):
            a, b = rng.sample(list(plan), 2)
            plan[a], plan[b] = plan[b], plan[a]
            seconds, answers = timed(partial(swap, a, b))
            expect(answers, ["comm_msg", "update_display_data"], "the answer to a move")
            expect(sw.load_solution(problem, folder / "plan.json"), plan, "the saved plan")
            moves.append(seconds)
            checks.append(float(printed(CHECK)))
        return median(moves), median(checks)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
