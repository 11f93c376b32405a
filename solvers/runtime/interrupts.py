"""Making sure that Ctrl-C or the time limit ends a call.

Python raises KeyboardInterrupt in whatever the main thread is running. If that is a finalizer, as it often is
after a garbage collection, or a library's bare `except`, the exception is dropped and the search would go on.

The module `signal` wraps `_signal` to make an enum of each handler, which takes longer than a small search does.
"""

import _signal as signal  # type: ignore[import-not-found]
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from seatwise.solvers.runtime.run import OutOfTime, Run
from seatwise.solvers.runtime.watchdog import Enforced, is_importing

_always_raise = False


def raise_on_interrupt(always: bool = True) -> None:
    """From now on Ctrl-C, or a notebook's Stop, makes every call raise KeyboardInterrupt.

    Otherwise a call returns what it has found so far, and the loop or the Run All around it goes on.
    """
    global _always_raise
    _always_raise = bool(always)


def keeps_partial_results() -> bool:
    """Whether a call that is interrupted may return what it has."""
    return not _always_raise


@contextmanager
def interruptible(run: Run) -> Iterator[None]:
    """A block that may end at any line: in OutOfTime soon after the run ends, or in KeyboardInterrupt.

    Ctrl-C also stops the run, so the block ends in KeyboardInterrupt even if the first one is dropped.
    """
    usual = signal.getsignal(signal.SIGINT) if threading.current_thread() is threading.main_thread() else None
    if not callable(usual):
        with Enforced(run):
            yield
        return
    pressed = False

    def on_ctrl_c(number: int, frame: FrameType | None) -> None:
        nonlocal pressed
        try:
            usual(number, frame)  # a program's own handler may choose not to interrupt
        except KeyboardInterrupt:
            again, pressed = pressed, True
            run.stop()
            # An outer call's handler raises for the inner to hear.
            if again or signal.getsignal(signal.SIGINT) is not on_ctrl_c or not is_importing(frame):
                raise

    try:
        signal.signal(signal.SIGINT, on_ctrl_c)
        with Enforced(run):
            yield
    except OutOfTime:
        if not pressed:
            raise
    finally:
        if (chosen := signal.signal(signal.SIGINT, usual)) not in (on_ctrl_c, None):
            signal.signal(signal.SIGINT, chosen)  # by a handler or a backend meanwhile
    if pressed:
        raise KeyboardInterrupt
