"""The parent's side of a solver's child process. A child that has finished its work is kept for the next call."""

import atexit
import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, Literal, NamedTuple, cast

from seatwise.models.core import Model
from seatwise.solvers.backends.outside.catalogue import PREFIX
from seatwise.solvers.runtime.answers import BackendError, Unsupported, Values
from seatwise.solvers.runtime.clock import current_clock
from seatwise.solvers.runtime.run import POLL, Run

WORKER = f"{__package__}.worker"
READ_AHEAD = 1000  # solutions; then the child waits for the caller

# The last three end a request. The child also says `done` once it has loaded its solver.
Kind = Literal["built", "solution", "done", "refused", "failed"]


class Request(NamedTuple):
    model: Model
    wants_all: bool
    workers: int
    seed: int | None


class Child:
    def __init__(self, solver: str) -> None:
        self.name, self.is_idle = PREFIX + solver, False
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        lifeline, self._lifeline = os.pipe()  # it closes with this process, however that ends
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", WORKER, solver, str(lifeline)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,  # Ctrl-C is for the parent to act on
            pass_fds=[lifeline] if sys.platform == "linux" else [],
        )
        os.close(lifeline)
        self._requests, self._replies = cast(IO[bytes], self.process.stdin), cast(IO[bytes], self.process.stdout)
        self._messages: queue.Queue[tuple[Kind, Any] | None] = queue.Queue(READ_AHEAD)
        self._reader = threading.Thread(target=self._read, name=self.name, daemon=True)
        self._reader.start()

    def answers(self, request: Request, run: Run) -> Iterator[Values]:
        data = pickle.dumps(request)
        self.is_idle = False
        with suppress(BrokenPipeError):  # the reader reports its end
            self._requests.write(data)
            self._requests.flush()
        yield from self.until_done(run)

    def until_done(self, run: Run) -> Iterator[Values]:
        while True:
            kind, content = self._next_message(run)
            if kind == "built":
                run.built()
            elif kind == "solution":
                yield content
            elif kind == "failed":
                raise BackendError(f"{self.name} failed: {content}")
            else:
                self.is_idle = True
                if kind == "refused":
                    raise Unsupported(f"{self.name} {content}")
                return

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self._lifeline)
        while self._reader.is_alive():
            with suppress(queue.Empty):
                self._messages.get(timeout=0.001)
        for file in (self._requests, self._replies, self._log):
            with suppress(OSError):
                file.close()

    def _next_message(self, run: Run) -> tuple[Kind, Any]:
        while True:
            run.check()
            try:
                message = self._messages.get(timeout=POLL)
            except queue.Empty:
                continue
            if message is not None:
                return message
            status = self.process.wait()
            self._log.seek(0)
            last_words = self._log.read().decode(errors="replace").strip().splitlines()[-1:]
            raise BackendError(": ".join([f"{self.name} ended with the status {status}", *last_words]))

    def _read(self) -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                self._messages.put(pickle.load(self._replies))
        self._messages.put(None)


_idle: dict[tuple[int, str], Child] = {}  # by the owner's process id too, since a fork inherits this


@contextmanager
def borrowed(solver: str, run: Run) -> Iterator[Child]:
    """A child that is ready for a request. If the block leaves it at work, it is killed."""
    key = os.getpid(), solver
    child = _idle.pop(key, None)
    if child is not None and child.process.poll() is not None:
        child.close()
        child = None
    child = child or _started(solver, run)
    try:
        yield child
    finally:
        if not child.is_idle or _idle.setdefault(key, child) is not child:
            child.close()


def _started(solver: str, run: Run) -> Child:
    with current_clock().paused():  # like loading any other backend, it is no part of the solver's time
        child = Child(solver)
        try:
            list(child.until_done(run))
        except BaseException:
            child.close()
            raise
    return child


@atexit.register
def _close_idle() -> None:
    for key in [key for key in _idle if key[0] == os.getpid()]:
        _idle.pop(key).close()
