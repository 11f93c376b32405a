"""What every suite shares: timing, checking an answer, and the form of a figure."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Figure:
    """One row of the results: the same work done by us and by a yardstick."""

    work: str
    ours: float
    yardstick: str
    theirs: float
    target: str = ""  # in words; empty for a comparison with no target
    met: bool | None = None
    unit: str = "s"  # or "MB"; or "bound", in points; or "points" or "runs", where more is better
    aim: int | None = None  # an advantage beyond the target, which is judged apart


def in_a_fresh_process(work: Callable[..., T], *arguments: Any) -> T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def timed(work: Callable[[], T], repeats: int = 1) -> tuple[float, T]:
    """The least wall time over the repeats, and the last answer."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - started)
    return min(times), answer


def in_turns(rounds: int, *timings: Callable[[], float]) -> list[float]:
    """The least of each timing. Taken in turns, they see the same swings in the machine's speed."""
    return list(map(min, zip(*([timing() for timing in timings] for _ in range(rounds)), strict=True)))


def expect(found: object, known: object, what: str) -> None:
    """A fast wrong answer is no result."""
    if found != known:
        raise AssertionError(f"{what}: got {found}, but the known answer is {known}")


def peak_megabytes() -> float:
    """The most memory that this process has held so far."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 2**20 if sys.platform == "darwin" else peak / 2**10
