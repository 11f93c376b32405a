"""Our own glyphs for the ferry's traits. Each part is drawn about its centre, to serve as an icon too."""

from collections.abc import Iterator, Mapping

from seatwise.models.seating.guests import Roster
from seatwise.models.seating.room import Point
from seatwise.pictures.markup import Markup, join, tag
from seatwise.pictures.shapes import moved

_SKIN, _EDGE, _INK, _STEEL = "#fbe7c6", "#b8935a", "#2a2f3a", "#7b8798"
_HEIGHT = {"hair": -21, "eyes": -5, "nose": 7.5, "feet": 27}  # of each part on the figure
_ICON_SCALE = {"hair": 0.48, "eyes": 0.64, "nose": 1.1, "feet": 0.56, "bald tuft": 1, "cyclops": 1, "spring": 0.85}


def _fill(outline: str, colour: str) -> Markup:
    return tag("path", d=outline, fill=colour)


def _stroke(outline: str, colour: str, width: float = 2) -> Markup:
    style = {"stroke_linecap": "round", "stroke_linejoin": "round"}
    return tag("path", d=outline, fill="none", stroke=colour, stroke_width=width, **style)


def _disc(x: float, y: float, radius: float, colour: str, rim: str | None = None) -> Markup:
    return tag("circle", cx=x, cy=y, r=radius, fill=colour, stroke=rim, stroke_width=1.6 if rim else None)


def _pair(*right: Markup) -> Markup:
    """The right half and its mirror image."""
    return join(right, tag("g", right, transform="scale(-1 1)"))


_PARTS: Mapping[str, Mapping[str, Markup]] = {
    "hair": {
        "spiky": _fill("M-18 8-20-5-11 0-9-11-3-2 1-12 5-2 11-10 12 0 20-5 18 8Q0 2-18 8z", "#e2622b"),
        "ponytail": join(
            _fill("M-19 10Q-19-4 0-4T19 10Q6 7 2 2-4 8-19 10zM7-4Q10-15 21-9 28-3 24 10 21-3 12-1z", "#e0a91b"),
            _disc(10, -3, 2.8, "#c8375f"),
        ),
        "green hat": join(
            _fill("M-12 4-10-11H10L12 4z", "#2f9e57"),
            _fill("M-12 4-11.4-1H11.4L12 4z", "#17603a"),
            _stroke("M-20 5H20", "#2f9e57", 4),
        ),
        "bowl cut": _fill("M-21 13Q-23-7 0-7T21 13H16V8H-16V13z", "#8a5636"),
        "bald tuft": _stroke("M0 3V-8M-2 3Q-3-3-8-5M2 3Q3-3 8-5", "#9a7448", 2.4),
    },
    "eyes": {
        "normal": _pair(_disc(8, 0, 4.6, "#fff", _EDGE), _disc(8, 0, 2.4, _INK)),
        "cyclops": join(_disc(0, 0, 6.5, "#fff", _INK), _disc(0, 0, 3.2, _INK)),
        "sleepy": _pair(_stroke("M3.5-1Q8 4 12.5-1M8 2V4M4.7 1 3.7 3M11.3 1 12.3 3", _INK, 1.6)),
        "glasses": _pair(
            _disc(8.5, 0, 5.8, "#dff1ff", "#2563b8"),
            _disc(8.5, 0, 1.7, _INK),
            _stroke("M0-1H2.5M14.5-1H18", "#2563b8", 1.6),
        ),
        "sunglasses": _pair(_fill("M-.1-4.5H18V-2H15.5Q15.5 5 9 5T2-2H-.1z", _INK)),
    },
    "nose": {  # a shape to each colour, for those who see no colour and for printers
        "red": _disc(0, 0, 4.6, "#dc2f36"),
        "orange": _fill("M0-5 5.5 4H-5.5z", "#f07f13"),
        "green": _fill("M-4-4H4V4H-4z", "#249a4c"),
        "blue": _fill("M-6-3H6A6 6.5 0 0 1-6-3z", "#2670dd"),
        "purple": _fill("M0-5.5 5.5 0 0 5.5-5.5 0z", "#8d42c9"),
    },
    "feet": {
        "pink shoes": _pair(_stroke("M6-8V1", _STEEL), _fill("M2.5-1H9Q18 0 18 7H2.5z", "#ec62a4")),
        "roller skates": _pair(
            _fill("M3-7H10V-3Q17-2 17 3H3z", "#1b9fb0"), _disc(5.8, 6.5, 2.7, _STEEL), _disc(14, 6.5, 2.7, _STEEL)
        ),
        "spring": _stroke("M0-8 8-6-8-3 8 0-8 3 8 6-9 9H9", _STEEL),
        "bicycle": join(
            _pair(_disc(11, 3, 6.3, "none", _STEEL)), _stroke("M-11 3-5-6H7L11 3M-5-6 0 3H-11M0 3 7-6", "#d8432f", 1.7)
        ),
        "propeller": join(
            _stroke("M0-8V3", _STEEL, 2.6),
            _pair(_fill("M0 3Q17-5 19 3 17 10 0 3z", "#7a6be0")),
            _disc(0, 3, 2.8, _STEEL),
        ),
    },
}


def is_crew(roster: Roster) -> bool:
    """Whether every guest has one known value of each of the ferry's traits, and no other trait."""
    return roster.values.keys() == _PARTS.keys() and all(
        len(values) == 1 and values <= _PARTS[trait].keys()
        for trait, of_guests in roster.values.items()
        for values in of_guests
    )


def definitions() -> Markup:
    """What `figure` and `icon` refer to; a drawing holds it once."""
    parts = (tag("g", part, id=_id(trait, value)) for trait in _PARTS for value, part in _PARTS[trait].items())
    return tag("defs", parts)


def figure(at: Point, roster: Roster, guest: int) -> Markup:
    def part(trait: str) -> Markup:
        (value,) = roster.values[trait][guest]
        return tag("use", href=f"#{_id(trait, value)}", y=_HEIGHT[trait])

    body = tag("rect", x=-18, y=-19, width=36, height=38, rx=11, fill=_SKIN, stroke=_EDGE)
    return moved(at, part("feet"), body, part("eyes"), part("nose"), part("hair"))


def icon(at: Point, trait: str, value: str, scale: float = 1) -> Markup:
    size = _ICON_SCALE.get(value, _ICON_SCALE[trait])
    part = moved((0, 0), tag("use", href=f"#{_id(trait, value)}"), scale=size)
    return moved(at, _disc(0, 0, 13, "#fff8ec", "#2f9a78"), part, scale=scale)


def key() -> Iterator[tuple[str, list[str]]]:
    return ((trait, list(parts)) for trait, parts in _PARTS.items())


def _id(trait: str, value: str) -> str:
    return f"sw-{trait}-{value.replace(' ', '-')}"
