"""Counting 21 to 24 queens.

**An estimate, not a measurement.** A random sample of each board's pieces was timed on one core. Times drawn from
that sample were then dealt, piece by piece, to whichever core was free first. Starting workers, the scheduler and the
network are left out.
"""

import heapq
import random
import statistics
from collections.abc import Iterator

import seatwise as sw
from benchmarks.harness import timed
from seatwise.solvers.counting.dispatch import choose_job
from seatwise.solvers.counting.job import Job
from seatwise.solvers.lowering import lower

SAMPLES = {21: 100, 22: 40, 23: 12, 24: 6}  # pieces timed for each n
CORES = 64, 1024


def figures() -> Iterator[str]:
    sw.count(sw.Queens(n=17))  # to warm up
    rng = random.Random(0)
    lines = [
        "| n | pieces | sampled | seconds a piece: least, mean, most | one core, with standard error "
        + "".join(f"| {cores:,} cores " for cores in CORES)
        + "|",
        "|---" * (5 + len(CORES)) + "|",
    ]
    for n, size in SAMPLES.items():
        job = choose_job(lower(sw.Queens(n=n), "count").model, sw.Run())
        times = [_piece_seconds(job, piece) for piece in rng.sample(range(job.pieces), size)]
        mean = statistics.mean(times)
        error = statistics.stdev(times) / size**0.5 / mean
        spans = [_makespan(rng.choices(times, k=job.pieces), cores) for cores in CORES]
        cells = [n, f"{job.pieces:,}", size, f"{min(times):.2f}, {mean:.2f}, {max(times):.2f}"]
        cells += [f"{_duration(mean * job.pieces)} ± {error:.0%}", *map(_duration, spans)]
        lines.append(f"| {' | '.join(map(str, cells))} |")
    yield "\n".join(lines)


def _piece_seconds(job: Job, piece: int) -> float:
    return timed(lambda: sum(job.count(piece, sw.Run())))[0]


def _makespan(times: list[float], cores: int) -> float:
    free_at = [0.0] * cores
    for seconds in times:
        heapq.heapreplace(free_at, free_at[0] + seconds)
    return max(free_at)


def _duration(seconds: float) -> str:
    for unit, length in ("days", 86400), ("h", 3600), ("min", 60):
        if seconds >= 2 * length:
            return f"{seconds / length:.1f} {unit}"
    return f"{seconds:.1f} s"
