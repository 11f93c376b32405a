"""Any room, searched by shifting and swapping whole units, in one cooling after another."""

import math
from collections.abc import Iterator
from itertools import cycle

import numpy as np

from seatwise.models.common.bits import mask_of
from seatwise.solvers.bounds.form import Floats, Ints, indicator
from seatwise.solvers.bounds.relaxation import Relaxation
from seatwise.solvers.local_search.kernels.gains import BEST, PENALTY, PERIOD, STEPS_PER_TRY, VALUE, Board, Room, anneal
from seatwise.solvers.local_search.kernels.needs import LOST, UNMET, WEIGHT
from seatwise.solvers.local_search.specialists.base import FRIENDS, ROUND, Specialist, best_few
from seatwise.solvers.local_search.specialists.needs import attractions, count, encode_needs, heeded
from seatwise.solvers.runtime.run import Run

HOT, COLD = 0.06, 0.001  # the share of tries that are made at a loss, where a room has melted and where it is frozen
FROZEN = 0.05  # a temperature at which not even one point is given up
WARMING = 1.4
LONG, BRIEF = 3000, 150  # sweeps in a cooling; many find the optimum more often than one very long one
BRIEF_COOLINGS = 8  # after each long one
MELTED = 10  # times the hot temperature
STAGES = 30  # temperatures in one cooling, at least
QUENCH = 0.05  # the share of a cooling that is spent below freezing


