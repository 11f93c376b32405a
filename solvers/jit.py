"""How kernels are compiled: once, cached on disk, and without blocking Ctrl-C."""

import hashlib
import inspect
import sys
from collections.abc import Callable
from concurrent.futures import wait
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

from seatwise.solvers.run import CLOCK, await_result, in_background

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing, so reference counting, which costs more than most of our steps, can be off.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_ANNOUNCE_AFTER = 1.0  # seconds; loading from the cache takes less


def step(function: F) -> F:
    """A function that only kernels call. It may not allocate."""
    return cast(F, register_jitable(**_OPTIONS)(function))


def inlined(function: F) -> F:
    """A step that is always compiled into its callers."""
    return cast(F, register_jitable(forceinline=True, **_OPTIONS)(function))


def kernel(function: F) -> F:
    """A function that Python calls. It may not allocate, and runs without the GIL.

    Ctrl-C waits for a running kernel, so each call must be short.
    """
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    try:
        dispatcher._cache = _SourceKeyedCache(function)
        once = "once"
    except RuntimeError:
        once = "in each process, as no cache folder is writable (NUMBA_CACHE_DIR can name one)"
    compile_for = dispatcher._compile_for_args

    def compile_aside(*arguments: Any) -> Any:
        with CLOCK.paused():
            compiled = in_background(lambda: compile_for(*arguments))
            if not wait([compiled], _ANNOUNCE_AFTER).done:
                print(
                    f"seatwise: compiling a search kernel, which takes some seconds {once}", file=sys.stderr
                )
            return await_result(compiled)

    dispatcher._compile_for_args = compile_aside
    return cast(F, dispatcher)


class _SourceKeyedCache(FunctionCache):  # type: ignore[misc]
    """Numba watches only a kernel's own file; this also watches the files that it can call into."""

    def _index_key(self, signature: Any, codegen: Any) -> tuple[Any, ...]:
        sources = _digest(Path(inspect.getfile(self._py_func)).parent)
        return (*super()._index_key(signature, codegen), sources, numba.config.BOUNDSCHECK)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except OSError:
            return  # a full disk costs the next run a compile, nothing more


@cache
def _digest(folder: Path) -> str:
    """Of the kernel's folder and of what all kernels share."""
    shared = [Path(__file__), Path(__file__).with_name("words.py")]
    return hashlib.sha256(
        b"".join(path.read_bytes() for path in shared + sorted(folder.glob("*.py")))
    ).hexdigest()
