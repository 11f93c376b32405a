"""The heading of a page that is drawn."""

from seatwise.pictures.lettering import width_of, wrap
from seatwise.pictures.markup import Markup, join
from seatwise.pictures.shapes import text

TITLE, SUBTITLE = 26, 16  # font sizes


def heading(title: str, subtitle: str, width: float) -> tuple[Markup, float]:
    """With its height."""
    span = width / 1.1  # the title is bold
    size = TITLE if width_of(title, TITLE) < 1.7 * span else SUBTITLE
    rows = [(line, size, "bold") for line in wrap(title, span, size, 6)]
    rows += [(line, SUBTITLE, "muted") for line in wrap(subtitle, span, SUBTITLE, 3) if line]
    parts, y = [], 0.0
    for line, size, style in rows:
        parts.append(text((width / 2, y + 0.65 * size), line, size, style))
        y += 1.3 * size
    return join(parts), y + 12
