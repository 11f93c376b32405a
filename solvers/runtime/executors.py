"""Running tasks on a `concurrent.futures.Executor` or a Dask cluster, and calling them off again."""

import pickle
import sys
import tempfile
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from seatwise.models.common.errors import InputError, needs_extra, quote
from seatwise.solvers.executors import perform
from seatwise.solvers.runtime.run import POLL, OutOfTime, Run, in_background
from seatwise.solvers.runtime.workers import installed_version

if TYPE_CHECKING:
    from distributed import Client

Task = TypeVar("Task")
Answer = TypeVar("Answer")
AnyExecutor: TypeAlias = "Executor | Client"

_CONNECT_WITHIN = 10  # seconds
_ATTEMPTS = 3


class Lost(OutOfTime):
    """The executor failed to run a task. Like a time limit, it ends a search without its whole answer."""


@contextmanager
def connect(address: str) -> Iterator["Client"]:
    """A client of the Dask scheduler at that address, and of no other."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(needs_extra("a cluster needs Dask", "dask"), ("scheduler",)) from None
    mend = "give the address that `dask scheduler` prints, such as tcp://HOST:8786"
    host, _, port = address.rpartition("/")[2].rpartition(":")
    if not host or not port.isdecimal():  # Dask would guess, or start a cluster of its own
        raise InputError(f"{quote(address)} lacks a host or a port; {mend}", ("scheduler",))
    try:
        client = Client(address, timeout=_CONNECT_WITHIN, set_as_default=False)
    except (OSError, ValueError, TypeError, OverflowError):
        raise InputError(f"no scheduler answers at {quote(address)}; {mend}", ("scheduler",)) from None
    try:
        yield client
    finally:
        client.close()


class Pool:
    """Any Executor. One that does not tell its size is taken to have `run.workers`."""

    def __init__(self, executor: Any, run: Run) -> None:
        self.executor, self.run = executor, run
        self.size: int = getattr(executor, "_max_workers", run.workers)

    def map(
        self, work: Callable[[Task, Run], Answer], tasks: Iterator[Task]
    ) -> Generator[list[tuple[Task, Answer | Lost]]]:
        """The tasks that have ended, with their answers, several times a second.

        Tasks are drawn only as workers need them. They and `work` must pickle. Running tasks are
        stopped, through their Run, when the time is up or this generator is closed.
        """
        running: dict[Any, tuple[Task, int]] = {}
        ended: SimpleQueue[Any] = SimpleQueue()

        def start(task: Task, attempt: int) -> None:
            future = self._start(pickle.dumps((work, task)), stop_flag)
            running[future] = task, attempt
            future.add_done_callback(ended.put)

        with self._stop_flag() as stop_flag:
            try:
                while True:
                    self.run.check()
                    self._refresh()
                    while len(running) < 2 * max(1, self.size) and (task := next(tasks, None)) is not None:
                        start(task, 1)
                    if not running:
                        return
                    try:
                        future = ended.get(timeout=POLL)
                    except Empty:
                        yield []
                        continue
                    (task, attempt), answer = running.pop(future), self._answer(future)
                    if isinstance(answer, Lost) and attempt < _ATTEMPTS:
                        start(task, attempt + 1)
                    else:
                        yield [(task, answer)]
            finally:
                for future in running:
                    self._cancel(future)

    def _start(self, payload: bytes, stop_flag: str | None) -> Any:
        try:
            return self._submit(perform, installed_version(), payload, self.run.remaining, stop_flag)
        except Exception as error:
            raise Lost(f"the executor takes no more work ({error})") from error

    def _answer(self, future: Any) -> Any:
        try:
            return future.result()
        except (BrokenExecutor, CancelledError) as error:
            return Lost(f"the executor lost a task ({type(error).__name__})")
        except ImportError as error:
            cause = f"a worker lacks a module ({error}); install Seatwise {installed_version()} on every worker"
            raise InputError(cause, ("executor",)) from None
        except Exception as error:
            if type(error).__name__ == "KilledWorker":  # Dask's, which need not be installed
                return Lost("every worker that took a task died")
            raise

    @contextmanager
    def _stop_flag(self) -> Iterator[str | None]:
        """Threads and processes cannot be cancelled, so their tasks run only while this folder exists."""
        from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

        if isinstance(self.executor, ProcessPoolExecutor | ThreadPoolExecutor):
            with tempfile.TemporaryDirectory(prefix="seatwise-") as folder:
                yield folder
        else:
            yield None

    def _submit(self, *call: Any) -> Any:
        return self.executor.submit(*call)

    def _cancel(self, future: Any) -> None:
        future.cancel()

    def _refresh(self) -> None:
        """Bring `size` up to date."""


class _Cluster(Pool):
    """A Dask Client, whose workers come and go. Nothing here waits for the scheduler, which may be gone."""

    def __init__(self, client: "Client", run: Run) -> None:
        super().__init__(client, run)
        self._thread_counts: Future[dict[str, int]] = in_background(client.nthreads)
        self._asked = time.monotonic()
        self._told = False

    def _submit(self, *call: Any) -> Any:
        return self.executor.submit(*call, pure=False)

    def _cancel(self, future: Any) -> None:
        future.release()

    def _refresh(self) -> None:
        if self.executor.status != "running":  # what is submitted from now on would never end
            raise Lost("the connection to the scheduler was lost")
        if not self._thread_counts.done() or self._thread_counts.exception():
            return
        self.size = sum(self._thread_counts.result().values())
        if time.monotonic() > self._asked + 1:
            self._thread_counts, self._asked = in_background(self.executor.nthreads), time.monotonic()
            if not self.size and not self._told:
                print("seatwise: the cluster has no workers; waiting for `dask worker`", file=sys.stderr)
            self._told = not self.size


def as_pool(executor: AnyExecutor, run: Run) -> Pool:
    if isinstance(executor, Executor):
        return Pool(executor, run)
    if "distributed" in sys.modules and isinstance(executor, sys.modules["distributed"].Client):
        if executor.asynchronous or executor.status != "running":
            raise InputError("this Dask Client is closed or asynchronous; open a plain one", ("executor",))
        return _Cluster(executor, run)
    cause = f"expected a concurrent.futures.Executor or a Dask Client, not {quote(executor)}"
    raise InputError(cause, ("executor",))
