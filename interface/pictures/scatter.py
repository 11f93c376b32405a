"""Places named seats, which stand at any coordinates or at none."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, product

from seatwise.models.seating.room import Point

LARGEST_GRAPH = 1000  # seats; laying out more takes too long, and they stand in rows instead
LONGEST_GAP = 4  # in seats' widths


def graph_positions(size: int, edges: Sequence[tuple[int, int]]) -> list[Point]:
    """Positions that put adjacent seats close together, the same on every run."""
    if size > LARGEST_GRAPH or not edges:
        side = math.ceil(math.sqrt(size))
        return [(seat % side, seat // side) for seat in range(size)]
    import igraph

    points = [complex(x, y) for x, y in igraph.Graph(size, edges).layout_kamada_kawai()]
    a, b = edges[0]
    level = (points[b] - points[a]).conjugate() or 1  # turns the first edge to run from left to right
    return [((point * level).real, (point * level).imag) for point in points]


def spread(points: Sequence[Point], pitch: Point) -> list[Point]:
    """The points in pixels, to one scale at which seats of this pitch do not overlap.

    A stray point or two that all but coincide would shrink the rest to nothing. So long empty
    stretches are shortened, and a seat that still lies on another moves down.
    """
    across, down = pitch
    in_seats = [(x / across, y / down) for x, y in points]
    clearances = list(_clearances(set(in_seats))) or [1.0]
    unit = max(min(clearances), statistics.median(clearances) / 2)
    xs, ys = (_closed_up(axis, unit) for axis in zip(*in_seats, strict=True))
    return [(x * across, y * down) for x, y in _parted((xs[x], ys[y]) for x, y in in_seats)]


def spread_clear(points: Sequence[Point], pitch: Point) -> list[Point]:
    """As `spread`, but with a whole pitch between any two seats, even where one of them was moved."""
    placed = spread(points, pitch)
    closest = min([1.0, *_clearances({(x / pitch[0], y / pitch[1]) for x, y in placed})])
    return [(x / closest, y / closest) for x, y in placed]


def scale_to_part(points: Iterable[Point], pitch: Point) -> float:
    """The least at which upright seats of this pitch do not overlap. 0 for fewer than two."""
    return 1 / min(_clearances({(x / pitch[0], y / pitch[1]) for x, y in points}), default=math.inf)


def _apart(a: Point, b: Point) -> float:
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]))


def _clearances(points: set[Point]) -> Iterator[float]:
    """How far each point is from the nearest later one, in a sweep along the axis with more values."""
    upright = len({x for x, _ in points}) < len({y for _, y in points})
    swept = sorted((y, x) if upright else (x, y) for x, y in points)
    for i, here in enumerate(swept[:-1]):
        nearest = math.inf
        for j in range(i + 1, len(swept)):
            if swept[j][0] - here[0] >= nearest:
                break
            nearest = min(nearest, _apart(here, swept[j]))
        yield nearest


def _closed_up(coordinates: Iterable[float], unit: float) -> dict[float, float]:
    ordered = sorted(set(coordinates))
    scaled = {ordered[0]: 0.0}
    for a, b in pairwise(ordered):
        scaled[b] = scaled[a] + min((b - a) / unit, LONGEST_GAP)
    return scaled


def _parted(points: Iterable[Point]) -> Iterator[Point]:
    cells: dict[tuple[int, int], list[Point]] = defaultdict(list)
    resume: dict[Point, float] = {}  # so that a heap of seats on one spot is not climbed anew by each

    def is_taken(x: float, y: float) -> bool:
        around = product(range(int(x) - 1, int(x) + 2), range(int(y) - 1, int(y) + 2))
        return any(_apart((x, y), other) < 0.8 for cell in around for other in cells.get(cell, ()))

    for x, wanted in points:
        y = resume.get((x, wanted), wanted)
        while is_taken(x, y):
            y += 1
        resume[x, wanted] = y
        cells[int(x), int(y)].append((x, y))
        yield x, y
