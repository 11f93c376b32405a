"""How kernels are compiled: once, in another process, and cached on disk."""

import os
from collections.abc import Callable, Mapping
from typing import Any, NoReturn, TypeVar, cast

import numba
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import models, overload, register_jitable, register_model, typeof_impl

from seatwise.solvers.jit import cache
from seatwise.solvers.jit.cold import NoJit, current_caller
from seatwise.solvers.jit.linking import StepCompiler
from seatwise.solvers.jit.variant import Variant
from seatwise.solvers.runtime.clock import current_clock

F = TypeVar("F", bound=Callable[..., Any])
C = TypeVar("C", bound=type)

# Kernels allocate nothing, so reference counting, which costs more than most of our steps, can be off.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

if hasattr(os, "register_at_fork"):  # a child must not inherit LLVM halfway through loading a kernel
    _lock = global_compiler_lock._lock
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


def step(function: F) -> F:
    """A function that only kernels call. It may not allocate."""
    return cast(F, register_jitable(pipeline_class=StepCompiler, forceinline=False, **_OPTIONS)(function))


def inlined(function: F) -> F:
    """A step that is always compiled into its callers."""
    return cast(F, register_jitable(pipeline_class=StepCompiler, forceinline=True, **_OPTIONS)(function))


def by_class(steps: Mapping[type, F]) -> F:
    """The step for the `by_reference` class of its first argument. The others are not even compiled."""
    named = {cls.__name__: function for cls, function in steps.items()}

    def chosen(*_: object) -> NoReturn:
        raise TypeError("only a kernel can call this")

    options = {"pipeline_class": StepCompiler, "forceinline": True, **_OPTIONS}
    overload(chosen, jit_options=options, strict=False)(lambda first, *_: named[first.origin_name])
    return cast(F, chosen)


def kernel(function: F) -> F:
    """A function that Python calls. It may not allocate, and runs without the GIL.

    Ctrl-C waits for a running kernel, so each call must be short.
    """
    if numba.config.DISABLE_JIT:
        return cast(F, _refuse)
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    dispatcher._cache = cache.KernelCache(function)

    def on_new_types(*arguments: Any) -> Any:
        with current_clock().paused():
            signature = tuple(map(dispatcher.typeof_pyval, arguments))
            Variant(dispatcher, signature, current_caller()).provide()
        return dispatcher.overloads[signature].entry_point

    dispatcher._compile_for_args = on_new_types
    return cast(F, dispatcher)


def _refuse(*_: object) -> NoReturn:
    raise NoJit(
        "NUMBA_DISABLE_JIT is set, and this needs kernels of machine instructions, which cannot run as Python;"
        " unset it, or use the backend auto or cpsat"
    )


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
