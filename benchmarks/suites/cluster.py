"""Clusters and checkpoints.

What a Dask cluster and a checkpoint cost on a long count of queens. A real scheduler and two one-thread workers run
on this machine, warmed up, and share its cores with the client. Times are the least of several runs, taken in turns.
Memory is the peak of a fresh process that records every piece of a made-up job in a checkpoint, so that only the
bookkeeping grows.
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import seatwise as sw
from benchmarks import loopback
from benchmarks.harness import Figure, expect, in_turns, timed
from seatwise.solvers.count.checkpoint import Header, opened
from seatwise.solvers.counting.dispatch import add_up
from seatwise.solvers.counting.job import Job
from seatwise.solvers.counting.threads import on_threads
from seatwise.solvers.runtime.executors import connect

EIGHTEEN = 666090624  # OEIS A000170
ROUNDS = 7


def figures() -> Iterator[Figure]:
    yield from _overheads()
    few, many = _peak_memory(1000), _peak_memory(100_000)
    target = "at most 10% more"
    yield Figure("record 100,000 pieces", many, "1,000 pieces", few, target, many <= 1.1 * few, "MB")


def _overheads() -> Iterator[Figure]:
    def seconds(**options: Any) -> float:
        elapsed, result = timed(lambda: sw.count(sw.Queens(n=18), workers=2, **options))
        expect(result.count, EIGHTEEN, "18 queens")
        return elapsed

    sw.count(sw.Queens(n=17))
    with loopback.cluster() as cluster, connect(cluster.address) as client:
        cluster.add_worker()
        cluster.add_worker()
        client.wait_for_workers(2, timeout=120)
        seconds(executor=client)
        local, remote = in_turns(ROUNDS, seconds, lambda: seconds(executor=client))
    work, target = "count 18 queens, two Dask workers", "85% of the speed"
    yield Figure(work, remote, "two local threads", local, target, local >= 0.85 * remote)
    with tempfile.TemporaryDirectory() as folder:
        fresh = (Path(folder, str(turn)) for turn in range(ROUNDS))
        bare, recorded = in_turns(ROUNDS, seconds, lambda: seconds(checkpoint=next(fresh)))
    work, target = "count 18 queens with a checkpoint", "under 3% slower"
    yield Figure(work, recorded, "without", bare, target, recorded < 1.03 * bare)


class _Ones(Job):
    method = "ones"

    def __init__(self, pieces: int) -> None:
        self.pieces = pieces

    def count(self, piece: int, run: sw.Run) -> Iterator[int]:
        time.sleep(0.0001)
        yield 1


def _peak_memory(pieces: int) -> float:
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as process:
        return process.submit(_record, pieces).result()


def _record(pieces: int) -> float:
    job, header = _Ones(pieces), Header("", "", "", {}, "", pieces)
    with tempfile.TemporaryDirectory() as folder, opened(Path(folder, "ones"), header) as checkpoint:
        total = sum(add_up(job, partial(on_threads, job, run=sw.Run()), record=checkpoint.record))
    expect(total, pieces, "the made-up job")
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
