"""Where the data of a problem file names another file."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from seatwise.models.seating.problem import Seating

Link = tuple[Any, Any]  # a mapping or a list, and the key or position at which it holds a path
Setting = Callable[[], "Seating"]  # gives the problem without its rules, whose seats and guests a file may name


def link_at(holder: Any, key: str | int) -> Iterator[Link]:
    """The path that stands here, alone or as the `file` among options, if one does."""
    value = holder.get(key) if isinstance(holder, dict) else holder[key]
    if isinstance(value, dict):
        holder, key, value = value, "file", value.get("file")
    if isinstance(value, str) and value.strip():
        yield holder, key


def layout_links(layout: Any) -> Iterator[Link]:
    """The sheets of seats that a layout, or any of its rooms, names."""
    if isinstance(layout, dict):
        rooms = layout["rooms"].values() if isinstance(layout.get("rooms"), dict) else ()
        for part in (layout, *rooms):
            if isinstance(part, dict):
                yield from link_at(part, "seats")
