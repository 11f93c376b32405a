"""Sub-problems that every backend can finish: one solution, with some of its variables set free again."""

import random
from collections import defaultdict
from dataclasses import replace

from seatwise.models.common.errors import listing
from seatwise.solvers.lowering import Lowered
from seatwise.solvers.runtime.answers import Values

FIRST_FREE = 4  # variables
SMALL, LARGE = 10, 50  # solutions


class Parts:
    """Draws parts around solutions. They grow while they prove easy, and shrink when they do not."""

    def __init__(self, lowered: Lowered, rng: random.Random) -> None:
        self.lowered, self.rng = lowered, rng
        model = lowered.model
        self.open = [i for i, x in enumerate(model.variables) if not x.helper and len(x.domain) > 1]
        self.free = min(FIRST_FREE, len(self.open) - 1)
        self._near = defaultdict(list)
        for constraint in model.constraints:
            if len(constraint.scope) == 2:
                a, b = model.positions(constraint.scope)
                self._near[a].append(b)
                self._near[b].append(a)

    def draw(self, around: Values) -> tuple[Lowered, str]:
        """A part that holds this solution, and the words for it."""
        variables, free = self.lowered.model.variables, self._choose()
        fixed = {variables[x].name: [around[x]] for x in self.open if x not in free}
        names = listing((variables[x].name for x in sorted(free)), 6)
        return replace(self.lowered, model=self.lowered.model.restrict(fixed)), f"with all but {names} fixed"

    def grow(self, solutions: int) -> None:
        """After an easy part with so many solutions."""
        if solutions < LARGE:
            step = (2 if solutions < SMALL else 1) + self.free // 16
            self.free = min(self.free + step, len(self.open) - 1)

    def shrink(self) -> None:
        self.free = min(self.free, max(1, self.free - 1 - self.free // 4))

    def _choose(self) -> set[int]:
        """Mostly neighbours: a variable whose neighbours are all fixed has little room to move."""
        left, free = set(self.open), set[int]()
        while len(free) < self.free:
            nearby = [other for x in sorted(free) for other in self._near[x] if other in left]
            chosen = self.rng.choice(nearby if nearby and self.rng.random() < 0.8 else sorted(left))
            left.remove(chosen)
            free.add(chosen)
        return free
