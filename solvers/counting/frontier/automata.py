"""Wide constraints as minimal automata, which read their variables in the order of the sweep."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from seatwise.models.common.bits import mask_of, members
from seatwise.models.core import Connected, Constraint, Count, Linear, Table
from seatwise.solvers.counting.frontier.network import Network, TooWide
from seatwise.solvers.counting.race import spend
from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.runtime.run import Run

MOST_MOVES = 1_000_000  # that the automata of one Model may take to build
MOVE_COST = 1000  # rough nanoseconds
DEAD = -1

Letters = list[list[Any]]  # by variable, then by choice: all that the constraint sees of that choice
Move = Callable[[int, Any, Any], Hashable | None]  # depth, state and letter to the next state, if any
Machine = tuple[Letters, Hashable, Move]  # with its first state; every state after the last move accepts


class Automata:
    """Builds the automata of one Network, within one allowance of work."""

    def __init__(self, network: Network, run: Run) -> None:
        self.network, self.run = network, run
        self.allowance = MOST_MOVES

    def of(self, constraint: Constraint, scope: list[int], order: list[int]) -> list[Ints]:
        """For each variable of `order`, the next state by state and choice. All start and end at 0.

        Raises TooWide for a kind of constraint that has no automaton here.
        """
        domains = [self.network.domains[variable] for variable in order]
        places: dict[int, list[int]] = {variable: [] for variable in order}
        for place, variable in enumerate(scope):
            places[variable].append(place)
        match constraint:
            case Table():
                machine = _rows(constraint, domains, list(places.values()))
            case Connected():
                cardinalities = zip(domains[0], self.network.cardinalities_of(sorted(scope)) or (), strict=False)
                least = sum(n for value, n in cardinalities if value in constraint.values and not constraint.total)
                machine = _blocks(constraint, domains, list(places.values()), least)
            case Count() | Linear():
                machine = _sum(constraint, domains, list(places.values()))
            case _:
                raise TooWide
        return self._minimal(*machine)

    def _minimal(self, letters: Letters, start: Hashable, move: Move) -> list[Ints]:
        alphabets = [{letter: i for i, letter in enumerate(dict.fromkeys(row))} for row in letters]
        states: dict[Hashable, int] = {start: 0}
        reached = []
        for depth, alphabet in enumerate(alphabets):
            self.allowance -= len(states) * len(alphabet)
            if self.allowance < 0:
                raise TooWide
            spend(self.run, len(states) * len(alphabet) * MOVE_COST)
            moves = [[move(depth, state, letter) for letter in alphabet] for state in states]
            states = {}
            reached.append([[DEAD if s is None else states.setdefault(s, len(states)) for s in row] for row in moves])
        # Backwards, equivalent states are merged. The last entry of `merged` maps DEAD to itself.
        merged, tables = [0] * len(states) + [DEAD], []
        for rows, alphabet, spelling in reversed(list(zip(reached, alphabets, letters, strict=True))):
            dead_end = (DEAD,) * len(alphabet)
            futures = [tuple(merged[state] for state in row) for row in rows]
            number: dict[tuple[int, ...], int] = {}
            merged = [DEAD if f == dead_end else number.setdefault(f, len(number)) for f in futures] + [DEAD]
            table = np.array(list(number) or [dead_end], np.int64)
            tables.append(table[:, [alphabet[letter] for letter in spelling]])
        return tables[::-1]


def _sum(constraint: Count | Linear, domains: Sequence[Sequence[int]], places: list[list[int]]) -> Machine:
    """The state is the sum so far. A count is a sum of ones, less its total if it has one."""

    def term(place: int, value: int) -> int:
        if isinstance(constraint, Linear):
            return constraint.coefficients[place] * value
        return int(value in constraint.values) if place < len(constraint.variables) else -value

    letters = [
        [sum(term(place, value) for place in own) for value in domain]
        for own, domain in zip(places, domains, strict=True)
    ]
    least_to_come = [*accumulate(map(min, reversed(letters)), initial=0)][-2::-1]
    most_to_come = [*accumulate(map(max, reversed(letters)), initial=0)][-2::-1]
    low, high, barred = -np.inf, np.inf, None
    if isinstance(constraint, Count):
        low, high = (constraint.min, constraint.most) if constraint.total is None else (0, 0)
    elif constraint.comparison == "!=":
        barred = constraint.constant
    else:
        low = low if constraint.comparison == "<=" else constraint.constant
        high = high if constraint.comparison == ">=" else constraint.constant

    def move(depth: int, total: int, letter: int) -> int | None:
        total += letter
        least, most = total + least_to_come[depth], total + most_to_come[depth]
        return None if least > high or most < low or least == most == barred else total

    return letters, 0, move


def _rows(table: Table, domains: Sequence[Sequence[int]], places: list[list[int]]) -> Machine:
    """The state is the set of rows that still fit."""
    if len(table.relation) ** 2 > 1000 * MOST_MOVES:
        raise TooWide
    letters = []
    for own, domain in zip(places, domains, strict=True):
        fitting: Counter[int] = Counter()
        for number, row in enumerate(table.relation):
            if len({row[place] for place in own}) == 1:
                fitting[row[own[0]]] |= 1 << number
        letters.append([fitting[value] for value in domain])
    return letters, -1, lambda _, rows, letter: rows & letter or None


def _blocks(connected: Connected, domains: Sequence[Sequence[int]], places: list[list[int]], least: int) -> Machine:
    """The state is how many are inside, where each block can still grow, and the total once it is read.

    Other constraints put at least `least` inside, so a lone block that stops short of that is a dead end.
    """
    size, neighbours = len(connected.variables), connected.neighbours
    own = [mask_of(place for place in found if place < size) for found in places]
    to_come = [(1 << size) - 1 & ~read for read in accumulate(own, int.__or__)]
    letters = [
        [(value in connected.values, value if size in found else None) for value in domain]
        for found, domain in zip(places, domains, strict=True)
    ]

    def move(depth: int, state: Any, letter: Any) -> Hashable | None:
        inside, edges, total = state
        total = total if letter[1] is None else letter[1]
        for place in members(own[depth]) if letter[0] else ():
            joined = neighbours[place]
            for edge in edges:
                joined |= edge * (edge >> place & 1)
            inside, edges = inside + 1, [joined, *(edge for edge in edges if not edge >> place & 1)]
        edges = tuple(sorted(edge & to_come[depth] for edge in edges))
        if inside > connected.max:
            return None
        if connected.total is None:
            if len(edges) > 1 and (not edges[0] or inside == connected.max):
                return None
            if edges == (0,) and inside < least:
                return None
        elif depth == len(places) - 1 and len(edges) != total:
            return None
        return inside, edges, total

    return letters, (0, (), None), move
