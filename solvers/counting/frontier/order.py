"""Orders of the variables that keep the frontier narrow, and a narrow cut into halves."""

from collections.abc import Iterable, Sequence
from itertools import product

from seatwise.models.common.bits import mask_of, members
from seatwise.models.core import Connected, Constraint, Count
from seatwise.solvers.counting.frontier.network import Network
from seatwise.solvers.counting.race import spend
from seatwise.solvers.runtime.run import Run

GROWTH = 3  # a guess at the factor by which each variable on the frontier multiplies the states
GROWTH_COST = 2000  # rough nanoseconds to weigh one variable


class _Frontier:
    """Placed variables that still have an unplaced neighbour, and wider constraints that are half done."""

    def __init__(self, network: Network) -> None:
        self.tables = network.tables
        self.order: list[int] = []
        self.widths: list[int] = []
        self.unplaced = set(range(len(network)))
        self.waiting = [len(table) for table in network.tables]  # unplaced neighbours
        self.nearby: dict[int, None] = {}  # unplaced but touched, the longest waiting first
        totals = {scope[-1] for constraint, scope in network.others if _has_total(constraint)}
        # A constraint on everything is open from first to last in any order, so it does not affect the choice.
        local = [(c, s) for c, s in network.others if len(set(s) - totals) < len(network) - len(totals)]
        self.scopes = [dict.fromkeys(scope) for _, scope in local]
        self.left = [len(scope) for scope in self.scopes]
        self.within: list[list[int]] = [[] for _ in range(len(network))]
        for number, scope in enumerate(self.scopes):
            for variable in scope:
                self.within[variable].append(number)
        self.totals = totals

    def growth(self, variable: int) -> int:
        """How much wider placing it makes the frontier."""
        freed = sum(self.waiting[other] == 1 and other not in self.unplaced for other in self.tables[variable])
        opened = sum(self.left[c] == len(self.scopes[c]) for c in self.within[variable])
        closed = sum(self.left[c] == 1 for c in self.within[variable])
        return (self.waiting[variable] > 0) - freed + opened - closed

    def place(self, variable: int) -> None:
        """Place it, and with it each total that it settles."""
        due = [variable]
        for placed in due:
            if placed not in self.unplaced:
                continue
            self.widths.append((self.widths[-1] if self.widths else 0) + self.growth(placed))
            self.order.append(placed)
            self.unplaced.remove(placed)
            self.nearby.pop(placed, None)
            for other in self.tables[placed]:
                self.waiting[other] -= 1
            self._touch(self.tables[placed])
            for c in self.within[placed]:
                if self.left[c] == len(self.scopes[c]):
                    self._touch(self.scopes[c])
                self.left[c] -= 1
                if self.left[c] == 1:
                    due += [other for other in self.scopes[c] if other in self.totals]

    def _touch(self, variables: Iterable[int]) -> None:
        self.nearby.update((v, None) for v in variables if v in self.unplaced and v not in self.totals)


def _has_total(constraint: Constraint) -> bool:
    """Whether the last variable of its scope is a total, which the others determine."""
    return isinstance(constraint, Count | Connected) and constraint.total is not None


def narrow_order(network: Network, run: Run) -> tuple[list[int], list[int]]:
    """The better of the written order and a greedy one, with the frontier's width after each variable.

    The greedy order finishes one independent part before it starts the next.
    """
    written, greedy = _Frontier(network), _Frontier(network)
    for variable in range(len(network)):
        written.place(variable)
    for start in sorted(range(len(network)), key=lambda v: (v in greedy.totals, len(network.tables[v]))):
        greedy.place(start)
        while greedy.nearby:
            spend(run, len(greedy.nearby) * GROWTH_COST)
            greedy.place(min(greedy.nearby, key=greedy.growth))
    best = min(written, greedy, key=lambda frontier: sum(GROWTH**width for width in frontier.widths))
    return best.order, best.widths


def narrow_cut(network: Network, order: Sequence[int]) -> tuple[list[int], list[int]]:
    """Two equal halves with few tables between them, each ordered so that its tables prune early."""
    neighbours = [mask_of(table) for table in network.tables]
    everything, middle = (1 << len(network)) - 1, len(network) // 2

    def crossing(half: int) -> int:
        return sum((neighbours[variable] & ~half).bit_count() for variable in members(half))

    def improved(half: int) -> int:
        while True:
            gain = [
                (n & (~half if half >> v & 1 else half)).bit_count() * 2 - n.bit_count()
                for v, n in enumerate(neighbours)
            ]
            swaps = product(members(half), members(everything & ~half))
            best, a, b = max((gain[a] + gain[b] - 2 * (neighbours[a] >> b & 1), a, b) for a, b in swaps)
            if best <= 0:
                return half
            half ^= 1 << a | 1 << b

    half = min(improved(mask_of(range(middle))), improved(mask_of(order[:middle])), key=crossing)
    return tightest_first(network, members(half)), tightest_first(network, members(everything & ~half))


def tightest_first(network: Network, variables: Iterable[int]) -> list[int]:
    """Most placed neighbours first, and of those the one that has waited longest."""
    neighbours = [mask_of(table) for table in network.tables]
    since = dict.fromkeys(variables, len(network))
    placed: list[int] = []
    while since:
        done = mask_of(placed)
        placed.append(min(since, key=lambda v: (-(neighbours[v] & done).bit_count(), since[v])))
        del since[placed[-1]]
        since |= {v: min(since[v], len(placed)) for v in members(neighbours[placed[-1]]) if v in since}
    return placed
