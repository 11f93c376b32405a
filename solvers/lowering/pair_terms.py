"""All that the patterns say of the pairs of one relation, which becomes one table and one cost table."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import repeat

Foes = Mapping[int, int]  # by guest, and symmetric
Points = Mapping[tuple[int, int], int]  # each pair of guests in one order only


@dataclass
class PairTerms:
    forbidden: list[Foes] = field(default_factory=list)
    penalised: list[tuple[Foes, int]] = field(default_factory=list)  # each with its weight
    points: Counter[tuple[int, int]] = field(default_factory=Counter)  # the lower guest first
    hard_sources: list[str] = field(default_factory=list)
    soft_sources: list[str] = field(default_factory=list)

    def all_foes(self, guests: int) -> list[int]:
        first, *others = self.forbidden
        union = list(map(first.get, range(guests), repeat(0)))
        for foes in others:
            for guest, mask in foes.items():
                union[guest] |= mask
        return union
