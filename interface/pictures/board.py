"""Draws a queens board: regions, blocked squares, queens, and the squares that they attack."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, product

from seatwise.models.queens import BLOCKED, Queens, square_name
from seatwise.models.seating.room import Point
from seatwise.pictures.markup import Markup, join, number, tag
from seatwise.pictures.scene import MOST_LINES, Scene, fault_lines, marks
from seatwise.pictures.shapes import MARGIN, Box, Drawing, blocks, lines, moved, rect, text
from seatwise.pictures.theme import tint

Square = tuple[int, int]
LARGEST_BOARD = 50  # beyond this, squares are too small to draw one by one
SAMPLES = 100  # squares to a side that stand for a larger board's
CORNER = 28  # room for the numbers of the rows and columns
_CROWN = "M-12 7-15-8-7-1 0-12 7-1 15-8 12 7zM-12 9.5h24v4h-24z"  # on a square of 44


def draw_board(problem: Queens, scene: Scene) -> Drawing:
    if scene.solution is None:
        queens = list(problem.placed)
    else:
        queens = [(r, c) for r, c in enumerate(scene.solution) if c is not None]
    if problem.n > LARGEST_BOARD:
        return _from_afar(problem, scene, queens)
    n, side = problem.n, max(16, min(44, 640 // problem.n))
    boxes = {square_name(*square): _box(square, side) for square in product(range(n), range(n))}
    inner = {name: box.grown(-2) for name, box in boxes.items()}
    size = min(10, 0.55 * side)
    body = join(
        _ground(problem, side),
        (text((CORNER + (i + 0.5) * side, CORNER - 10), str(i), size, "muted") for i in range(n)),
        (text((CORNER - 11, CORNER + (i + 0.5) * side), str(i), size, "muted") for i in range(n)),
        _threats(problem, queens, side) if len(queens) < n else None,
        fault_lines(scene, boxes),
        (rect(_box(square, side).grown(-0.08 * side), "rule", side) for square in problem.placed),
        (_queen(square, side) for square in queens),
        marks(scene, inner),
    )
    width = height = CORNER + n * side + MARGIN
    if scene.solution is None or problem.attacks != ("diagonal",):
        body = join(body, moved((width - MARGIN, 0), _key(problem)))
        width, height = width + CORNER + 7 * 14, max(height, CORNER + 7 * 14 + MARGIN)
    return Drawing(width, height, body, boxes)


def attacked(problem: Queens, queen: Square) -> set[Square]:
    """The other squares that a queen on this one rules out."""
    n, regions, (r, c) = problem.n, problem.regions, queen

    def is_hit(row: int, column: int) -> bool:
        down, across = abs(row - r), abs(column - c)
        hits = {
            "diagonal": down == across,
            "wrapped": across in (down, n - down),
            "king": down == across == 1,
            "knight": down * across == 2,
        }
        in_region = regions is not None and regions[row][column] == regions[r][c]
        return not down or not across or in_region or any(hits[attack] for attack in problem.attacks)

    return {square for square in product(range(n), range(n)) if is_hit(*square)} - {queen}


def _box(square: Square, side: float) -> Box:
    return Box(CORNER + square[1] * side, CORNER + square[0] * side, side, side)


def _queen(square: Square, side: float) -> Markup:
    jewels = (tag("circle", cx=x, cy=y, r=2.4) for x, y in ((-15, -9), (0, -13), (15, -9)))
    crown = tag("g", tag("path", d=_CROWN), jewels, class_="ink")
    return moved(_box(square, side).centre, crown, scale=side / 48)


def _ground(problem: Queens, side: float) -> Iterator[Markup]:
    n, regions = problem.n, problem.regions
    squares = list(product(range(n), range(n)))
    whole = Box(CORNER, CORNER, n * side, n * side)
    yield rect(whole, "light")
    if regions:
        yield from _regions(regions, side)
        yield lines(_edges(squares, side), "halo")
        borders = (
            edge
            for r, c in squares
            for edge, (v, u) in zip(_edges([(r, c)], side), ((r - 1, c), (r, c - 1)), strict=True)
            if min(v, u) >= 0 and regions[v][u] != regions[r][c]
        )
        yield tag("g", lines(borders, "rule"), stroke_width=2, stroke_linecap="square")
    else:
        yield blocks((_box((r, c), side) for r, c in squares if (r + c) % 2), "dark")
    crossed = [_box(square, side) for square in problem.blocked]
    yield blocks(crossed, "line")
    yield lines((stroke for box in crossed for stroke in _cross(box.grown(-0.28 * side))), "rule")
    yield rect(whole, "rule")


def _regions(regions: Iterable[str], side: float) -> Iterator[Markup]:
    patches = defaultdict(list)
    for r, row in enumerate(regions):
        for name, box in _runs(r, row, side):
            patches[name].append(box)
    for index, (name, boxes) in enumerate(patches.items()):
        yield blocks(boxes, tint(index))
        if side >= 24:
            yield text((boxes[0].x + 3, boxes[0].y + 7), name, 8, "muted left")


def _runs(r: int, row: str, side: float) -> Iterator[tuple[str, Box]]:
    """Each stretch of like squares in a row."""
    c = 0
    for mark, run in groupby(row):
        length = len(list(run))
        yield mark, _box((r, c), side)._replace(width=length * side)
        c += length


def _edges(squares: Iterable[Square], side: float) -> Iterator[tuple[Point, Point]]:
    """The top and the left edge of each square."""
    for square in squares:
        x, y, *_ = _box(square, side)
        yield from (((x, y), (x + side, y)), ((x, y), (x, y + side)))


def _cross(box: Box) -> list[tuple[Point, Point]]:
    x, y, right, bottom = box.x, box.y, box.x + box.width, box.y + box.height
    return [((x, y), (right, bottom)), ((x, bottom), (right, y))]


def _threats(problem: Queens, queens: list[Square], side: float) -> Markup:
    threatened = {square for queen in queens for square in attacked(problem, queen)}
    free = sorted(threatened - {*queens, *problem.blocked})
    return _dots((_box(square, side).centre for square in free), max(3, side / 7))


def _dots(centres: Iterable[Point], size: float) -> Markup:
    outline = "".join(f"M{number(x)} {number(y)}h0" for x, y in centres)
    return tag("path", d=outline, class_="rule", stroke_width=size, stroke_linecap="round")


def _key(problem: Queens) -> Markup:
    """A small board that shows how one queen attacks."""
    small, queen = Queens(n=7, attacks=problem.attacks), (2, 3)
    title = text((CORNER + 49, CORNER - 10), "a queen attacks", 10, "muted")
    return join(title, _ground(small, 14), _threats(small, [queen], 14), _queen(queen, 14))


def _from_afar(problem: Queens, scene: Scene, queens: list[Square]) -> Drawing:
    """A dot for each queen, over an even sample of the squares."""
    n, length = problem.n, 600
    side, whole = length / n, Box(CORNER, CORNER, length, length)
    picks = [i * n // min(n, SAMPLES) for i in range(min(n, SAMPLES))]
    regions, board = (
        ["".join(picture[r][c] for c in picks) for r in picks] if picture else []
        for picture in (problem.regions, problem.board)
    )
    step = length / len(picks)
    closed = (box for r, row in enumerate(board) for mark, box in _runs(r, row, step) if mark == BLOCKED)
    named = {*scene.starred, *(seat for fault in scene.violations[:MOST_LINES] for seat in fault.seats)}
    spots = {name: Box.around(_box(square_at(name), side).centre, 10, 10) for name in sorted(named)}
    spots = {
        name: box for name, box in spots.items() if CORNER <= min(box.centre) <= max(box.centre) <= CORNER + length
    }
    body = join(
        rect(whole, "light"),
        _regions(regions, step),
        blocks(closed, "line"),
        rect(whole, "rule"),
        text((CORNER, CORNER - 10), "0", 10, "muted left"),
        text((CORNER + length - 8, CORNER - 10), str(n - 1), 10, "muted"),
        _dots((_box(queen, side).centre for queen in queens), max(2.5, 0.8 * side)),
        fault_lines(scene, spots),
        marks(scene, spots),
    )
    return Drawing(CORNER + length + MARGIN, CORNER + length + MARGIN, body)


def square_at(name: str) -> Square:
    row, column = name.removeprefix("r").split("c")
    return int(row), int(column)
