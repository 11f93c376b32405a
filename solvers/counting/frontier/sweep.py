"""Counts by sweeping over the variables, adding up partial solutions that leave the same state."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from seatwise.models.common.bits import mask_of
from seatwise.models.core import Count, Variable
from seatwise.solvers.counting.frontier.network import Network, TooWide
from seatwise.solvers.counting.frontier.sampleable import MEMORY, SampleableJob, from_pieces, rises, weighted
from seatwise.solvers.counting.frontier.steps import PRESENT, compile_steps
from seatwise.solvers.counting.frontier.sweep_kernels import LIMB_BITS, close_up, expand, merge
from seatwise.solvers.counting.race import spend
from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.runtime.run import Run

BATCH = 4096  # children made at a time
LOAD = 0.7  # of a hash table, at most
FAN = 32  # choices; a trial keeps fewer states before a variable that has more
LARGE = 2**15  # states in a layer, from which a sweep may well be cut short
SCOUTED = 16  # a trial sweep of one in 16 of them then gives a lower bound
TEST_COST, CHILD_COST = 2, 40  # rough nanoseconds to test a choice and to merge a child, for the narrowest rows


@dataclass(frozen=True)
class Trial:
    """What a sweep that keeps only some states of each layer found out."""

    found: int  # a lower bound
    exact: bool  # nothing was dropped
    solutions: int  # an estimate
    partial_solutions: int  # an estimate, at the depth that has most
    merging: int  # partial solutions to a state, at that depth


class Sweep:
    """A layer is an array with a row for each state that the variables so far can leave."""

    def __init__(self, network: Network, order: Sequence[int], run: Run, memory: int = MEMORY) -> None:
        self.order, self.memory = order, memory
        self.steps = compile_steps(network, order, run)
        self.words = len(self.steps[0].kept)
        self.start = np.array([[PRESENT, *[0] * (self.words - 1), 1]], np.int64)

    def trial(self, beam: int, run: Run, first: int = 0, layer: Ints | None = None) -> Trial:
        """From the start, or from a layer. Rows are in the order of their hashes: the first are a sample."""
        layer, scale, widest, merging = self.start if layer is None else layer, 1, 0, 0
        for depth in range(first, len(self.steps)):
            kept = max(1, beam * FAN // max(FAN, len(self.steps[depth].values)))
            if len(layer) > kept:
                scale, layer = -(-scale * len(layer) // kept), layer[:kept]
                total = self._total(layer)
                widest, merging = max((widest, merging), (scale * total, total // kept))
            layer, _ = self._advance(depth, layer, sys.maxsize, run)
        found = self._total(layer)
        return Trial(found, not merging, found * scale, widest, merging)

    def bounds(self, run: Run) -> Iterator[int]:
        """Lower bounds, the last of which is the count.

        When a layer outgrows the memory, what there is of it is finished first.
        """
        total, pending = 0, [(0, self.start, 0)]  # depth, rows, and bytes held up to here
        large = LARGE
        while pending:
            depth, layer, _ = pending.pop()
            if depth == len(self.steps) or not len(layer):
                yield (total := total + self._total(layer))
                continue
            if len(layer) > large:
                yield total + self.trial(min(large // SCOUTED, LARGE), run, depth, layer).found
                large *= 16
            held = layer.nbytes + (pending[-1][2] if pending else 0)
            # Half is left for the layers further on, and for the old table while a new one grows.
            layer, rest = self._advance(depth, layer, (self.memory - held) // 2, run)
            if len(rest):
                pending.append((depth, rest.copy(), held))
            pending.append((depth + 1, layer, 0))

    def draw(self, k: int, random: Random, run: Run) -> list[list[int]]:
        """Walk back from the end, taking each way into a state in proportion to its count."""
        layers = [self.start]
        for depth in range(len(self.steps)):
            room = (self.memory - sum(layer.nbytes for layer in layers)) // 2
            layer, rest = self._advance(depth, layers[-1], room, run)
            if len(rest):
                raise TooWide
            layers.append(layer)
        if not len(layers[-1]):
            return []
        solutions = [[0] * len(self.steps) for _ in range(k)]
        at = {0: solutions}  # by row of the layer; at the end nothing is left to tell states apart
        for depth in reversed(range(len(self.steps))):
            values, variable = self.steps[depth].values.tolist(), self.order[depth]
            ways_in = self._ways_in(depth, layers[depth], layers[depth + 1], list(at), run)
            before: dict[int, list[list[int]]] = defaultdict(list)
            for row, waiting in at.items():
                ways = [divmod(origin, len(values)) for origin in ways_in[row]]
                counts = (_number(layers[depth][parent, self.words :].tolist()) for parent, _ in ways)
                for solution, way in zip(waiting, weighted(counts, len(waiting), random), strict=True):
                    parent, choice = ways[way]
                    solution[variable] = values[choice]
                    before[parent].append(solution)
            at = before
        return solutions

    def _ways_in(self, depth: int, layer: Ints, following: Ints, rows: list[int], run: Run) -> dict[int, list[int]]:
        """The origins of the children that became these rows of the following layer."""
        row_of = {following[row, : self.words].tobytes(): row for row in rows}
        mixers = np.random.default_rng(0).integers(2**63, size=self.words) | 1
        wanted = np.zeros(2**20, bool)  # a sieve by hash, so that Python sees few of the others
        wanted[following[rows, : self.words] @ mixers >> 44] = True
        ways = defaultdict(list)
        for children, origins, _ in self._children(depth, layer, layer.shape[1], run):
            for child in np.flatnonzero(wanted[children[:, : self.words] @ mixers >> 44]):
                if (row := row_of.get(children[child, : self.words].tobytes())) is not None:
                    ways[row].append(int(origins[child]))
        return ways

    def _children(self, depth: int, layer: Ints, width: int, run: Run) -> Iterator[tuple[Ints, Ints, int]]:
        """Batches of children, their origins, and how many parents are done."""
        step, done = self.steps[depth], 0
        children, origins = np.empty((BATCH, width), np.int64), np.empty(BATCH, np.int64)
        scratch = np.empty(len(step.values), np.int64)
        while done < len(layer):
            first, (done, made) = done, expand(layer, done, step, children, origins, scratch)
            spend(run, ((done - first) * len(step.values) * TEST_COST + made * CHILD_COST) * (1 + width / 4))
            yield children[:made], origins, done

    def _advance(self, depth: int, layer: Ints, room: int, run: Run) -> tuple[Ints, Ints]:
        """The next layer, as far as it fits in `room` bytes, and the rows that are still to expand."""
        choices, limbs = len(self.steps[depth].values), layer.shape[1] - self.words
        # No count can exceed the whole layer's times the choices; its top limbs bound that.
        limbs += (layer[:, -1].sum(dtype=float) + len(layer)) * choices >= 2 ** (LIMB_BITS - 1)
        width = self.words + int(limbs)
        most = max(room // (8 * width), 2 * BATCH)
        table = np.zeros((min(most, 2 * len(layer) + 2 * min(BATCH, len(layer) * choices) + 2), width), np.int64)
        slots, size, done = np.empty(BATCH, np.int64), 0, 0
        for children, _, parents in self._children(depth, layer, width, run):
            if size + len(children) > LOAD * len(table):
                wanted = min(most, 2 * max(len(table), size + len(children)))
                if size + len(children) > LOAD * wanted:
                    break
                close_up(table)
                rows, table = table[:size], np.zeros((wanted, width), np.int64)
                for first in range(0, size, BATCH):
                    run.check()
                    merge(rows[first : first + BATCH], self.words, depth, table, slots)
                del rows
            size, done = size + merge(children, self.words, depth, table, slots), parents
        close_up(table)
        table.resize((size, width), refcheck=False)
        return table, layer[done:]

    def _total(self, layer: Ints) -> int:
        return _number([sum(limb) for limb in layer[:, self.words :].T.tolist()])


def _number(limbs: Sequence[int]) -> int:
    return sum(limb << LIMB_BITS * place for place, limb in enumerate(limbs))


def anchor_value(network: Network) -> int:
    """The value that symmetry fixes to the first variable: the last of those used once with the fewest supports.

    Checkpoints of weighted sweeps rely on this choice without storing it, so it can never change.
    """
    tables = {supports for table in network.tables for supports in table.values()}
    return min(network.singles, key=lambda value: (sum(supports[value].bit_count() for supports in tables), -value))


class Sweeps(SampleableJob):
    """A piece says which of a few values, each used once, fall in the first half of the order.

    So pieces share no state in the middle, where layers are largest.
    """

    method = "frontier sweep"

    def __init__(self, network: Network, whole: Sweep, split_values: Sequence[int] = (), weight: int = 1) -> None:
        self.network, self.whole, self.split_values = network, whole, split_values
        self.weight = weight  # how many solutions each of the network's stands for
        self.pieces = 1 << len(split_values)

    @property
    def fingerprint(self) -> str:
        if not self.split_values:
            return super().fingerprint
        return f"sweeps: {list(self.whole.order)}, {list(self.split_values)}, {self.weight}"

    def count(self, piece: int, run: Run) -> Iterator[int]:
        sweep = self._sweep(piece, run) if self.split_values else self.whole
        yield from rises(self.weight * bound for bound in sweep.bounds(run))

    def _sweep(self, piece: int, run: Run) -> Sweep:
        order = self.whole.order
        first, second = list(order[: len(order) // 2]), order[len(order) // 2 :]
        early = [value for bit, value in enumerate(self.split_values) if piece >> bit & 1]
        late = mask_of(self.split_values) & ~mask_of(early)
        network = self.network.narrowed(first, ~late).narrowed(second, ~mask_of(early))
        # Implied by the cardinalities, but it drops a state as soon as the first half has no room for them.
        stand_ins = (Variable(name="any", domain=network.domains[0]),) * len(first)
        all_in = Count(variables=stand_ins, values=[network.domains[0][v] for v in early], min=len(early))
        network = replace(network, others=[*network.others, (all_in, first)])
        return Sweep(network, order, run, self.whole.memory)

    def draw(self, k: int, random: Random, run: Run) -> list[list[int]]:
        if not self.split_values:
            return self.whole.draw(k, random, run)
        counts = [sum(self.count(piece, run)) for piece in range(self.pieces)]
        return from_pieces(counts, lambda piece, k: self._sweep(piece, run).draw(k, random, run), k, random)
