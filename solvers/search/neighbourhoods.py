"""Which part of a solution to keep, in a large neighbourhood search."""

from random import Random

import numpy as np

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.search import arrays
from seatwise.solvers.search.atoms import AT_LEAST, AT_MOST, EQUALS, key_of, variable_of
from seatwise.solvers.search.engine import Engine
from seatwise.solvers.search.packing import ints
from seatwise.solvers.search.posting.variables import Atom

AT_RANDOM, IN_A_ROW, OF_LIKE_VALUE = range(3)  # ways to choose the variables that are freed
FIRST_SHARE, STEP = 0.2, 1.1  # of the variables that are freed, and the factor by which that adapts


class Neighbourhoods:
    """Each way has its own size, which adapts until its searches are neither refuted at once nor left unfinished."""

    def __init__(self, engine: Engine, random: Random) -> None:
        posting, network = engine.posting, engine.network
        declared = (posting.resolved(x)[0] for x, own in enumerate(posting.model.variables) if not own.helper)
        open_ones = (x for x in dict.fromkeys(declared) if posting.is_searched(x) and len(posting.domains[x]) > 1)
        self._decisions = ints(x for x in open_ones if x != variable_of(network.gain))
        self._with_bits, self._random = posting.with_bits, random
        self._shares, self._way = [FIRST_SHARE] * 3, AT_RANDOM
        # A guarded difference orders two tasks. Keeping that, and not their starts, lets a whole schedule shift.
        is_order = (network.kind == arrays.LINEAR) & (network.guard_key >= 0) & (np.diff(network.scope_start) == 2)
        (orders,) = is_order.nonzero()
        self._guards = variable_of(network.guard_key[orders])
        self._ordered = network.scope[network.scope_start[orders][:, None] + [0, 1]]
        self._keeps_orders = len(orders) > len(self._decisions)

    def around(self, solution: Ints) -> list[Atom]:
        self._way, random, decisions = self._random.randrange(3), self._random, self._decisions
        if self._way == AT_RANDOM:
            decisions = np.random.default_rng(random.getrandbits(32)).permutation(decisions)
        elif self._way == OF_LIKE_VALUE:
            decisions = decisions[solution[decisions].argsort(kind="stable")]
        freed = int(self._shares[self._way] * len(decisions)) + 1
        kept = np.roll(decisions, random.randrange(len(decisions) + 1))[freed:]
        if self._keeps_orders:
            kept = np.unique(self._guards[np.isin(self._ordered, kept).all(axis=1)])
        atoms: list[Atom] = []
        for x, value in zip(kept.tolist(), solution[kept].tolist(), strict=True):
            if x in self._with_bits:
                atoms.append((key_of(x, EQUALS), value))
            else:
                atoms += (key_of(x, AT_LEAST), value), (key_of(x, AT_MOST), -value)
        return atoms

    def adapt(self, *, widen: bool, narrow: bool) -> None:
        factor = STEP if widen else 1 / STEP if narrow else 1
        self._shares[self._way] = min(max(self._shares[self._way] * factor, 0.01), 0.95)
