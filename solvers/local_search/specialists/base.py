"""What the searches have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np

from seatwise.solvers.bounds.form import Floats, Ints
from seatwise.solvers.runtime.run import Run

ROUND = 2_000_000  # steps of work between looks at the clock: some milliseconds
FRIENDS = 8


class Specialist(ABC):
    """A search of a Relaxation, so its plans may break the rules that are left out of that."""

    method: str
    sweep: int  # the steps of work in which it tries each move about once
    knows_every_rule: bool
    is_hemmed_in = False  # it has found that the hard rules are seldom all met

    @property
    @abstractmethod
    def value(self) -> float:
        """Of the best arrangement so far, by a measure of its own; minus infinity until there is one."""

    @abstractmethod
    def rounds(self, run: Run, steps: float) -> Iterator[None]:
        """Search until the time or the steps are spent, with a pause after each round."""

    @abstractmethod
    def seat_of(self) -> Ints:
        """By head, in the best arrangement. There is one once `value` is finite."""


def best_few(worth: Floats, generator: np.random.Generator) -> Ints:
    """For each row, the other rows that are worth most to it, the best first. Ties fall at random."""
    shuffled = generator.permuted(np.tile(np.arange(len(worth)), (len(worth), 1)), axis=1)
    ranked = np.take_along_axis(np.where(np.eye(len(worth), dtype=bool), np.inf, -worth), shuffled, 1)
    return np.take_along_axis(shuffled, ranked.argsort(1)[:, : min(FRIENDS, len(worth) - 1)], 1)
