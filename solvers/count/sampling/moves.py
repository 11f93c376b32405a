"""Random changes to a solution. Each is proposed exactly as often as its reverse, which keeps the chain uniform."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from random import Random

from seatwise.models.core import Connected, Model
from seatwise.solvers.count.sampling.state import Changes, State

LONGEST_REVERSAL = 12  # variables
LARGEST_CLUSTER = 64  # variables
SMALL_SCOPE = 4  # the variables of a constraint with no more are neighbours


class Moves:
    """They work on the decisions. `rings` divides those into cycles, such as the seats around each table."""

    def __init__(self, model: Model, state: State, rings: Sequence[Sequence[int]], random: Random) -> None:
        self.variables, self.state, self.random = model.variables, state, random
        self.place = {x: (ring, turn) for ring in rings for turn, x in enumerate(ring)}
        self.neighbours: dict[int, list[int]] = defaultdict(list)
        self.party: dict[int, list[int]] = defaultdict(list)  # by value: those that must stay connected with it
        for constraint in model.constraints:
            if isinstance(constraint, Connected):
                for value in constraint.values[:LARGEST_CLUSTER]:
                    self.party[value] += constraint.values[:LARGEST_CLUSTER]
            elif len(constraint.scope) <= SMALL_SCOPE:
                scope = [x for x in model.positions(constraint.scope) if x in self.place]
                for x in scope:
                    self.neighbours[x] += scope

    @property
    def all(self) -> list[Callable[[], Changes]]:
        return [self.reassign, self.transfer, self.swap, self.swap_clusters, self.reverse, self.exchange_values]

    def reassign(self) -> Changes:
        x = self._any()
        return {x: self.random.choice(self.variables[x].domain)}

    def transfer(self) -> Changes:
        """Add a little to one variable, and perhaps take it from another, which keeps their sum."""
        x, y, values = self._any(), self._any(), self.state.values
        reach = 1 << self.random.randrange(len(self.variables[x].domain).bit_length())
        step = self.random.choice((-1, 1)) * self.random.randint(1, reach)
        if x == y or self.random.random() < 0.5:
            return {x: values[x] + step}
        return {x: values[x] + step, y: values[y] - step}

    def swap(self) -> Changes:
        x, y, values = self._any(), self._any(), self.state.values
        return {x: values[y], y: values[x]}

    def swap_clusters(self) -> Changes:
        """Swap the values of two variables, and of as many pairs beside them as keeps every party whole.

        The pairs lie at equal offsets from the first two. The swap carries each party to the same offsets on the
        other side, so the reverse move grows the same cluster.
        """
        ends, values = ((self._any(), 1), (self._any(), self.random.choice((-1, 1)))), self.state.values
        offsets, changes = [0], dict[int, int]()
        for offset in offsets:
            x, y = (self._beside(end, direction * offset) for end, direction in ends)
            if x == y or x in changes or y in changes or len(changes) >= LARGEST_CLUSTER:
                return {}
            changes[x], changes[y] = values[y], values[x]
            for member, (end, direction) in zip((x, y), ends, strict=True):
                if self._offset(end, member) != direction * offset:  # it went the long way round a smaller ring
                    return {}
                for mate in self._holders(self.party.get(values[member], ())):
                    if (further := self._offset(end, mate)) is None:
                        return {}
                    if direction * further not in offsets:
                        offsets.append(direction * further)
        return changes

    def reverse(self) -> Changes:
        first = self._any()
        length = min(self.random.randint(2, LONGEST_REVERSAL), len(self.place[first][0]))
        run = [self._beside(first, offset) for offset in range(length)]
        return {x: self.state.values[y] for x, y in zip(run, reversed(run), strict=True)}

    def exchange_values(self) -> Changes:
        """Of the variables that take either of two values, some take the other: a few, their Kempe chains, or all.

        The move leaves that set of variables as it is, so its reverse chooses among the same.
        """
        random, values = self.random, self.state.values
        domain = self.variables[self._any()].domain
        a, b = random.choice(domain), random.choice(domain)
        size = sum(len(self.state.holders.get(value, ())) for value in (a, b))
        if a == b or random.random() * size > LARGEST_CLUSTER:  # the dearer it is, the more seldom
            return {}
        holders = sorted(self._holders((a, b)))
        chosen = random.sample(holders, min(size, random.choice((1, 2, 2, 3, 3, 4, 5, size))))
        changes = {x: a + b - values[x] for x in chosen}
        if random.random() < 0.5:
            for x in chosen:
                linked = {y: a + b - values[y] for y in self.neighbours[x] if values[y] in (a, b) and y not in changes}
                changes |= linked
                chosen += linked
        return changes

    def block(self, size: int) -> tuple[set[int], set[int] | None]:
        """About so many variables to draw afresh, and the values that they must keep to, if any."""
        random, decisions = self.random, self.state.decisions
        if random.random() < 1 / 3:
            domain = self.variables[self._any()].domain
            number = max(2, min(size, size * len(domain) // len(decisions)))
            wanted = {random.choice(domain) for _ in range(number)}
            holders = set(self._holders(sorted(wanted)))
            return holders if len(holders) <= max(LARGEST_CLUSTER, size) else set(), wanted
        block, closeness = [self._any()], random.choice((0, 0.8))
        while len(block) < size:
            near = random.choice(block)
            beside = self.neighbours[near] or [self._beside(near, -1), self._beside(near, 1)]
            block.append(random.choice(beside) if random.random() < closeness else self._any())
        return set(block), None

    def _any(self) -> int:
        return self.random.choice(self.state.decisions)

    def _holders(self, values: Sequence[int]) -> list[int]:
        return [x for value in values for x in self.state.holders.get(value, ())]

    def _beside(self, x: int, offset: int) -> int:
        ring, turn = self.place[x]
        return ring[(turn + offset) % len(ring)]

    def _offset(self, origin: int, x: int) -> int | None:
        """The short way round; None if they are on different rings."""
        (ring, start), (other, turn) = self.place[origin], self.place[x]
        return (turn - start + len(ring) // 2) % len(ring) - len(ring) // 2 if ring is other else None
