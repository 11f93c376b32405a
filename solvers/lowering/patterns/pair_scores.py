"""Points for pairs of guests who hold related seats."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from seatwise.models.seating.room import Room
from seatwise.models.seating.selectors import Via
from seatwise.solvers.lowering.pattern import ModelSizes, Pattern
from seatwise.solvers.lowering.structure import Related, Roles, Shift, Structure
from seatwise.solvers.lowering.viewpoint import Viewpoint


@dataclass(frozen=True)
class PairScores(Pattern):
    """Each pair of related seats earns the points of the two guests on it."""

    via: Via
    points: Mapping[tuple[int, int], int]  # each pair in one order only

    def guest_roles(self) -> Roles:
        for (a, b), points in self.points.items():
            yield a, (b, points)
            yield b, (a, points)

    def seat_structure(self, room: Room) -> Iterable[Structure]:
        return [Related(self.via)]

    def shifted(self, shift: Shift) -> "PairScores":
        return replace(self, points={(a + shift.guests, b + shift.guests): it for (a, b), it in self.points.items()})

    def post(self, viewpoint: Viewpoint) -> None:
        viewpoint.score_pairs(self.via, self.points, self.source)

    def add_size(self, sizes: ModelSizes) -> None:
        sizes.paired.add(self.via)
        sizes.by_guest += 2 * len(self.points) * sizes.places
