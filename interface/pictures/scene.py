"""What a drawing is to show, and the marks that charts and boards have in common."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from string import ascii_lowercase
from typing import Any

from seatwise.models.problem.base import Problem
from seatwise.models.problem.verdict import Violation
from seatwise.models.seating import Seating
from seatwise.models.seating.room import Point
from seatwise.models.seating.rounds import in_round
from seatwise.pictures.lettering import width_of
from seatwise.pictures.markup import Markup, join, tag
from seatwise.pictures.shapes import Box, blocks, lines, moved, rect, text

MOST_LINES = 300  # between seats at fault; more would hide the seats, which are outlined anyway
MOST_WISHES = 12  # a large room leaves hundreds unmet, and marking them would hide the names
BADGE_ROOM = 20  # a narrower seat gets its outline alone
_STAR = "M0-5.5 1.6-1.9 5.4-1.6 2.5 1 3.4 4.8 0 2.7-3.4 4.8-2.5 1-5.4-1.6-1.6-1.9z"
_PIN = "M-3-5.5h6v1.3h-1v3l2 2v1.2H.7L0 6.5-.7 2H-4V.8l2-2v-3h-1z"


@dataclass(frozen=True)
class Scene:
    problem: Problem
    solution: Any = None  # as the checker read it; None to show the problem alone
    violations: Sequence[Violation] = ()
    unmet: Sequence[Violation] = ()
    starred: Collection[str] = ()  # the seats, squares or variables that the text speaks of
    starred_guests: Collection[str] = ()
    pinned: Collection[str] = ()

    def in_round(self, name: str) -> "Scene":
        """What it shows of one round. Faults keep their numbers, though they may mark no seat there."""
        assert isinstance(self.problem, Seating)
        prefix = in_round(name, "")

        def own(seats: Iterable[str]) -> tuple[str, ...]:
            return tuple(seat.removeprefix(prefix) for seat in seats if seat.startswith(prefix))

        faults = ([replace(it, seats=own(it.seats)) for it in found] for found in (self.violations, self.unmet))
        violations, unmet = faults
        plan = None if self.solution is None else self.solution[name]
        marked = set(own(self.starred)), self.starred_guests, set(own(self.pinned))
        return Scene(self.problem.round(name), plan, violations, unmet, *marked)

    def numbered(self) -> list[tuple[str, Violation]]:
        """The violations, each with the number that it has both in the drawing and in the text."""
        return [(str(number), violation) for number, violation in enumerate(self.violations, 1)]

    def lettered(self) -> list[tuple[str, Violation]]:
        """The unmet wishes, dearest first, with letters if they are few enough to mark."""
        wishes = sorted(self.unmet, key=lambda wish: -wish.points)
        letters = ascii_lowercase if len(wishes) <= MOST_WISHES else [""] * len(wishes)
        return list(zip(letters, wishes, strict=False))


def fault_lines(scene: Scene, boxes: Mapping[str, Box]) -> Markup:
    """A dashed line between each two seats that break a rule; a dotted one if it is only a wish."""

    def ends(faults: list[tuple[str, Violation]]) -> Iterator[tuple[Point, Point]]:
        for _, fault in faults[:MOST_LINES]:
            if len(fault.seats) == 2 and all(seat in boxes for seat in fault.seats):
                yield boxes[fault.seats[0]].centre, boxes[fault.seats[1]].centre

    broken, unmet = _marked(scene)
    return join(lines(ends(unmet), "unmet"), lines(ends(broken), "broken"))


def marks(scene: Scene, boxes: Mapping[str, Box], size: float = 10) -> Iterator[Markup]:
    """Outlines and badges. Each kind has its own stroke, corner and sign, so none relies on colour."""
    broken, unmet = _marked(scene)
    for faults, stroke, fill, down in ((unmet, "unmet", "wish", 1), (broken, "broken", "bad", 0)):
        labels = defaultdict(list)
        for label, fault in faults:
            for seat in filter(boxes.__contains__, fault.seats):
                labels[seat].append(label)
        small = {seat for seat in labels if boxes[seat].width < BADGE_ROOM}
        yield blocks((boxes[seat].grown(1) for seat in labels if seat in small), stroke)
        for seat, found in labels.items():
            if seat not in small:
                box, words = boxes[seat], ",".join(found)
                corner = box.x + box.width + 6, box.y + down * box.height
                yield rect(box.grown(1), stroke, 7)
                yield _badge(corner, words if len(words) <= 5 else f"{found[0]}…", fill, size)
    for seat, box in boxes.items():
        if seat in scene.starred:
            yield star(box)
        if seat in scene.pinned:
            yield _sign((box.x + 2, box.y + box.height - 2), _PIN, "ink")


def star(box: Box) -> Markup:
    sign = _sign((box.x - 2, box.y - 2), _STAR, "pick") if box.width >= BADGE_ROOM else None
    return join(rect(box.grown(2), "picked", 8), sign)


def _marked(scene: Scene) -> tuple[list[tuple[str, Violation]], list[tuple[str, Violation]]]:
    return scene.numbered(), [(letter, wish) for letter, wish in scene.lettered() if letter]


def _badge(right: Point, words: str, fill: str, size: float) -> Markup:
    width = max(16, width_of(words, size) + 8)
    box = Box(right[0] - width, right[1] - 8, width, 16)
    return join(rect(box, f"{fill} halo", 8), text(box.centre, words, size, "paper bold"))


def _sign(at: Point, outline: str, fill: str) -> Markup:
    return moved(at, tag("circle", r=8.5, class_=f"{fill} halo"), tag("path", d=outline, class_="paper"))
