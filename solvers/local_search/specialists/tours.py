"""One ring or bench, searched as a round trip through the guests."""

import math
from collections.abc import Iterator

import numpy as np

from seatwise.solvers.bounds.form import Ints, Layer, loner_first
from seatwise.solvers.bounds.kernels.one_trees import descend, new_tree
from seatwise.solvers.bounds.relaxation import Relaxation
from seatwise.solvers.local_search.kernels.lin_kernighan import DEPTH, Trip, improve
from seatwise.solvers.local_search.specialists.base import ROUND, Specialist, best_few
from seatwise.solvers.runtime.run import Run

PATIENCE = 20  # kicks a stop without a gain, after which it starts afresh
TOLL_ROUNDS = 40


class Tours(Specialist):
    method = "Lin-Kernighan search"

    def __init__(self, relaxation: Relaxation, layer: Layer, line: list[int], generator: np.random.Generator) -> None:
        self._at, self._line, self._generator = relaxation.priced_seats(), np.array(line), generator
        elsewhere = len(relaxation.relations) > 1 or self._at.any(1).sum() > 1
        self.knows_every_rule = not relaxation.left_out and not elsewhere
        self._points = layer.tour_points()
        self._stops = stops = len(self._points)
        self._steps_per_kick = 4000 + 100 * stops
        self.sweep = self._steps_per_kick * stops // 20
        self._best, self._value = np.arange(stops), -math.inf
        self._ranking, self._fruitless = self._points, 0
        self._start()
        # With Held and Karp's tolls, a guest whom everyone likes does not head everyone's list of friends.
        order = loner_first(self._points)
        tree = new_tree(self._points[np.ix_(order, order)])
        descend(tree, self._value, 1.0, 0.93, TOLL_ROUNDS)
        tolls = tree.tolls[order.argsort()]
        self._ranking = self._points - tolls - tolls[:, None]
        self._start()

    @property
    def value(self) -> float:
        return self._value

    def rounds(self, run: Run, steps: float) -> Iterator[None]:
        while steps > 0 and run.remaining:
            kicks = 1 + int(min(ROUND, steps)) // self._steps_per_kick
            steps -= kicks * self._steps_per_kick
            self._fruitless = 0 if self._improve(kicks) > self._trip.noise else self._fruitless + kicks
            if self._fruitless > PATIENCE * self._stops:
                self._start()
            yield

    def seat_of(self) -> Ints:
        """The trip is turned and mirrored to suit those who have a place to be, or it passes round them."""
        heads, seats = self._at.shape
        order = np.roll(self._best, -1 - self._best.argmax())[:seats]  # a bench begins after its extra stop
        if self._at.any():
            lines = np.concatenate([self._turns(order, {}), self._turns(order, self._pins())])
            earned = self._points[lines[:, :-1], lines[:, 1:]].sum(1)
            earned += self._points[lines[:, 0], lines[:, -1]] if self._stops == seats else 0
            earned += np.pad(self._at, ((0, seats - heads), (0, 0)))[lines, self._line].sum(1)
            order = lines[earned.argmax()]
        return self._line[order.argsort()[:heads]]

    def _pins(self) -> dict[int, int]:
        """By position in the line, a head for whom no other seat is as good."""
        is_best = (self._at == self._at.max(1, keepdims=True))[:, self._line]
        return {int(is_best[head].argmax()): int(head) for head in np.flatnonzero(is_best.sum(1) == 1)}

    @staticmethod
    def _turns(order: Ints, pins: dict[int, int]) -> Ints:
        """Each way to lay the trip along the positions that are not pinned."""
        rest = order[~np.isin(order, list(pins.values()))]
        turned = rest[(np.arange(max(1, len(rest)))[:, None] + np.arange(len(rest))) % max(1, len(rest))]
        lines = np.zeros((2 * len(turned), len(order)), np.int64)
        lines[:, list(pins)] = list(pins.values())
        lines[:, ~np.isin(np.arange(len(order)), list(pins))] = np.concatenate([turned, turned[:, ::-1]])
        return lines

    def _start(self) -> None:
        stops, order = self._stops, self._generator.permutation(self._stops)
        self._trip = Trip(
            points=self._ranking,
            friends=best_few(self._ranking, self._generator),
            noise=1e-11 * float(abs(self._ranking).max()),
            order=order,
            position=order.argsort(),
            kept=order.copy(),
            is_waiting=np.ones(stops, np.int64),
            waiting=np.arange(stops + 1),
            flips=np.zeros((DEPTH, 3), np.int64),
            rng=self._generator.integers(2**62, size=1),
        )
        self._fruitless = 0
        self._improve(0)

    def _improve(self, kicks: int) -> float:
        gain, order = improve(self._trip, kicks), self._trip.order
        if (value := float(self._points[order, np.roll(order, 1)].sum())) > self._value:
            self._value, self._best = value, order.copy()
        return gain
