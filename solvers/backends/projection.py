"""Any backend, made to give each solution once where the helpers have a choice."""

from collections.abc import Iterator

from seatwise.models.core import Model
from seatwise.models.core.variable import is_wide
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.runtime.answers import Values
from seatwise.solvers.runtime.run import Run

REPEATS = 2000  # ignoring so many takes about as long as to start on a narrower Model
MOST_KEPT = 500_000  # solutions, in the memory of one search

_Key = tuple[int, ...]


class Projecting(Backend):
    """Lists assignments and ignores those that repeat a solution.

    Where repeats abound or memory fills up, it takes each value of one variable in turn. So helpers with any
    number of completions cost a bounded amount for each solution.
    """

    def __init__(self, inner: Backend) -> None:
        self.inner, self.name = inner, inner.name

    @property
    def by_seat(self) -> bool:
        return self.inner.by_seat

    def solve(self, model: Model, run: Run) -> Iterator[Values]:
        return self.inner.solve(model, run)

    def solutions(self, model: Model, run: Run) -> Iterator[Values]:
        decisions = [i for i, x in enumerate(model.variables) if not x.helper and len(x.domain) != 1]
        decisions.sort(key=lambda i: is_wide(model.variables[i].domain))
        pending: list[tuple[_Key, set[_Key]]] = [((), set())]  # the first decisions' values, and what was given there
        while pending:
            run.check()
            fixed, seen = pending.pop()
            if len(fixed) == len(decisions) and seen:
                continue
            only = {model.variables[i].name: [value] for i, value in zip(decisions, fixed, strict=False)}
            patience = REPEATS + len(seen)
            for values in run.in_time(self.inner.solutions(model.restrict(only) if only else model, run)):
                run.check()
                if (key := tuple(values[i] for i in decisions)) in seen:
                    patience -= 1
                else:
                    seen.add(key)
                    patience = min(patience + REPEATS // 10, REPEATS + len(seen))
                    yield values
                if len(fixed) == len(decisions):
                    break
                domain = model.variables[decisions[len(fixed)]].domain
                if (patience < 0 or len(seen) > MOST_KEPT) and not is_wide(domain):
                    shares: dict[int, set[_Key]] = {value: set() for value in domain}
                    for key in seen:
                        shares[key[len(fixed)]].add(key)
                    pending += [((*fixed, value), share) for value, share in reversed(shares.items())]
                    break
