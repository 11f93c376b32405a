"""Numbers the values of a Model from 0, so that a set of values is a row of bits."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence

import numpy as np

from seatwise.models.common import limits
from seatwise.models.common.bits import mask_of
from seatwise.models.core import AllDifferent, Model

SPARSEST = 64  # ranks for each value in use, at most


class ValueIndex:
    def __init__(self, model: Model, constants: Collection[int] = ()) -> None:
        used = {x.domain for x in model.variables} | {tuple(sorted(constants))}
        domains = [domain for domain in used if domain] or [range(1)]
        span = range(min(d[0] for d in domains), max(d[-1] for d in domains) + 1)
        is_filled = len(span) <= 64 or span in domains or _gaps_are_worth_filling(model, span, domains)
        values = span if is_filled else sorted(set().union(*domains))
        self.gapless = len(values) == len(span)
        self.values: Sequence[int] = span if self.gapless else values
        self.words = (len(self.values) + 63) // 64
        self.everything = (1 << len(self.values)) - 1
        self._rank = {} if self.gapless else {value: rank for rank, value in enumerate(self.values)}
        self._masks: dict[Sequence[int], int] = {}

    def of(self, value: int) -> int | None:
        if not self.gapless:
            return self._rank.get(value)
        return value - self.values[0] if value in self.values else None

    def mask(self, values: Sequence[int]) -> int:
        """The set of those of the values that have a rank."""
        if values == self.values:
            return self.everything
        if values not in self._masks:
            is_interval = isinstance(values, range) and values
            self._masks[values] = self.between(values[0], values[-1]) if is_interval else self._scattered(values)
        return self._masks[values]

    def between(self, low: int, high: int) -> int:
        """The set of the values from `low` to `high`."""
        return (1 << bisect_right(self.values, high)) - 1 & -1 << bisect_left(self.values, low)

    def _scattered(self, values: Sequence[int]) -> int:
        ranks = [rank for rank in map(self.of, values) if rank is not None]
        if len(ranks) < 500:
            return mask_of(ranks)
        bits = np.zeros(len(self.values), bool)
        bits[ranks] = True
        return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")


def _gaps_are_worth_filling(model: Model, span: range, domains: Sequence[Sequence[int]]) -> bool:
    """Without gaps, adding an offset to a value adds it to the rank too."""
    has_offsets = any(isinstance(c, AllDifferent) and c.offsets for c in model.constraints)
    return has_offsets and len(span) <= min(limits.DOMAIN, SPARSEST * sum(map(len, domains)))
