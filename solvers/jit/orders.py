"""Has kernels compiled by another process, which outlives this one.

An order is an empty file in the cache folder, named after the kernel that is wanted. A compiler holds the lock of its
slot while it works, so a folder has one for each slot, whoever started it. Only a caller that waits fills several.
"""

import os
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from seatwise.solvers.jit import cache
from seatwise.solvers.runtime.run import Run

COMPILER = "seatwise.solvers.compiling"  # run, and never imported: it knows every backend
MOST_SLOTS = 4  # there are no more large kernels than that
MOST_STARTS = 3  # of the first compiler, by one process; if all of them die, callers compile for themselves
STARTING = 20.0  # seconds that a compiler may take to get its lock
NICENESS = 10  # of a compiler that nobody is waiting for

_children: dict[subprocess.Popen[bytes], Path] = {}  # each with its starting note
_starts: Counter[int] = Counter()


def lock(folder: Path, name: str) -> BaseFileLock:
    return FileLock(folder / f"{name}.lock")


def slot_lock(folder: Path, slot: int) -> BaseFileLock:
    return lock(folder, f"compiler.{slot}")


def starting_note(folder: Path, slot: int) -> Path:
    """It stands in for the slot's lock until the compiler has taken that."""
    return folder / f"compiler.{slot}.starting"


def open_orders(family: cache.Family) -> list[Path]:
    folder = cache.folder()
    return list(folder.glob(f"{family.stem}.*.order")) if folder else []


def place(name: str, *, urgent: bool) -> bool:
    """Order a kernel, and see that a compiler is at work. False if none can be."""
    if not (folder := cache.folder()) or not sys.executable or getattr(sys, "frozen", False):
        return False
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.order").touch()
        _reap()
        if not _fill(folder, 0, MOST_STARTS, urgent):
            return False
        if urgent:
            for slot in range(1, slots()):
                _fill(folder, slot, 1, urgent)
    except OSError:
        return False
    return True


def slots(workers: int | None = None) -> int:
    return min(Run(workers=workers).workers, MOST_SLOTS)


def _fill(folder: Path, slot: int, most_starts: int, urgent: bool) -> bool:
    """Whether the slot has a compiler, if need be a new one."""
    with suppress(Timeout), slot_lock(folder, slot).acquire(blocking=False):
        note = starting_note(folder, slot)
        with suppress(FileNotFoundError):
            if abs(time.time() - note.stat().st_mtime) < STARTING:
                return True
        if _starts[slot] >= most_starts:
            return False
        _starts[slot] += 1
        _children[_start(folder, slot, urgent)] = note
        note.touch()
    return True


def _reap() -> None:
    """A child that failed before it took its lock leaves its note behind."""
    for child, note in list(_children.items()):
        if child.poll() is not None:
            _children.pop(child, None)
            if child.returncode:
                note.unlink(missing_ok=True)


def _start(folder: Path, slot: int, urgent: bool) -> subprocess.Popen[bytes]:
    """With no pipe, terminal or folder of ours, so that nothing waits for it and our Ctrl-C does not reach it."""
    settings = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    if cache.NAMED:
        settings["NUMBA_CACHE_DIR"] = str(cache.NAMED)
    on_windows = ["CREATE_NO_WINDOW", "CREATE_NEW_PROCESS_GROUP", *([] if urgent else ["BELOW_NORMAL_PRIORITY_CLASS"])]
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", COMPILER, str(slot)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=folder.anchor,
        env=os.environ | settings,
        start_new_session=True,
        creationflags=sum(getattr(subprocess, flag, 0) for flag in on_windows),
    )
    if not urgent and hasattr(os, "setpriority"):
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process.pid, os.getpriority(os.PRIO_PROCESS, 0) + NICENESS)
    return process
