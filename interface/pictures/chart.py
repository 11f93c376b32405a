"""Draws a seating: the room, the guests in it, and around it those who have no seat."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from seatwise.models.seating import Seating
from seatwise.models.seating.room.layout import Layout
from seatwise.pictures import glyphs
from seatwise.pictures.areas import areas_of, region_tints
from seatwise.pictures.cards import Cards
from seatwise.pictures.floor import NAME_SIZE, Floor, Spacing, floor_of
from seatwise.pictures.lettering import clip, width_of
from seatwise.pictures.links import Links
from seatwise.pictures.markup import Markup, join
from seatwise.pictures.scene import Scene, fault_lines, marks, star
from seatwise.pictures.shapes import MARGIN, PAGE_WIDTH, Box, Drawing, blocks, lattice, lines, rect, text

MOST_WAITING = 300  # cards of guests without a seat
GAP = 8
WIDEST_PLAN = 1500  # pixels; on a wider floor plan the names would be too small, so they go under it


class Chart:
    """Draws scenes of one problem. What they have in common is made once, as the editor draws one for each move."""

    def __init__(self, problem: Seating, most_waiting: int = MOST_WAITING, is_compact: bool = False) -> None:
        self.problem, self.cards, self._most_waiting = problem, Cards(problem, is_compact), most_waiting
        self._links = Links(problem, self.cards)
        spacing = self._links.spacing()
        self._floor = floor_of(problem.layout, spacing)
        self.is_too_wide = bool(self._floor.shapes) and self._floor.width > WIDEST_PLAN
        self.boxes, self.outlines = _boxes(problem, self._floor, spacing), self._floor.outlines
        self._shapes = join(_shapes(problem, self._floor, spacing))

    def draw(self, scene: Scene) -> Drawing:
        problem, cards, boxes = self.problem, self.cards, self.boxes
        under, labels = self._links.draw(self._floor, _guest_at(problem, scene))
        rest = _Surround(self._floor)
        rest.add_regions(problem)
        rest.add_waiting(problem, scene, cards, self._most_waiting)
        if cards.figures:
            rest.add_glyphs()
        body = join(
            glyphs.definitions() if cards.figures else None,
            self._shapes,
            under,
            fault_lines(scene, boxes),
            _seats(problem, scene, cards, boxes),
            labels,
            marks(scene, boxes),
            rest.parts,
        )
        return Drawing(rest.width, rest.height, body, boxes, rest.waiting)


def draw_chart(problem: Seating, scene: Scene) -> Drawing:
    chart = Chart(problem)
    return _draw_with_key(problem, scene, chart.cards) if chart.is_too_wide else chart.draw(scene)


def _draw_with_key(problem: Seating, scene: Scene, cards: Cards) -> Drawing:
    """Numbered seats, and under them who sits at each table or in each row."""
    room, guest_at = problem.room, _guest_at(problem, scene)
    for spacing in Spacing(22, 22, 12, 12), Spacing(20, 20, 1, 1):
        if (floor := floor_of(problem.layout, spacing)).width <= PAGE_WIDTH:
            break
    boxes, seats, key = _boxes(problem, floor, spacing), [], defaultdict(list)
    for area in areas_of(problem.layout):
        for seat in area.seats:
            box, label = boxes[room.seats[seat]], area.number(room, seat) if area.plan else room.seats[seat]
            style = f"card {cards.colour(guest_at[seat])}".strip() if seat in guest_at else "empty"
            seats += [rect(box, style, 10), text(box.centre, clip(label, 20, 11), 11, "muted")]
            if seat in guest_at:
                key[area.heading(room, seat)].append(f"{label}  {problem.roster.names[guest_at[seat]]}".strip())
    rest = _Surround(floor)
    rest.add_key(key)
    rest.add_waiting(problem, scene, cards, MOST_WAITING)
    body = join(_shapes(problem, floor, spacing), fault_lines(scene, boxes), seats, marks(scene, boxes), rest.parts)
    return Drawing(rest.width, rest.height, body)


def draw_overview(problem: Seating, scene: Scene) -> Drawing:
    """A room too large for names: a small square for each seat, filled if it is taken."""
    spacing = Spacing(9, 9, 3, 3)
    floor, cards = floor_of(problem.layout, spacing), Cards(problem)
    boxes, guest_at = _boxes(problem, floor, spacing), _guest_at(problem, scene)
    by_style = defaultdict(list)
    for seat, (x, y, width, height) in enumerate(boxes.values()):
        style = f"card {cards.colour(guest_at[seat]) or 'line'}" if seat in guest_at else "empty"
        by_style[style].append(Box(round(x), round(y), width, height))
    squares = (blocks(group, style) for style, group in by_style.items())
    body = join(_shapes(problem, floor, spacing), squares, marks(scene, boxes))
    return Drawing(floor.width, floor.height, body)


def _boxes(problem: Seating, floor: Floor, spacing: Spacing) -> dict[str, Box]:
    return {name: spacing.box(floor.centres[seat]) for seat, name in enumerate(problem.room.seats)}


def _guest_at(problem: Seating, scene: Scene) -> dict[int, int]:
    seated = scene.solution or {}
    return {problem.room.index[seat]: problem.roster.index[name] for seat, name in seated.items()}


def _shapes(problem: Seating, floor: Floor, spacing: Spacing) -> Iterator[Markup]:
    for name, box in floor.rooms:
        yield rect(box, "walls", 6)
        yield text((box.x + MARGIN, box.y + 19), name, NAME_SIZE, "bold left")
    across, down = (min(gap, 2 * MARGIN - 4) for gap in (spacing.across, spacing.down))
    patches = defaultdict(list)
    for seat, region in enumerate(problem.room.attributes.get("region", ())):
        patches[region].append(Box.around(floor.centres[seat], spacing.width + across, spacing.height + down))
    yield from (blocks(patches[region], style) for region, style in region_tints(problem.room).items())
    yield from floor.shapes
    size = spacing.name_size
    for name, shape, top, _ in floor.tables:
        yield rect(top, "table", top.width / 2 if shape == "round" else min(10, size / 2))
        x, y = top.centre
        heights = {"open": top.y + 13, "row": y + spacing.height / 4}  # clear of the seats
        yield text((x, heights.get(shape, y)), name, size, "muted bold")


def _seats(problem: Seating, scene: Scene, cards: Cards, boxes: Mapping[str, Box]) -> Iterator[Markup]:
    room, seated = problem.room, scene.solution or {}
    unnumbered = {seat for table in room.open_tables for seat in table}
    regions = room.attributes.get("region") or [None] * len(boxes)
    labels = _short_names(problem.layout)
    for number, ((seat, box), name, region) in enumerate(zip(boxes.items(), labels, regions, strict=True)):
        label = f"{name} · {region}" if region else name
        if seat not in seated:
            # A finished chart gets passed on, so only the bare room shows its seats' traits.
            traits = (", ".join(values[number]) for values in room.traits.values() if scene.solution is None)
            yield cards.empty(box, label, " · ".join(filter(None, traits)))
            continue
        yield cards.guest(box, problem.roster.index[seated[seat]], "" if number in unnumbered else label)
        if seated[seat] in scene.starred_guests:
            yield star(box)


def _short_names(layout: Layout) -> list[str]:
    """The seats' names, without that of their room or of a named table, which is written beside them."""
    if layout.rooms:
        return [name for part in layout.rooms.values() for name in _short_names(part)]
    names = [name.rpartition("/")[2] for name in layout.room.seats] if layout.sections else list(layout.room.seats)
    given = (name for group in layout.tables or () for name in group.each)
    for table, name in zip(layout.room.tables, given, strict=True):
        if name:
            names[table.seats.start : table.seats.stop] = (str(place + 1) for place in range(len(table.seats)))
    return names


