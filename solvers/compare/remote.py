"""Sharing a comparison's problems out to an executor. One worker runs every backend on a problem."""

import pickle
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import islice
from typing import NamedTuple

from seatwise.models.common.errors import InputError
from seatwise.solvers.compare.results import Trial
from seatwise.solvers.compare.trials import Entry, Protocol
from seatwise.solvers.runtime.executors import Lost, Pool
from seatwise.solvers.runtime.run import Run

MOST_IN_A_TASK = 64  # problems
_MEND = "define it in a module that they import"


class _Batch(NamedTuple):
    protocol: bytes
    entries: list[tuple[int, Entry]]


def on_pool(pool: Pool, protocol: Protocol, entries: Iterator[Entry]) -> Generator[dict[int, list[Trial]]]:
    """The trials of the problems that have ended, by their numbers, several times a second."""
    try:
        packed = pickle.dumps(protocol)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise InputError(f"a backend cannot be sent to workers ({error}); {_MEND}", ("backends",)) from None

    def batches() -> Iterator[_Batch]:
        # Batches grow with the work so far, so that the last is always a small part of a worker's share.
        numbered, drawn = enumerate(entries), 0
        while batch := list(islice(numbered, min(MOST_IN_A_TASK, 1 + drawn // (8 * max(1, pool.size))))):
            drawn += len(batch)
            yield _Batch(packed, batch)

    had_workers = time.monotonic()
    with closing(pool.map(_try_batch, batches())) as answers:
        for news in answers:
            report: dict[int, list[Trial]] = {}
            for batch, answer in news:
                if isinstance(answer, Lost):
                    report |= {number: protocol.failed(entry, str(answer)) for number, entry in batch.entries}
                else:
                    report |= answer
            yield report
            if pool.size:
                had_workers = time.monotonic()
            elif protocol.time_limit is not None and time.monotonic() > had_workers + protocol.time_limit:
                raise Lost("the cluster had no workers for longer than the time limit")


def _try_batch(batch: _Batch, run: Run) -> dict[int, list[Trial]]:
    try:
        protocol: Protocol = pickle.loads(batch.protocol)
    except (AttributeError, ImportError) as error:
        raise InputError(f"the workers lack a backend ({error}); {_MEND}", ("backends",)) from None
    return {number: trials for number, entry in batch.entries for trials in protocol.trials(entry, run)}
