"""Turns what the browser reports into a change of the draft."""

from collections.abc import Sequence

from seatwise.editor.draft import QUEEN, Draft

SEAT, GUEST = "seat:", "guest:"  # the two kinds of spot; a guest may be named like a seat


def changed(draft: Draft, action: str, source: str | Sequence[str] | None, target: str | None) -> Draft:
    """The source is one spot, or a list of them that move as a group."""
    keys = [source] if isinstance(source, str) else list(source or ())
    places = [place for place in _named(SEAT, keys) if place in draft.held]
    waiting = _named(GUEST, keys)
    goal = next(iter(_named(SEAT, [target or ""])), None)
    match action:
        case "clear":
            return draft.cleared()
        case "pin":
            return draft.pin(places)
        case "remove":
            return draft.remove(places)
        case "move" if goal and isinstance(source, list):
            return draft.gather(places, waiting, goal)
        case "move" if goal and places:
            return draft.move(places[0], goal)
        case "move" if goal and (waiting or not keys):  # queens wait nowhere
            return draft.put(waiting[0] if waiting else QUEEN, goal)
        case "move" if target and len(places) == len(keys) == 1:  # onto a guest who waits, and who takes the seat
            return draft.put(target.removeprefix(GUEST), places[0])
    return draft


def _named(kind: str, keys: Sequence[str]) -> list[str]:
    return [key.removeprefix(kind) for key in keys if key.startswith(kind)]
