"""The backends, and finding one by name."""

import dataclasses
import inspect
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple, cast

from seatwise.models.common.errors import InputError, needs_extra, quote, unknown
from seatwise.solvers.backends.anneal import ONLY_PLANS, Anneal
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.backends.outside.catalogue import PREFIX, SOLVERS, solver_named
from seatwise.solvers.runtime.answers import Unsupported
from seatwise.solvers.runtime.clock import current_clock

ENTRY_POINTS = "seatwise.backends"

Solver = Backend | Anneal  # whatever `backend=` takes, beside a name


class BuiltIn(NamedTuple):
    module: str
    attribute: str
    exact: bool = True  # it lists, counts and proves
    on_panel: bool = False  # `cross_check` and `compare` ask it by default, if it is installed
    needs: tuple[str, str] | None = None  # a module, and the extra that installs it
    package: str = "seatwise"  # whose version is its own

    @property
    def is_installed(self) -> bool:
        return self.needs is None or find_spec(self.needs[0]) is not None


# The one list of backends: the command line's help, the default panel and the tests all read it.
BUILT_IN = {
    "backtracker": BuiltIn("backtracker", "Backtracker", on_panel=True),
    "cpsat": BuiltIn("cpsat", "CpSat", on_panel=True, package="ortools"),
    "python-constraint": BuiltIn("python_constraint", "PythonConstraint", on_panel=True, package="python-constraint2"),
    "sat": BuiltIn("sat", "Sat", on_panel=True, needs=("pysat", "proofs"), package="python-sat"),
    "textbook": BuiltIn("textbook", "Textbook"),
    "anneal": BuiltIn("anneal", "Anneal", exact=False),
}
EXACT = tuple(name for name, entry in BUILT_IN.items() if entry.exact)
PANEL = tuple(name for name, entry in BUILT_IN.items() if entry.on_panel)
OUTSIDE = tuple(PREFIX + name for name, solver in SOLVERS.items() if solver.package)


def installed_panel() -> list[str]:
    return [name for name in PANEL if BUILT_IN[name].is_installed]


def backend(name: str, /, **options: Any) -> Solver:
    """The backend of that name, built in or from another package's entry point, with its options set."""
    if name == "auto":
        raise InputError("auto is a choice among the backends, and cannot serve here; name one of them")
    if name in BUILT_IN:
        require(name, f"the backend {name}")
        make = _load(BUILT_IN[name])
    elif name.startswith(PREFIX):
        make = _outside(name.removeprefix(PREFIX))
    else:
        from importlib.metadata import entry_points

        plugged_in = entry_points(group=ENTRY_POINTS)
        if name not in plugged_in.names:
            raise unknown("backend", name, [*BUILT_IN, *OUTSIDE, *plugged_in.names])
        make = plugged_in[name].load()
    for option in options:
        accepted = inspect.signature(make).parameters
        if option not in accepted and not any(p.kind is p.VAR_KEYWORD for p in accepted.values()):
            raise unknown(f"{name} option", option, accepted)
    return as_solver(make(**options))


def outside_version(package: str) -> str | None:
    """None unless both it and CPMpy are installed."""
    from importlib.metadata import PackageNotFoundError, version

    try:
        return version(package) if find_spec("cpmpy") else None
    except PackageNotFoundError:
        return None


def _outside(name: str) -> Callable[[], Backend]:
    with current_clock().paused():
        from seatwise.solvers.backends.outside.adapter import Outside

        solver = solver_named(name)
        if outside_version(solver.package or "cpmpy") is None:
            raise InputError(f"the backend {PREFIX}{name} is not installed; run: pip install {solver.requirement}")
    return partial(Outside, name)


def require(name: str, purpose: str) -> None:
    """That what a built-in backend needs is installed."""
    if (entry := BUILT_IN[name]).needs and not entry.is_installed:
        raise InputError(needs_extra(f"{purpose} needs the module {entry.needs[0]}", entry.needs[1]))


@cache
def _load(entry: BuiltIn) -> Any:
    with current_clock().paused():  # the import takes longer than many a search
        return getattr(import_module(f"{__name__}.{entry.module}"), entry.attribute)


def as_solver(choice: str | Solver) -> Solver:
    if isinstance(choice, str):
        return backend(choice)
    if not isinstance(choice, Solver):
        raise InputError(f"expected a backend's name or a Backend instance, not {quote(choice)}", ("backend",))
    return choice


def as_backend(choice: str | Solver) -> Backend:
    """For a call that lists, counts or proves."""
    if not isinstance(solver := as_solver(choice), Backend):
        raise Unsupported(ONLY_PLANS)
    return solver


def options_of(backend: Solver) -> dict[str, Any]:
    """Those that are not at their defaults, as far as they can be told: a dataclass's fields."""
    if not dataclasses.is_dataclass(type(backend)):
        return dict(getattr(backend, "options", {}))
    fields = dataclasses.fields(cast(Any, backend))
    values = ((field, getattr(backend, field.name)) for field in fields if field.init and field.name != "name")
    return {field.name: value for field, value in values if value != field.default}
