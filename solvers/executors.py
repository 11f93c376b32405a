"""The function that executors are sent. It is pickled by this name, so it can never move."""

import pickle
from pathlib import Path
from typing import Any

from seatwise.models.common.errors import InputError
from seatwise.solvers.runtime.workers import TaskRun, dask_wants_task, installed_version


def perform(version: str, payload: bytes, seconds: float, stop_flag: str | None) -> Any:
    """What a worker runs. Every release keeps this name and signature, so that any two can compare."""
    if version != installed_version():
        cause = f"a worker has Seatwise {installed_version()}, not {version}; install the same version on every worker"
        raise InputError(cause, ("executor",))
    work, task = pickle.loads(payload)
    return work(task, TaskRun(seconds, dask_wants_task() if stop_flag is None else Path(stop_flag).exists))