class Exchanges(Specialist):
    method = "annealing with a table of gains"

    def __init__(self, relaxation: Relaxation, generator: np.random.Generator) -> None:
        self._generator = generator
        self._places = relaxation.places.seats
        same_place = {seat: mask for place in self._places for mask in [mask_of(place)] for seat in place}
        self._units = relaxation.tablemates(tuple(same_place[seat] for seat in range(relaxation.seats)))
        counts = heeded(relaxation)
        self._needs = encode_needs(counts, relaxation, self._units, self._places)
        self._no_needs = encode_needs([], relaxation, self._units, self._places)
        self._room, self._alone = self._encode(relaxation)
        self._board = self._board_of(self._dealt())
        self._begin()
        self.sweep = STEPS_PER_TRY * len(self._units) * len(self._places)
        self.knows_every_rule = len(counts) == len(relaxation.left_out)
        self._most, self._cold, self._hot = relaxation.price, 0.0, 0.0

    @property
    def value(self) -> float:
        return float(self._board.totals[BEST]) if self._hot else -math.inf

    def rounds(self, run: Run, steps: float) -> Iterator[None]:
        coolings = cycle([LONG, *[BRIEF] * BRIEF_COOLINGS])
        if not self._hot:
            yield from self._calibrate(run.part(run.remaining / 4))
        elif BRIEF * self.sweep < ROUND:
            next(coolings)  # the brief ones take no time to speak of, and it has had a long one
        while steps > 0 and run.remaining:
            sweeps, hot = next(coolings), self._hot
            if sweeps == BRIEF:  # slow cooling may form the same large groups every time, and the wrong ones
                hot = self._cold * (hot / self._cold) ** self._generator.random()
                if self._generator.random() < 0.5 or not self._merge_tables():
                    anneal(self._room, self._board, self._needs, MELTED * self._hot, _bout(10 * self.sweep))
            if self.is_hemmed_in:  # the needs' penalties stir the room, so less heat will do
                hot = (self._cold**2 * hot) ** (1 / 3)
            yield from self._cool(run, hot, min(steps, sweeps * self.sweep))
            steps -= sweeps * self.sweep

    def seat_of(self) -> Ints:
        seat_of, free = np.zeros(self._room.size.sum(), np.int64), [iter(place) for place in self._places]
        for unit, place in zip(self._units, self._board.best.tolist(), strict=True):
            seat_of[unit] = [next(free[place]) for _ in unit]
        return seat_of

    def _encode(self, relaxation: Relaxation) -> tuple[Room, Floats]:
        """The room, and by place and unit what it earns there alone. A place's last seat sees its first."""
        form, heads = relaxation.priced().merged(), indicator([*self._units, []], relaxation.heads)
        firsts, lasts = [place[0] for place in self._places], [place[-1] for place in self._places]
        units, places = len(self._units), len(self._places)
        points = np.array([heads @ layer.points @ heads.T for layer in form.layers]).reshape(-1, units + 1, units + 1)
        related = np.array([layer.related[np.ix_(lasts, firsts)] for layer in form.layers]).reshape(-1, places, places)
        alone = (heads @ form.at[:, firsts]).T + related.diagonal(0, 1, 2).T @ points.diagonal(0, 1, 2) / 2
        points[:, range(units), range(units)] = 0
        liking = points.sum(0)[:units, :units] + relaxation.price * attractions(self._needs, units)
        closeness = related[points.max((1, 2)) > 0].sum(0) + self._needs.counts.sum(0)
        nearest = (self._generator.random(closeness.shape) / 2 - closeness).argsort(1)
        choices = np.arange(FRIENDS) % np.maximum(1, (closeness > 0).sum(1, keepdims=True))
        room = Room(
            points=points,
            related=related,
            size=heads.sum(1).astype(np.int64),
            capacity=np.array([len(place) for place in self._places]),
            friends=best_few(liking, self._generator) if units > 1 else np.zeros((1, 1), np.int64),
            nearby=np.take_along_axis(nearest, choices, 1),
        )
        return room, alone

    def _dealt(self) -> Ints:
        """The largest units first, each at a place with the most room."""
        size, place_of = self._room.size[:-1], np.zeros(len(self._units), np.int64)
        vacant = self._room.capacity + self._generator.random(len(self._places))
        for unit in (self._generator.random(len(size)) - size).argsort():
            place_of[unit] = vacant.argmax()
            vacant[place_of[unit]] -= size[unit]
        return place_of

    def _board_of(self, place_of: Ints) -> Board:
        room, units, places = self._room, len(self._units), len(self._places)
        slot, occupants = np.zeros(units, np.int64), np.zeros((places, units + 1), np.int64)
        load, occupied = np.zeros((2, places), np.int64)
        for unit, place in enumerate(place_of.tolist()):
            occupants[place, occupied[place]], slot[unit] = unit, occupied[place]
            occupied[place] += 1
            load[place] += room.size[unit]
        earned = (room.related[:, :, place_of] @ room.points[:, :units]).sum(0)
        totals = np.array([(self._alone + earned / 2)[place_of, range(units)].sum(), -math.inf, 1.0, 0])
        gain, rng = np.ascontiguousarray(self._alone + earned), self._generator.integers(2**62, size=1)
        return Board(gain, place_of, occupants, occupied, slot, load, totals, place_of.copy(), rng)

    def _merge_tables(self) -> bool:
        """Go on from the best arrangement with two tables' guests at one, which no single guest would begin."""
        best, value = self._board.best, self._board.totals[BEST]
        load = np.bincount(best, self._room.size[:-1], len(self._places))
        weight = np.outer(load, load) * (load + load[:, None] <= self._room.capacity)
        np.fill_diagonal(weight, 0)
        if not weight.any():
            return False
        origin, target = divmod(self._generator.choice(weight.size, p=weight.ravel() / weight.sum()), len(load))
        self._board = self._board_of(np.where(best == origin, target, best))
        self._board.best[:], self._board.totals[BEST] = best, value
        count(self._needs, self._board.place_of)
        return True

    def _begin(self) -> None:
        """Take the present arrangement as the best so far, if it is valid."""
        board, needs = self._board, self._needs
        count(needs, board.place_of)
        is_valid = (board.load <= self._room.capacity).all() and not needs.totals[UNMET]
        board.best[:] = board.place_of
        board.totals[BEST] = board.totals[VALUE] - needs.totals[LOST] if is_valid else -math.inf

    def _calibrate(self, run: Run) -> Iterator[None]:
        """Heat the room, to learn where it thaws and where it has melted. Hard needs would stir it at any heat."""
        has_hard_needs = not self._needs.terms[:, WEIGHT].all()
        needs = self._no_needs if has_hard_needs else self._needs
        cold, hot, is_frozen = FROZEN, FROZEN, True
        while hot < self._most:
            steps = _bout(8 * self.sweep if run.remaining else 0)
            losses = anneal(self._room, self._board, needs, hot, steps)
            yield
            if losses > HOT:
                break
            is_frozen = is_frozen and losses < COLD
            cold = hot if is_frozen else cold
            hot *= WARMING if losses else WARMING**2
        self._cold, self._hot = cold, hot
        if has_hard_needs:
            self._cold /= 3
            self._begin()

    def _cool(self, run: Run, hot: float, length: float) -> Iterator[None]:
        """It hurries, if need be, to end in time."""
        schedule, seconds = np.log([hot, self._cold, FROZEN]), run.remaining
        spent, unmet, steps = 0, 0, _bout(length / STAGES)
        self._board.totals[PENALTY] = 1.0
        while spent < length and (left := run.remaining):
            done = max(spent / length, 1 - left / seconds if seconds < math.inf else 0)
            temperature = math.exp(np.interp(done, [0, 1 - QUENCH, 1], schedule))
            anneal(self._room, self._board, self._needs, temperature, steps)
            spent += steps
            unmet += 1 if self._needs.totals[UNMET] else -1
            yield
        self.is_hemmed_in = unmet > 0


def _bout(steps: float) -> int:
    """The steps for one call of the kernel: enough for its penalties to adapt, and few enough to keep time."""
    return int(min(max(steps, 3 * PERIOD * STEPS_PER_TRY), ROUND // 4))
