"""A score as matrices. A head is one copy of a guest. Entries are whole numbers, held as floats."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Ints = NDArray[np.int64]


class Layer(NamedTuple):
    """Two heads earn their points times the relation of their seats. Both are symmetric, with empty diagonals."""

    points: Floats
    related: Floats

    def value(self, seat_of: Ints) -> float:
        return float((self.points * self.related[np.ix_(seat_of, seat_of)]).sum() / 2)

    def padded(self, size: int) -> Floats:
        """The points, with further heads who earn nothing, as an empty seat does."""
        return np.pad(self.points, (0, size - len(self.points)))

    def is_line(self) -> bool:
        """Whether the seats are one ring or one bench."""
        degrees = self.related.sum(1)
        if len(degrees) < 4 or self.related.max() != 1 or degrees.max() > 2:
            return False
        seat, left = degrees.argmin(), np.ones(len(degrees))
        while True:
            left[seat] = 0
            if not (onward := self.related[seat] * left).any():
                return not left.any()
            seat = onward.argmax()

    def tables(self) -> Ints | None:
        """The sizes of the groups, if the relation is like 'at the same table'."""
        same = (self.related != 0) | np.eye(len(self.related), dtype=bool)
        first = same.argmax(1)
        return np.unique(first, return_counts=True)[1] if (same == (first == first[:, None])).all() else None

    def tour_points(self) -> Floats:
        """The points of a line as those of a tour. A bench's ends meet at one more stop."""
        seats = len(self.related)
        return self.padded(seats + int(self.related.sum() < 2 * seats))


class Form(NamedTuple):
    layers: list[Layer]
    at: Floats  # by head and seat
    constant: float = 0.0

    def value(self, seat_of: Ints) -> float:
        alone = float(self.at[np.arange(len(seat_of)), seat_of].sum())
        return self.constant + alone + sum(layer.value(seat_of) for layer in self.layers)

    def merged(self) -> "Form":
        """Layers with points in proportion become one, as when points fade with distance."""
        alike: dict[bytes, Layer] = {}
        for points, related in self.layers:
            factor = int(np.gcd.reduce(np.unique(points).astype(np.int64))) if abs(points).max() < 2**53 else 1
            if factor := factor * int(np.sign(points.flat[(points != 0).argmax()])):
                key = (reduced := points / factor).tobytes()
                alike[key] = Layer(reduced, factor * related + (alike[key].related if key in alike else 0))
        return self._replace(layers=list(alike.values()))


def indicator(groups: Sequence[Iterable[int]], size: int) -> Floats:
    """By group and item, whether it is a member. Multiplying by it sums over each group."""
    matrix = np.zeros((len(groups), size))
    for row, group in zip(matrix, groups, strict=True):
        row[list(group)] = 1
    return matrix
