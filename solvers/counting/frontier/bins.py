"""Counts ways to put items into bins, such as guests at open tables: variables are items, values bins.

Every constraint must be a load that items put on a bin, with limits in each bin. What a bin can still
take is its *space*. Bins with equal space are interchangeable, so a state holds only the sorted
spaces. Items that few others resemble are placed one at a time. The large kinds come last, and are
dealt out a bin at a time, by binomial coefficients.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random

from seatwise.solvers.counting.frontier.bin_packing import Kind, Loads
from seatwise.solvers.counting.frontier.network import TooWide
from seatwise.solvers.counting.frontier.sampleable import MEMORY, SampleableJob, rises, weighted
from seatwise.solvers.counting.race import spend
from seatwise.solvers.runtime.run import Run

FAILED = -1  # in place of a space's number
LARGE_KIND = 6
MOST_REMAINDERS = 50_000  # combinations of how many of each large kind are left
MOST_LIMITS = 200_000  # over all the spaces that one item can leave
STATE_BYTES = 400  # of a dictionary entry with its tuples and count, besides a word for each bin
STATE_COST = 10_000  # rough nanoseconds
BEAMS = (16, 1024)  # states kept in each layer by the sweeps that give early lower bounds

Space = tuple[tuple[int, int], ...]  # for each load, how much more the bin needs and can take
State = tuple[tuple[int, ...], tuple[int, ...]]  # the open bins' spaces, by number; what is left of each kind
Layer = dict[State, int]
# To a state, in so many ways, by giving a bin of this space so many of each kind.
Move = tuple[State, int, int, tuple[int, ...]]


@dataclass(frozen=True)
class _Placing:
    """What placing one item makes of each space: if the bin gets it, and if it does not."""

    item: int
    given: list[int]
    passed: list[int]


class Bins(SampleableJob):
    method, pieces = "frontier bins", 1

    def __init__(self, loads: Loads, order: Sequence[int], run: Run, memory: int = MEMORY) -> None:
        self.bins = loads.bins
        # In one layer; there is room for four.
        self.most_states = memory // (4 * (STATE_BYTES + 8 * len(self.bins)))
        self.kinds = _large(loads.kinds)
        dealt = {item for kind in self.kinds for item in kind.items}
        to_come = [sum(column) for column in zip(*loads.of, strict=True)]
        spaces: dict[Space, int] = {}
        self.first = [spaces.setdefault(space, len(spaces)) for space in loads.limits]
        self.placings = []
        for item in (item for item in order if item not in dealt):
            run.check()
            to_come = [total - own for total, own in zip(to_come, loads.of[item], strict=True)]
            before, spaces = spaces, {}
            given, passed = (
                [_number(_after(space, load, to_come), spaces) for space in before]
                for load in (loads.of[item], [0] * len(to_come))
            )
            if len(spaces) * len(to_come) > MOST_LIMITS:
                raise TooWide
            self.placings.append(_Placing(item, given, passed))
        self.spaces = list(spaces)
        self.start: State = tuple(sorted(self.first)), tuple(len(kind.items) for kind in self.kinds)
        self.depth = len(self.placings) + len(self.bins)
        self._fillings: dict[int, list[tuple[int, ...]]] = {}

    def count(self, piece: int, run: Run) -> Iterator[int]:
        return rises(self._bounds(run))

    def _bounds(self, run: Run) -> Iterator[int]:
        for beam in BEAMS:
            layer, exact = {self.start: 1}, True
            for depth in range(self.depth):
                layer, rest = self._advance(depth, layer, self.most_states, run)
                if len(layer) > beam or rest:
                    layer, exact = dict(heapq.nlargest(beam, layer.items(), key=lambda row: row[1])), False
            yield sum(layer.values())
            if exact:
                return
        total, pending = 0, [(0, {self.start: 1})]
        while pending:  # as in a sweep, what there is of too large a layer is finished first
            depth, layer = pending.pop()
            if depth == self.depth:
                yield (total := total + sum(layer.values()))
                continue
            room = (2 * self.most_states - sum(len(rows) for _, rows in pending)) // 2
            layer, rest = self._advance(depth, layer, room, run)
            pending += [(depth, rest)] * bool(rest) + [(depth + 1, layer)]

    def _advance(self, depth: int, layer: Layer, room: int, run: Run) -> tuple[Layer, Layer]:
        """The next layer, until it has `room` states, and the states that are still to expand."""
        following: Layer = defaultdict(int)
        for done, (state, ways) in enumerate(layer.items()):
            if done and len(following) > room:
                return following, dict(islice(layer.items(), done, None))
            for child, weight, _, _ in self._moves(depth, state, run):
                following[child] += ways * weight
        return following, {}

    def _moves(self, depth: int, state: State, run: Run) -> Iterator[Move]:
        spend(run, STATE_COST)
        return self._place(self.placings[depth], state) if depth < len(self.placings) else self._deal(state, run)

    def _place(self, placing: _Placing, state: State) -> Iterator[Move]:
        spaces, left = state
        passed = [placing.passed[space] for space in spaces]
        for space, alike in Counter(spaces).items():
            after = passed.copy()
            after[spaces.index(space)] = placing.given[space]
            if FAILED not in after:
                yield (tuple(sorted(after)), left), alike, space, ()

    def _deal(self, state: State, run: Run) -> Iterator[Move]:
        (space, *others), left = state
        if space not in self._fillings:
            self._fillings[space] = list(self._fill(self.spaces[space], (), run))
        # What the other bins cannot take of a load, this one must.
        excess = []
        for load in range(len(self.spaces[space])):
            each = [kind.load[load] for kind in self.kinds]
            if any(each):
                least = _dot(each, left) - sum(self.spaces[other][load][1] for other in others)
                excess += [(each, least)] * (least > 0)
        for filling in self._fillings[space]:
            if all(_dot(each, filling) >= least for each, least in excess):
                rest = tuple(map(int.__sub__, left, filling))
                if min(rest) >= 0 and (others or not any(rest)):
                    named = (
                        math.comb(n, k) for kind, n, k in zip(self.kinds, left, filling, strict=True) if kind.distinct
                    )
                    yield (tuple(others), rest), math.prod(named), space, filling

    def _fill(self, space: Space, chosen: tuple[int, ...], run: Run) -> Iterator[tuple[int, ...]]:
        """How many of each large kind a bin can take."""
        spend(run, STATE_COST)
        if len(chosen) == len(self.kinds):
            yield from [chosen] if all(need <= 0 for need, _ in space) else []
            return
        kind = self.kinds[len(chosen)]
        for number in range(len(kind.items) + 1):
            rest = tuple(
                (need - number * own, room - number * own) for (need, room), own in zip(space, kind.load, strict=True)
            )
            if any(room < 0 for _, room in rest):
                return
            yield from self._fill(rest, (*chosen, number), run)

    def draw(self, k: int, random: Random, run: Run) -> list[list[int]]:
        layers: list[Layer] = [{self.start: 1}]
        for depth in range(self.depth):
            layer, rest = self._advance(depth, layers[-1], 4 * self.most_states - sum(map(len, layers)), run)
            if rest:
                raise TooWide
            layers.append(layer)
        # From here on a layer holds each state's number of completions.
        layers[-1] = dict.fromkeys(layers[-1], 1)
        for depth in reversed(range(self.depth)):
            for state in layers[depth]:
                moves = self._moves(depth, state, run)
                layers[depth][state] = sum(weight * layers[depth + 1][child] for child, weight, _, _ in moves)
        return [self._walk(layers, random, run) for _ in range(k)] if layers[0][self.start] else []

    def _walk(self, completions: list[Layer], random: Random, run: Run) -> list[int]:
        state, spaces = self.start, dict(zip(self.bins, self.first, strict=True))
        bin_of: dict[int, int] = {}
        dealt: list[list[int]] = [[] for _ in self.kinds]
        for depth in range(self.depth):
            moves = list(self._moves(depth, state, run))
            weights = (weight * completions[depth + 1][child] for child, weight, _, _ in moves)
            state, _, space, filling = moves[weighted(weights, 1, random)[0]]
            chosen = random.choice([value for value, own in spaces.items() if own == space])
            if depth < len(self.placings):
                placing = self.placings[depth]
                bin_of[placing.item] = chosen
                spaces = {v: (placing.given if v == chosen else placing.passed)[s] for v, s in spaces.items()}
            else:
                del spaces[chosen]
                for values, number in zip(dealt, filling, strict=True):
                    values += [chosen] * number
        for kind, values in zip(self.kinds, dealt, strict=True):
            arranged = random.sample(values, len(values)) if kind.distinct else sorted(values)
            bin_of.update(zip(kind.items, arranged, strict=True))
        return [bin_of[item] for item in range(len(bin_of))]


def _large(kinds: Sequence[Kind]) -> list[Kind]:
    """The kinds to deal out by the bin: the largest, and all whose items have no identity."""
    large = [kind for kind in kinds if not kind.distinct]
    if math.prod(len(kind.items) + 1 for kind in large) > 20 * MOST_REMAINDERS:
        raise TooWide
    for kind in sorted((kind for kind in kinds if kind.distinct), key=lambda kind: -len(kind.items)):
        remainders = math.prod(len(chosen.items) + 1 for chosen in (*large, kind))
        if not large or (len(kind.items) >= LARGE_KIND and remainders <= MOST_REMAINDERS):
            large.append(kind)
    return large


def _after(space: Space, load: Sequence[int], to_come: Sequence[int]) -> Space | None:
    """Room beyond what is still to come makes no difference, and is forgotten."""
    rest = []
    for (need, room), own, coming in zip(space, load, to_come, strict=True):
        if own > room or need - own > coming:
            return None
        rest.append((max(0, need - own), min(room - own, coming)))
    return tuple(rest)


def _number(space: Space | None, numbers: dict[Space, int]) -> int:
    return FAILED if space is None else numbers.setdefault(space, len(numbers))


def _dot(a: Sequence[int], b: Sequence[int]) -> int:
    return sum(map(int.__mul__, a, b))
