"""How kernels are compiled: once, cached on disk, and without blocking Ctrl-C."""

import atexit
from collections.abc import Callable
from concurrent.futures import wait
from typing import Any, TypeVar, cast

import numba
from numba.extending import models, register_jitable, register_model, typeof_impl

from seatwise.solvers.kernels.cache import cache_for
from seatwise.solvers.runtime.clock import current_clock
from seatwise.solvers.runtime.run import await_result, in_background

F = TypeVar("F", bound=Callable[..., Any])
C = TypeVar("C", bound=type)

# Kernels allocate nothing, so reference counting, which costs more than most of our steps, can be off.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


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
    dispatcher._cache = cache_for(function)
    compile_for = dispatcher._compile_for_args

    def compile_aside(*arguments: Any) -> Any:
        with current_clock().paused():
            compiled = in_background(lambda: compile_for(*arguments))
            atexit.register(wait, [compiled])  # LLVM crashes if the process ends under it
            return await_result(compiled)

    dispatcher._compile_for_args = compile_aside
    return cast(F, dispatcher)


def bundle(fields: C) -> C:
    """A NamedTuple of arrays that steps hand to each other whole.

    Numba would take it apart at every call, into seven numbers an array, and that is slow to compile.
    """
    typeof_impl.register(fields)(lambda value, _: _Bundle([numba.typeof(field) for field in value], fields))
    return fields


class _Bundle(numba.types.NamedTuple):  # type: ignore[misc]
    pass


@register_model(_Bundle)
class _AsOneArgument(models.TupleModel):  # type: ignore[misc]
    def get_argument_type(self) -> Any:
        return self.get_value_type()

    def as_argument(self, builder: Any, value: Any) -> Any:
        return value

    def from_argument(self, builder: Any, value: Any) -> Any:
        return value
