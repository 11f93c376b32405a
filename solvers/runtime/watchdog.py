"""Ending work that does not look at the clock.

A search calls `run.check()` and so ends itself. Lowering, flattening, encoding and reasoning are thousands of loops
that do not, and nor need a backend of the user's. For them a watchdog thread raises OutOfTime in the working thread,
at whatever line it has reached, just as Ctrl-C raises KeyboardInterrupt.
"""

import os
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from itertools import dropwhile, takewhile
from types import FrameType
from typing import TypeVar

from seatwise.solvers.runtime.clock import current_clock
from seatwise.solvers.runtime.run import GRACE, POLL, OutOfTime, Run, in_background

T = TypeVar("T")

# An exception at an arbitrary line of these could leave a lock held, or a clock stopped.
_BOOKKEEPING = (
    "concurrent.",
    "contextlib",
    "filelock",
    "queue",
    "threading",
    "weakref",
    "seatwise.solvers.jit.",
    "seatwise.solvers.runtime.",
)


class Enforced:
    """A block that gets OutOfTime, at any line, if it is still running `GRACE` seconds after its run has ended.

    Of nested blocks only the innermost counts. Python cannot interrupt a single call of native code.
    """

    def __init__(self, run: Run) -> None:
        self.run = run

    def __enter__(self) -> None:
        self.thread, self.handling = threading.get_ident(), sys.exception()
        self.is_open, self.was_seen, self.was_interrupted = True, False, False
        _watchdog.add(self)

    def __exit__(self, kind: object, error: BaseException | None, _: object) -> None:
        self.is_open = False
        _watchdog.forget_closed(self.thread)
        # A library may have dropped the exception, or wrapped it in one of its own.
        if self.was_interrupted and isinstance(error, Exception | None) and not isinstance(error, OutOfTime):
            raise OutOfTime from error


class _Watchdog:
    """Its thread lives only while there are blocks to watch."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._blocks: dict[int, list[Enforced]] = {}  # by thread, from the outermost in
        self._is_awake = False

    def add(self, block: Enforced) -> None:
        with self._lock:
            if not self._is_awake:
                threading.Thread(target=self._watch, name="seatwise watchdog", daemon=True).start()
                self._is_awake = True
            self._blocks.setdefault(block.thread, []).append(block)

    def forget_closed(self, thread: int) -> None:
        with self._lock:
            blocks = self._blocks.pop(thread, [])
            if still_open := list(takewhile(lambda block: block.is_open, blocks)):
                self._blocks[thread] = still_open

    def _watch(self) -> None:
        while True:
            time.sleep(POLL)
            with self._lock:
                for thread in list(self._blocks):
                    self.forget_closed(thread)
                self._is_awake = bool(self._blocks)
                if not self._is_awake:
                    return
                for blocks in self._blocks.values():
                    _interrupt_if_overdue(blocks[-1])


def _interrupt_if_overdue(block: Enforced) -> None:
    """Never at the first look, so that a moment's work is done even when no time is left."""
    if block.was_seen and block.run.overdue > GRACE:
        import ctypes

        if _is_safe_to_interrupt(block):
            block.was_interrupted = True
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(block.thread), ctypes.py_object(OutOfTime))
    block.was_seen = True


def _is_safe_to_interrupt(block: Enforced) -> bool:
    """Not while it imports, keeps the books of threads, or cleans up after an exception."""
    frame = sys._current_frames().get(block.thread)
    modules = _modules(frame)
    if not any(module.startswith("seatwise.solvers.") for module in modules):  # Ctrl-C cut the block's exit short
        return False
    handled = sys._current_exceptions().get(block.thread)
    handling = handled[1] if isinstance(handled, tuple) else handled  # a tuple up to Python 3.11
    return handling is block.handling and not modules[0].startswith(_BOOKKEEPING) and not is_importing(frame)


def is_importing(frame: FrameType | None) -> bool:
    """Whether this frame runs within an import that Seatwise began. A library that is half imported stays broken."""
    outside = dropwhile(lambda module: not module.startswith("importlib._bootstrap"), _modules(frame))
    return any(module.startswith("seatwise.") for module in outside)


def _modules(frame: FrameType | None) -> list[str]:
    """Of a stack's frames, from the innermost out."""
    return [caller.f_globals.get("__name__", "") for caller, _ in traceback.walk_stack(frame)] if frame else []


_watchdog = _Watchdog()
if hasattr(os, "register_at_fork"):  # the child has none of the threads
    os.register_at_fork(after_in_child=lambda: _Watchdog.__init__(_watchdog))


def each_enforced(items: Iterator[T], run: Run) -> Iterator[T]:
    """For a lazy search: the reader's own work between two items is never interrupted."""
    while True:
        with Enforced(run):
            try:
                item = next(items)
            except StopIteration:
                return
        yield item


def with_watchdog(
    work: Callable[[], T], stop_flag: Run, hard_limit: float, *, on_poll: Callable[[], None] | None = None
) -> "Future[T] | None":
    """The work once it has ended, or None if it is still running after `hard_limit` seconds.

    Work that is stuck in native code is abandoned. `stop_flag` is stopped however the wait ends.
    `on_poll` may end the wait by raising.
    """
    clock = current_clock()
    deadline = clock.now() + hard_limit
    try:
        future = in_background(work)
        while not wait([future], POLL).done:
            if on_poll:
                on_poll()
            if clock.now() > deadline:
                return None
        return future
    finally:
        stop_flag.stop()
