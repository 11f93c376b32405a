"""MiniZinc's benchmark models: flattened for Seatwise, solved, and held against what is known of them."""

import gc
import json
import math
import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import seatwise as sw
from benchmarks import cases
from benchmarks.harness import timed
from seatwise.solvers.backends import Solver

FOLDER = cases.FOLDER / "minizinc"
SECONDS, SHIFT = 5, 0.05


class Outcome(NamedTuple):
    status: str
    score: int | None
    seconds: float


class Case(NamedTuple):
    id: str
    files: tuple[str, ...]
    goal: str
    status: str | None  # that some solver proved
    score: int | None  # the optimum, or else the best known

    def flatten(self, configuration: Path, folder: Path) -> Path:
        flat = folder / f"{self.id}.fzn"
        command = ["minizinc", "-c", "--solver", str(configuration), "--no-output-ozn", "-o", str(flat), *self.files]
        subprocess.run(command, cwd=FOLDER, check=True, capture_output=True)
        return flat

    def answers(self, configuration: Path, flat: Path) -> bool:
        """Whether MiniZinc gets a verdict from Seatwise, if only that the time ran out."""
        command = ["minizinc", "--solver", str(configuration), "--statistics", str(flat)]
        done = subprocess.run([*command, "--fzn-flags", "-t 1000"], capture_output=True, text=True)
        verdicts = {"=====UNSATISFIABLE": "impossible", "==========": "optimal", "----------": "solved"}
        status = next((word for mark, word in verdicts.items() if mark in done.stdout), "unknown")
        score = re.search(r"objective=(-?\d+)", done.stdout)
        self.confirm(Outcome(status, int(score[1]) if score else None, 0))
        return done.returncode == 0 and "=====ERROR" not in done.stdout

    def is_finished_by(self, outcome: Outcome) -> bool:
        proved = outcome.status in ("optimal", "impossible") or (outcome.status, self.goal) == ("solved", "satisfy")
        return proved and outcome.seconds <= SECONDS

    def confirm(self, outcome: Outcome) -> None:
        """Raises if the two cannot both be true."""
        has_one, known_to_have = (
            outcome.status in ("solved", "optimal"),
            self.status == "solved" or self.score is not None,
        )
        conflict = (has_one and self.status == "impossible") or (outcome.status == "impossible" and known_to_have)
        if outcome.score is not None and self.score is not None:
            better_by = (outcome.score - self.score) * (1 if self.goal == "maximize" else -1)
            conflict |= (better_by > 0 and self.status == "optimal") or (better_by < 0 and outcome.status == "optimal")
        if conflict:
            raise AssertionError(f"{self.id}: got {outcome}, but it is known to be {self.status} with {self.score}")


def load() -> list[Case]:
    lines = map(json.loads, (FOLDER / "cases.jsonl").read_text(encoding="utf-8").splitlines())
    return [Case(line["id"], tuple(line["files"]), line["goal"], line["status"], line["score"]) for line in lines]


def solved(case: Case, model: sw.Model, backend: str | Solver) -> Outcome:
    try:
        seconds, result = timed(lambda: sw.solve(model, backend=backend, workers=1, time_limit=SECONDS))
    except sw.Unsupported:
        return Outcome("unsupported", None, 0)
    case.confirm(outcome := Outcome(result.status, result.score, seconds))
    return outcome


def summary(listed: Sequence[Case], outcomes: Sequence[Outcome]) -> tuple[int, float]:
    """How many were finished, and the shifted geometric mean, in which any other counts as twice the limit."""
    times = [own.seconds for case, own in zip(listed, outcomes, strict=True) if case.is_finished_by(own)]
    padded = times + [2 * SECONDS] * (len(listed) - len(times))
    return len(times), math.exp(fmean(math.log(seconds + SHIFT) for seconds in padded)) - SHIFT


def finished_and_mean(files: Mapping[Case, Path], backend: str | Solver) -> tuple[int, float]:
    for n in 8, 70:  # to load both kernels
        sw.solve(sw.Queens(n=n), backend=backend, time_limit=1)
    gc.freeze()  # or a collection would charge the libraries' objects to some short solve
    return summary(list(files), [solved(case, sw.load(flat), backend) for case, flat in files.items()])
