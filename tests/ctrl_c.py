"""Pressing Ctrl-C from a test."""

import gc
import os
import signal
import threading
from contextlib import contextmanager


@contextmanager
def handled_by(handler):
    before = signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


@contextmanager
def ctrl_c_after(seconds):
    """The handler is set because a run in the background starts with Ctrl-C ignored.

    The collector rests, or the interrupt might land in a finalizer of some other test's garbage.
    """
    timer = threading.Timer(seconds, os.kill, [os.getpid(), signal.SIGINT])
    with handled_by(signal.default_int_handler):
        gc.disable()
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            gc.enable()
