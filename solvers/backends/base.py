"""What a backend is."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from seatwise.models.core import Model
from seatwise.solvers.runtime.answers import Values
from seatwise.solvers.runtime.run import Run


class Backend(ABC):
    """Answers core Models. Only `solutions` is required.

    Each method is a generator. Running to its end is a claim that the search is finished; one that
    must give up raises OutOfTime instead, which `run.check()` does when the time has come.
    """

    name = "custom"

    @property
    def by_seat(self) -> bool:
        """Whether a seating must come as a variable per seat, named after it, with a value per guest."""
        return False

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
