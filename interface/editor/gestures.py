"""Turns what the browser reports into a change of the draft, and says what the change did."""

from collections import Counter
from collections.abc import Sequence

from seatwise.editor.draft import QUEEN, Draft, SeatingDraft
from seatwise.models.common.errors import listing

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


def outcome(before: Draft, after: Draft) -> str:
    """Who went where. Those who lost their seats come first, so that it cannot be missed."""
    if not isinstance(after, SeatingDraft):
        return ""
    unseated = list(Counter(before.held.values()) - Counter(after.held.values()))
    placed = [f"{name} to {seat}" for seat, name in after.held.items() if before.held.get(seat) != name]
    lost = f"{listing(unseated, 5)} {'have' if unseated[1:] else 'has'} no seat now. " if unseated else ""
    return (lost + (f"Moved {listing(placed, 6)}." if placed else "")).strip()


def _named(kind: str, keys: Sequence[str]) -> list[str]:
    return [key.removeprefix(kind) for key in keys if key.startswith(kind)]
