"""The lines between related seats, labelled with what the two guests share."""

import math
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import product

from seatwise.models.common.bits import mask_of, members
from seatwise.models.common.fields import fold
from seatwise.models.seating import Seating
from seatwise.models.seating.room import Point
from seatwise.models.seating.rules import Affinity, Share
from seatwise.pictures import glyphs
from seatwise.pictures.cards import SMALL, Cards
from seatwise.pictures.floor import NAME_SIZE, Floor, Spacing, TableTop
from seatwise.pictures.lettering import clip, width_of
from seatwise.pictures.markup import Markup, join
from seatwise.pictures.shapes import Box, lines, moved, rect, text

Pair = tuple[int, int]
Ends = tuple[Point, Point]
DENSEST = 6  # links per seat; a relation with more would draw as a smear
WIDEST = 64  # of a label
_SHARES = (0.5, 0.3, 0.7, 0.25, 0.75, *(step / 32 for step in range(4, 29)))  # of a link: where a label may go
_CLUSTERS: dict[int, tuple[float, list[Point]]] = {  # the scale and the places of so many glyphs
    1: (1.1, [(0, 0)]),
    2: (0.95, [(-12.5, 0), (12.5, 0)]),
    3: (0.8, [(-10.5, -9), (10.5, -9), (0, 9)]),
    4: (0.75, [(-10, -10), (10, -10), (-10, 10), (10, 10)]),
}


class Links:
    def __init__(self, problem: Seating, cards: Cards) -> None:
        self.problem, self.cards = problem, cards
        roster = problem.roster
        self._adjacent = dict.fromkeys(self._drawn(None))
        self._traits: dict[Pair, dict[str, None]] = {}
        self._points: dict[Pair, list[dict[frozenset[str], int]]] = {}
        for rule in problem.rules:
            if isinstance(rule, Share):
                for pair in self._drawn(rule):
                    self._traits.setdefault(pair, {}).update(dict.fromkeys(roster.traits(rule.traits)))
            elif isinstance(rule, Affinity):
                points = {frozenset((a, b)): amount for a, b, amount in problem.roster.pairs(rule.pairs)}
                for pair in self._drawn(rule):
                    self._points.setdefault(pair, []).append(points)
        self.pairs = self._adjacent | dict.fromkeys(self._traits)
        self._shown = {trait for traits in self._traits.values() for trait in traits}
        # These are the same from one move in the editor to the next.
        self._pill, self._on_table = cache(self._new_pill), cache(self._new_place_on_table)
        self._floor: Floor | None = None

    def spacing(self) -> Spacing:
        """Room for any label that a link might get, so that seats stay put while guests move."""
        plain = 4.0 if self.cards.is_compact else 16.0
        gaps = (36.0, 28.0) if self._points else (plain, plain)
        if self._shown and self.cards.figures:
            gaps = 48, 44
        elif self._shown:
            values = (value for trait in self._shown for value in self.problem.roster.holders[trait])
            longest = max(width_of(words, SMALL) for words in (*values, *self._shown))
            gaps = min(longest, WIDEST) + 34, 44
        return Spacing(self.cards.width, self.cards.height, *gaps)

    def draw(self, floor: Floor, guest_at: Mapping[int, int]) -> tuple[Markup, Markup]:
        """The lines, which go under the seats, and their labels, which go over other lines."""
        round_table = {seat: table for table in floor.tables if table.shape == "round" for seat in table.seats}
        if floor is not self._floor:
            self._find_blocked_links(floor)
        taken, span = set(self._hidden), self._span
        plain: list[Ends] = []
        shared: list[Ends] = []
        labels = []
        for a, b in self._visible:
            ends = floor.centres[a], floor.centres[b]
            guests = (guest_at[a], guest_at[b]) if a in guest_at and b in guest_at else None
            common = list(self._common((a, b), *guests)) if guests else []
            points = self._score((a, b), *guests) if guests else 0
            if points or (a, b) in self.pairs:  # an affinity may relate a whole table, so only its points show
                (shared if common or points > 0 else plain).append(ends)
            if not common and not points:
                continue
            table = round_table.get(a)
            if common and self.cards.figures:
                labels.append(icons(_free_spot(ends, taken), ends, common))
                continue
            pill, box = self._pill(tuple(common), points, span)
            if table and b in table.seats and b - a in (1, len(table.seats) - 1) and len(table.seats) > 2:
                at, turn = self._on_table(table, ends, box)
                plain.append((_between(ends, 0.5), at))
            else:
                at, turn = _free_spot(ends, taken), 0
            labels.append(moved(at, pill, turn=turn))
        return join(lines(plain, "link"), lines(shared, "shared")), join(labels)

    def _find_blocked_links(self, floor: Floor) -> None:
        """A link that runs through a seat is left out, as it would pass for links with that neighbour."""
        seats, centres = set(map(_cell, floor.centres.values())), floor.centres
        self._floor, self._span = floor, self.spacing().across - 18
        self._hidden = self._covered(floor) if self._traits or self._points else set()
        self._visible = [
            (a, b)
            for a, b in self.pairs | dict.fromkeys(self._points)
            if (a, b) in self._adjacent or not _runs_through(seats, (centres[a], centres[b]))
        ]

    def _covered(self, floor: Floor) -> set[Pair]:
        """The cells in which a label would hide a seat or a table's name."""
        boxes = [Box.around(centre, self.cards.width + 12, self.cards.height + 8) for centre in floor.centres.values()]
        boxes += [Box.around(table.top.centre, max(32, width_of(table.name, NAME_SIZE)), 16) for table in floor.tables]
        corners = ((_cell((x, y)), _cell((x + width, y + height))) for x, y, width, height in boxes)
        return {cell for (x, y), (u, v) in corners for cell in product(range(x, u + 1), range(y, v + 1))}

    def _drawn(self, rule: Share | Affinity | None) -> list[Pair]:
        """The pairs of seats that a rule relates, or that are adjacent, if there are few enough to draw."""
        room = self.problem.room
        via = rule.via if rule else ("adjacent",)
        closed = ~mask_of(seat for table in room.open_tables for seat in table)
        related = [mask & closed if closed >> seat & 1 else 0 for seat, mask in enumerate(room.related(via))]
        if sum(map(int.bit_count, related)) // 2 > max(DENSEST * len(related), 0 if rule else 2000):
            return []
        return [(seat, seat + step) for seat, mask in enumerate(related) for step in members(mask >> seat)]

    def _common(self, pair: Pair, a: int, b: int) -> Iterator[tuple[str, str]]:
        """Each trait that the two guests share, with the value as the first of them has it typed."""
        roster = self.problem.roster
        for trait in roster.common(a, b, list(self._traits.get(pair, ()))):
            theirs = roster.values[trait][b]
            yield trait, next(value for value in self.cards.typed(a, trait) if fold(value) in theirs)

    def _score(self, pair: Pair, a: int, b: int) -> int:
        names = self.problem.roster.names
        return sum(points.get(frozenset((names[a], names[b])), 0) for points in self._points.get(pair, ()))

    def _new_pill(self, common: tuple[tuple[str, str], ...], points: int, span: float) -> tuple[Markup, Box]:
        words = [value for _, value in common]
        if points:
            words.append(f"{points:+}")
        rows: list[tuple[str, str | None]] = [(clip(word, span + 8, SMALL), None) for word in words[:2]]
        if len(words) > 2:
            rows[1] = f"{len(words) - 1} more", "muted"
        elif len(words) == len(common) == 1 and len(self._shown) > 1:  # a bare "yes" would not say which trait
            rows.insert(0, (clip(common[0][0], span, SMALL), "muted"))
        box = Box.around((0, 0), max(width_of(row, SMALL) for row, _ in rows) + 8, 10 * len(rows) + 5)
        top = 5 - 5 * len(rows)
        written = (text((0, top + 10 * i), row, SMALL, style) for i, (row, style) in enumerate(rows))
        return join(rect(box, "pill" if common or points > 0 else "card", 7), written), box

    def _new_place_on_table(self, table: TableTop, ends: Ends, label: Box) -> tuple[Point, float]:
        """A place and an angle for a label, between two seats or else as little inward as clears them."""
        (x, y), (u, v) = spoke = _between(ends, 0.5), table.top.centre
        seats = [Box.around(end, self.cards.width, self.cards.height) for end in ends]
        depth = max(1.0, math.dist(*spoke))
        spots = [_between(spoke, step / depth) for step in range(0, int(depth), 3)]

        def first_clear(width: float, height: float) -> Point:
            boxes = (Box.around(spot, width + 4, height + 4) for spot in spots)
            return next((box.centre for box in boxes if not any(map(box.overlaps, seats))), spots[0])

        level = first_clear(label.width, label.height)
        elbow_room = math.dist(*ends) * math.dist(level, (u, v)) / depth
        if label.width + 4 <= elbow_room:
            return level, 0
        tip = first_clear(label.height, label.height)
        inward = min(0.5, (math.dist(spoke[0], tip) + (label.width - label.height) / 2) / depth)
        return _between(spoke, inward), (math.degrees(math.atan2(y - v, x - u)) + 90) % 180 - 90


