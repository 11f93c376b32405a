"""What a backend is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import wraps
from inspect import isfunction
from typing import Any

from seatwise.models.common.errors import quote
from seatwise.models.core import Model
from seatwise.models.core.variable import is_wide
from seatwise.solvers.runtime.answers import TooWide, Values
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.transform.decompose import TABLE_ROWS, decompose


class Backend(ABC):
    """Answers core Models. Only `solutions` is required.

    Each method is a generator. Running to its end is a claim that the search is finished; one that
    must give up raises OutOfTime instead, which `run.check()` does when the time has come.
    """

    name = "custom"
    # The kinds of constraint that it takes beside the five primitive ones; the rest reach it decomposed.
    # With None it gets each constraint as it was written, and can go by `scope` and `holds`.
    native: frozenset[type] | None = None
    table_rows = TABLE_ROWS  # in a decomposition, parts with no more combinations of values become tables

    def __init_subclass__(cls, **options: Any) -> None:
        """However a backend is reached, directly too, it sees only what it takes."""
        super().__init_subclass__(**options)
        for name in ("solutions", "solve", "count"):
            if isfunction(method := getattr(cls, name)) and not hasattr(method, "decomposes"):
                setattr(cls, name, _decomposing(method, name))

    @property
    def by_seat(self) -> bool:
        """Whether a seating must come as a variable per seat, named after it, with a value per guest."""
        return False

    def rows_to_tabulate(self, model: Model, method: str) -> int:
        return self.table_rows

    @abstractmethod
    def solutions(self, model: Model, run: Run) -> Iterator[Values]:
        """Every solution exactly once, ignoring any objective."""

    def solve(self, model: Model, run: Run) -> Iterator[Values]:
        """One solution; or with an objective, ever better ones, ending with an optimum."""
        best = None
        for values in self.solutions(model, run):
            if model.gain is None:
                yield values
                return
            gain = model.gain.value(model.named(values))
            if best is None or gain > best:
                best = gain
                yield values
            run.check()

    def count(self, model: Model, run: Run) -> Iterator[int]:
        """Numbers that add up to the number of solutions, so that the sum so far is a lower bound."""
        for _ in self.solutions(model, run):
            yield 1
            run.check()


def refuse_wide(model: Model, backend: str) -> None:
    """For a backend that goes through a domain value by value."""
    if widest := next((x for x in model.variables if is_wide(x.domain)), None):
        what = "an expression" if widest.name.startswith("#") else quote(widest.name)
        raise TooWide(f"{what} has {len(widest.domain):,} values, too many for {backend}; use backtracker or cpsat")


def _decomposing(method: Callable[..., Iterator[Any]], name: str) -> Callable[..., Iterator[Any]]:
    """The one place where a Model is decomposed for a backend, and the added helpers are dropped again."""

    @wraps(method)
    def answers(backend: Backend, model: Model, run: Run, *more: Any, **options: Any) -> Iterator[Any]:
        flat = decompose(model, backend.native, run, backend.rows_to_tabulate(model, name))
        found = method(backend, flat, run, *more, **options)
        return (values[: len(model.variables)] for values in found) if name != "count" and flat is not model else found

    vars(answers)["decomposes"] = True
    return answers