class _Surround:
    """What goes under or beside the room: keys, and the guests who have no seat."""

    def __init__(self, floor: Floor) -> None:
        self._floor = floor
        self.width, self.height = floor.width, floor.height
        self.parts: list[Markup] = []
        self.waiting: dict[str, Box] = {}

    def add_regions(self, problem: Seating) -> None:
        regions = region_tints(problem.room)
        width = max([62, *(width_of(f"region {name}", 10) + 12 for name in regions)])
        for (name, style), box in zip(regions.items(), self._rows(len(regions), width, 18), strict=True):
            self.parts += [rect(box, style, 4), text(box.centre, f"region {name}", 10)]

    def add_key(self, groups: Mapping[str, Sequence[str]]) -> None:
        """Lines under headings, in as many columns as fit."""
        size, leading = 14, 18
        span = min(300, max((width_of(line, size) for own in groups.values() for line in own), default=0) + 30)
        columns, entries = max(1, int((self.width - 2 * MARGIN) // span)), list(groups.items())
        for start in range(0, len(entries), columns):
            self._heading("")
            for column, (heading, own) in enumerate(row := entries[start : start + columns]):
                for number, line in enumerate([heading, *own]):
                    at = MARGIN + column * span, self.height + leading * number + 4
                    self.parts.append(text(at, clip(line, span - 10, size), size, "left" if number else "left bold"))
            self.height += leading * (1 + max(len(own) for _, own in row)) + 6

    def add_waiting(self, problem: Seating, scene: Scene, cards: Cards, most: int) -> None:
        roster = problem.roster
        left = Counter(dict(zip(roster.names, roster.copies, strict=True)))
        left -= Counter((scene.solution or {}).values())
        if not left:
            return
        heading = f"{'Guests' if scene.solution is None else 'Without a seat'}: {left.total():,}"
        names = list(left)[:most]
        boxes = self._beside(heading, len(names), cards)
        if not boxes:
            if len(left) > len(names):
                heading += f", of whom the first {len(names)} are shown"
            self._heading(heading)
            boxes = self._rows(len(names), cards.width, cards.height)
        self.waiting = dict(zip(names, boxes, strict=True))
        for name, box in self.waiting.items():
            self.parts.append(cards.guest(box, roster.index[name], f"×{left[name]}" if left[name] > 1 else ""))
        self.parts += [star(box) for name, box in self.waiting.items() if name in scene.starred_guests]

    def add_glyphs(self) -> None:
        """The key to the ferry's glyphs: a row for each trait."""
        self.width = max(self.width, 448)
        self._heading("")
        for trait, values in glyphs.key():
            y = self.height + 6
            self.parts.append(text((MARGIN, y), trait, 9, "muted bold left"))
            for i, value in enumerate(values):
                x = MARGIN + 36 + 80 * i
                self.parts += [glyphs.icon((x, y), trait, value, 0.75), text((x + 13, y), value, 9, "muted left")]
            self.height += 23
        self.height += 4

    def _beside(self, heading: str, amount: int, cards: Cards) -> list[Box]:
        """Places to the right of the room, if all fit there: a shorter way for the editor's mouse."""
        x, y = self._floor.width + GAP, MARGIN + 22
        rows = int((self._floor.height - y) // (cards.height + GAP))
        columns = math.ceil(amount / max(rows, 1))
        right = x + max(columns * (cards.width + GAP) - GAP, 1.1 * width_of(heading, 11)) + MARGIN
        if rows < 2 or right > PAGE_WIDTH or amount >= MOST_WAITING:
            return []
        self.width = max(self.width, right)
        self.parts.append(lines([((x - 12, MARGIN), (x - 12, self._floor.height - MARGIN))], "table"))
        self.parts.append(text((x, MARGIN + 7), heading, 11, "muted bold left"))
        return lattice(Box(x, y, cards.width, cards.height), amount, columns, GAP)

    def _heading(self, words: str) -> None:
        self.width = max(self.width, width_of(words, 11) + 3 * MARGIN)
        self.parts.append(lines([((MARGIN, self.height), (self.width - MARGIN, self.height))], "table"))
        if words:
            self.parts.append(text((MARGIN, self.height + 15), words, 11, "muted bold left"))
        self.height += 32 if words else 14

    def _rows(self, amount: int, width: float, height: float) -> list[Box]:
        if not amount:
            return []
        fewest = min(amount, 5 if amount < 40 else 8)
        columns = max(fewest, int((self.width - 2 * MARGIN + GAP) // (width + GAP)))
        boxes = lattice(Box(MARGIN, self.height, width, height), amount, columns, GAP)
        self.width = max(self.width, boxes[fewest - 1].x + width + MARGIN)
        self.height = boxes[-1].y + height + MARGIN
        return boxes