def _cell(point: Point) -> Pair:
    return round(point[0] / 8), round(point[1] / 8)


def _between(ends: Ends, share: float) -> Point:
    (x, y), (u, v) = ends
    return x + (u - x) * share, y + (v - y) * share


def _runs_through(cells: set[Pair], ends: Ends) -> bool:
    steps = math.ceil(math.dist(*ends) / 3)
    on_the_way = {_cell(_between(ends, step / steps)) for step in range(steps)}
    return not cells.isdisjoint(on_the_way.difference(map(_cell, ends)))


def _free_spot(ends: Ends, taken: set[Pair]) -> Point:
    """The middle of a link, unless a seat, a table's name or another label is there."""
    spots = (_between(ends, share) for share in _SHARES)
    spot = next((spot for spot in spots if _cell(spot) not in taken), _between(ends, _SHARES[0]))
    taken.add(_cell(spot))
    return spot


def icons(at: Point, ends: Ends, common: list[tuple[str, str]]) -> Markup:
    """The shared traits' glyphs, in a cluster that lies across the link."""
    (x, y), (u, v) = ends
    scale, offsets = _CLUSTERS[len(common)]
    if abs(v - y) < abs(u - x) / 2:
        offsets = [(down, across) for across, down in offsets]
    return join(
        glyphs.icon((at[0] + across, at[1] + down), trait, fold(value), scale)
        for (across, down), (trait, value) in zip(offsets, common, strict=True)
    )
