"""Schedules in which nobody meets twice, by algebra. The field calls them resolvable designs.

A design goes by round and point, and holds the table. There are as many points as seats.
"""

from collections.abc import Iterator
from itertools import product
from math import comb
from typing import NamedTuple

import numpy as np

from seatwise.solvers.jit.bitops import Ints


def constructed(tables: int, size: int, rounds: int) -> Ints:
    """So many rounds, or as many as the constructions give.

    The points stand in `size` columns, and most rounds take one from each column to each table. Column 0 never moves.
    """
    if size == 2 and rounds > tables:
        return _round_robin(tables)[:rounds]
    ways = (_by_multiples(tables, size, rounds), _by_field(tables, size, rounds))
    design = max(ways, key=len)
    if len(design) < rounds and tables % size == 0 and tables > 1:  # those of one column have not met yet
        inner = constructed(tables // size, size, rounds - len(design))
        design = np.vstack([design, np.hstack([inner + column * (tables // size) for column in range(size)])])
    return design


def _by_multiples(tables: int, size: int, rounds: int) -> Ints:
    """Column c moves on by c tables each round, for as long as no two columns come level again."""
    lasting = next((k for k in range(1, rounds) if any(k * gap % tables == 0 for gap in range(1, size))), rounds)
    k, column, row = np.ogrid[:lasting, :size, :tables]
    return np.asarray((row + k * column) % tables).reshape(lasting, -1)


def _by_field(tables: int, size: int, rounds: int) -> Ints:
    """The same in a finite field, where no product is 0: the lines of an affine plane."""
    prime = next((p for p in range(2, tables + 1) if tables % p == 0), 0)
    degree = round(np.log(tables) / np.log(prime)) if prime else 0
    if size > tables or degree < 2 or prime**degree != tables:
        return np.zeros((0, tables * size), np.int64)
    powers, weights = _powers(prime, degree), prime ** np.arange(degree)
    elements = np.array(list(product(range(prime), repeat=degree)))[:, ::-1]  # in the order of their numbers
    design = np.empty((min(rounds, tables), size, tables), np.int64)
    for k, column in product(range(len(design)), range(size)):  # 0 stands for the zero, and i for the i-th power
        offset = powers[(k + column) % (tables - 1)] if k and column else 0
        design[k, column] = (elements + offset) % prime @ weights
    return design.reshape(len(design), -1)


def _powers(prime: int, degree: int) -> Ints:
    """Of x, as coefficients, modulo the first polynomial by which they run through all the field but its zero."""
    one = (1, *[0] * (degree - 1))
    for remainder in product(range(1, prime), *[range(prime)] * (degree - 1)):  # of x to the degree
        powers = [one]
        while len(powers) == 1 or powers[-1] != one:
            *lower, top = powers[-1]
            powers.append(tuple((own + top * more) % prime for own, more in zip((0, *lower), remainder, strict=True)))
        if len(powers) == prime**degree:
            return np.array(powers[:-1])
    raise AssertionError("every finite field has a primitive element")


def _round_robin(tables: int) -> Ints:
    """The circle method: the last point stays, and the others pair off across a circle that turns."""
    circle = 2 * tables - 1
    k, point = np.ogrid[:circle, :circle]
    return np.pad(np.minimum((point - k) % circle, (k - point) % circle), ((0, 0), (0, 1)))


class Orbits(NamedTuple):
    """A rotation of the points, each by one step along its cycle. Pairs that it maps to each other count as one."""

    rotation: Ints
    order: int
    pair: Ints  # by two points, the number of the least pair of their orbit
    barred: Ints  # the orbits that are short, so that a pair of one would meet again within a full turn

    @classmethod
    def of(cls, points: int, order: int, fixed: int) -> "Orbits":
        rotation = np.arange(points)
        rotation[fixed:] = np.roll(rotation[fixed:].reshape(-1, order), -1, 1).ravel()
        a, b = np.indices((points, points))
        numbers = []
        for _ in range(order):
            numbers.append(np.maximum(a, b) * (np.maximum(a, b) - 1) // 2 + np.minimum(a, b))
            a, b = rotation[a], rotation[b]
        pair, is_short = np.min(numbers, 0), (np.array(numbers[1:]) == numbers[0]).any(0) & (a != b)
        return cls(rotation, order, pair, np.unique(pair[is_short]))

    def developed(self, base: Ints) -> Ints:
        """Each of the rounds, with all its turns."""
        turns = [base]
        while len(turns) < self.order:
            turns.append(turns[-1][:, self.rotation])
        return np.vstack(turns)


def rotations(tables: int, size: int, rounds: int) -> Iterator[tuple[int, int]]:
    """The orders and numbers of fixed points that counting does not rule out, the smallest searches first."""
    for order in range(rounds + 1, 1, -1):
        base = -(-rounds // order)
        for fixed in range(tables * size % order, tables + 1, order):
            cycles = (tables * size - fixed) // order
            orbits = cycles * ((order - 1) // 2) + comb(cycles, 2) * order
            wanted = base * (tables * comb(size, 2) - fixed * (size - 1))
            if wanted <= orbits and (not fixed or base * (size - 1) <= cycles):
                yield order, fixed
