"""Where the data of a problem file names another file."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from seatwise.models.formats.sheet_options import SheetFile
from seatwise.models.seating.guests import Roster

Link = tuple[Any, Any]  # a mapping or a list, and the key or position at which it holds a path


class Setting(NamedTuple):
    """The problem without its rules, whose seats and guests a file may name. It is built only if one does."""

    roster: Callable[[], Roster]
    read_plans: Callable[[SheetFile], Iterable[Mapping[str, str]]]  # one for each round in the file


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
