"""The card that stands for a guest or an empty seat. All cards of a problem have one size."""

import re
from collections.abc import Iterator
from functools import lru_cache

from seatwise.models.seating import Seating
from seatwise.models.seating.guests import trait_values
from seatwise.models.seating.rules import Share, Together
from seatwise.pictures import glyphs
from seatwise.pictures.lettering import clip, width_of, wrap
from seatwise.pictures.markup import Markup, tag
from seatwise.pictures.shapes import Box, rect, text
from seatwise.pictures.theme import tint

NAME, SMALL = 12, 9  # font sizes
WIDEST, COMPACT = 92, 58  # of a line on a card
FIGURE = 72  # the height of a ferry guest
# Values that mean nothing without their trait's name: answers, marks and numbers.
_BARE = re.compile(r"yes|no|true|false|maybe|none|n/?a|ja|nein|nee|nej|oui|non|s[iíì]|sim|não|.|[\W\d]+", re.IGNORECASE)


class Cards:
    def __init__(self, problem: Seating, is_compact: bool = False) -> None:
        """A compact card is narrow, and leaves the traits to its tint and its tooltip."""
        self.is_compact = is_compact
        self.roster = roster = problem.roster
        self.figures = glyphs.is_crew(roster)
        self._in_rules = list(dict.fromkeys(_grouping_traits(problem)))
        self.traits = [] if self.figures else self._in_rules
        self._colours = {value: i for t in self.traits[:1] for i, value in enumerate(roster.holders[t])}
        captions = [self._caption(guest) for guest in range(len(roster.names))]
        longest = max((width_of(name, NAME) for name in roster.names), default=0)
        smaller = max(width_of(words, SMALL) for words in (*captions, *problem.room.seats))
        self._span = min(COMPACT if is_compact else WIDEST, max(56 if self.figures else 38, longest + 1, smaller + 1))
        self._lines = 1 if longest <= self._span else 2
        self._labelled = sum(map(len, problem.room.open_tables)) < len(problem.room.seats)
        self.width = round(self._span + 12)
        self.height = 12 + 13 * self._lines + (FIGURE if self.figures else 8 * self._labelled + 11 * any(captions))
        # A move in the editor leaves most cards where they were.
        remembered = lru_cache(maxsize=2 * (len(problem.room.seats) + len(roster.names)))
        self.empty, self.guest = remembered(self._empty), remembered(self._guest)

    def _empty(self, box: Box, label: str, caption: str = "") -> Markup:
        x, y = box.centre
        return tag(
            "g",
            caption and tag("title", clip(caption, 1500, NAME)),
            rect(box, "empty", 6),
            text((x, y - 5 * bool(caption)), clip(label, self._span, 10), 10, "muted"),
            caption and text((x, y + 6), clip(caption, self._span, SMALL), SMALL, "muted"),
        )

    def _guest(self, box: Box, guest: int, label: str = "") -> Markup:
        """The card of a guest, with a small label (the seat, or how many) in its corner."""
        name, x = self.roster.names[guest], box.centre[0]
        caption = clip(self._caption(guest), self._span, SMALL)
        size = NAME
        if "".join(words := wrap(name, self._span, size, self._lines)).endswith("…"):
            words = wrap(name, self._span, size := SMALL, self._lines)
        top = box.y + (FIGURE + 3 if self.figures else 9 * bool(label))
        middle = (top + box.y + box.height - 11 * bool(caption)) / 2
        first = middle - 6.5 * (len(words) - 1)
        return tag(
            "g",
            tag("title", clip(self.describe(guest), 1500, NAME)),
            rect(box, f"card {self.colour(guest)}".strip(), 6),
            label and text((box.x + 4, box.y + 7.5), clip(label, self._span, 8), 8, "muted left"),
            glyphs.figure((x, box.y + 41), self.roster, guest) if self.figures else None,
            (text((x, first + 13 * i), line, size) for i, line in enumerate(words)),
            caption and text((x, first + 13 * len(words) - 1), caption, SMALL, "muted"),
        )

    def colour(self, guest: int) -> str:
        """The class that tints the guest by the first trait that groups guests; the caption says the same."""
        values = self.roster.values[self.traits[0]][guest] if self.traits else ()
        return tint(self._colours[min(values)]) if len(values) == 1 else ""

    def describe(self, guest: int) -> str:
        """Charts get passed on, so a trait that no rule reads, such as a telephone number, is left out."""
        traits = [f"{trait}: {', '.join(v)}" for trait in self._in_rules if (v := self.typed(guest, trait))]
        return "; ".join([self.roster.names[guest], *traits])

    def typed(self, guest: int, trait: str) -> tuple[str, ...]:
        """A guest's values of a trait, as they were typed."""
        return trait_values(self.roster.guests[guest][trait])

    def _caption(self, guest: int) -> str:
        """A value that needs it gets its trait's name, and where room is short it is the name that is cut."""
        shown = () if self.is_compact else self.traits[:2]
        typed = {trait: values for trait in shown if (values := self.typed(guest, trait))}
        bare = [trait for trait, values in typed.items() if all(map(_BARE.fullmatch, values))]
        parts = {trait: ": " * (trait in bare) + ", ".join(values) for trait, values in typed.items()}
        for done, trait in enumerate(sorted(bare, key=len)):
            room = (WIDEST - 1 - width_of(" · ".join(parts.values()), SMALL)) / (len(bare) - done)
            parts[trait] = clip(trait, max(room, 30), SMALL) + parts[trait]
        return " · ".join(parts.values())


def _grouping_traits(problem: Seating) -> Iterator[str]:
    """The traits that the rules speak of, the most telling first."""
    roster = problem.roster
    for rule in problem.rules:
        if isinstance(rule, Together) and rule.by:
            yield roster.trait(rule.by)
    # Neighbours share traits in many ways, so those of a `share` say least about a guest's group.
    for rule in sorted(problem.rules, key=lambda rule: isinstance(rule, Share)):
        yield from rule.named_traits(roster)
