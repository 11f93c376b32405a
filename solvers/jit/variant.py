"""A kernel for one set of argument types, on its way from source to memory."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from seatwise.models.common.garbage import uncollected
from seatwise.solvers.jit import cache
from seatwise.solvers.jit.cold import ONCE, Caller, NotCompiled, WaitFor, announce, compiles_in_process
from seatwise.solvers.runtime.clock import current_clock
from seatwise.solvers.runtime.run import Run, await_result, finish_before_exit, in_background


class Variant(NotCompiled):
    def __init__(self, dispatcher: Any, signature: Sequence[Any], caller: Caller) -> None:
        self._dispatcher, self._signature, self._caller = dispatcher, signature, caller
        self._family: cache.Family = dispatcher._cache.family
        self.name = dispatcher._cache.name_of(signature)

    def provide(self) -> None:
        """Load it, wait for it or raise it, as the caller wishes."""
        if self._caller.waits_for is not WaitFor.NOTHING:
            self.wait(self._caller.run)
        elif self.is_stored or not self._is_to_come:  # if no compiler will ever bring it, the caller must
            self.compile()
        else:
            raise self

    @property
    def is_stored(self) -> bool:
        return cache.read(self.name) is not None

    @property
    def _is_to_come(self) -> bool:
        """Whether the compiler knows its family, and has not finished that yet."""
        return self._family.is_built_in and not self._family.is_complete

    def order(self, *, urgent: bool = False) -> bool:
        if self._caller.waits_for is not WaitFor.BACKEND and self.is_stored:
            return False
        if compiles_in_process() or not self._is_to_come:
            return False
        from seatwise.solvers.jit import orders

        return orders.place(self.name, urgent=urgent)

    def wait(self, run: Run | None) -> None:
        if self.order(urgent=True):
            announce(ONCE)
            self.poll(run, urgent=True)
        self.compile()

    def compile(self) -> None:
        """On another thread, as LLVM would hold up or drop a Ctrl-C. Collecting garbage would add a tenth."""
        with current_clock().paused(), self._alone(), uncollected():
            compiled = in_background(lambda: self._dispatcher.compile(self._signature))
            finish_before_exit([compiled])  # LLVM crashes if the process ends under it
            await_result(compiled)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """If another process is compiling it, wait for that one."""
        with ExitStack() as held:
            if not self.is_stored and (folder := cache.folder()):
                from seatwise.solvers.jit import orders

                announce(ONCE)
                with suppress(OSError):
                    held.enter_context(orders.lock(folder, self.name))
            elif not self.is_stored:
                announce("compiling in every process, as no cache folder is writable; NUMBA_CACHE_DIR can name one")
            yield
