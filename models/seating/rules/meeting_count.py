"""The counting arguments that bound the violations of a `meet` rule."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from heapq import nlargest, nsmallest
from math import comb
from typing import TYPE_CHECKING

from seatwise.models.common.bits import mask_of, members
from seatwise.models.common.errors import counted
from seatwise.models.seating.room import partition
from seatwise.models.seating.rounds import Attendance
from seatwise.models.seating.rules.across_rounds import Forced

if TYPE_CHECKING:
    from seatwise.models.seating.rules.meet import Meet


class MeetingCount:
    """How many meetings the room forces and offers, against how many the rule allows and needs."""

    def __init__(self, rule: "Meet", attendance: Attendance) -> None:
        self.roster, self.rounds = attendance.roster, counted(len(attendance.rounds), "round")
        self.least, self.most = rule.bounds
        self.partners = rule.partners(attendance)
        self.earlier = rule.earlier_meetings(attendance, self.partners)
        self.guests = mask_of(self.partners)
        self.present = [present & self.guests for present in attendance.present]
        related = attendance.room.related(rule.via)
        self.degrees, groups = sorted(map(int.bit_count, related)), partition(related)
        self.sizes = None if groups is None else [group.bit_count() for group in groups]
        self.pairs_among = cache(self._pairs_among)

    def over(self) -> list[Forced]:
        allowed, forced = self._left(self.most), Counter[int]()
        for present, rounds in Counter(self.present).items():
            for guest in members(present):
                elsewhere = len(self.degrees) - 1 - (self.partners[guest] & present).bit_count()
                forced[guest] += rounds * max(0, self.degrees[0] - elsewhere)  # seats that hold no partner
        but = "there are only" if self.most == 1 and not self.earlier else "the rule leaves room for only"
        found = self._by_guest(forced, allowed, "{} would meet {:,} others in " + f"{self.rounds}, but {but} {{:,}}")
        total, room = sum(map(self._fewest_meetings, self.present)), allowed.total() // 2
        found.append(Forced(total - room, f"{total:,} pairs would meet in {self.rounds}, but {but} {room:,}"))
        return [it for it in (*found, *self._in_two_rounds()) if it.violations > 0]

    def under(self) -> list[Forced]:
        needed, offered = self._left(self.least), Counter[int]()
        for present, rounds in Counter(self.present).items() if self.least else ():
            for guest in members(present):
                offered[guest] += rounds * min(self.degrees[-1], (self.partners[guest] & present).bit_count())
        found = self._by_guest(needed, offered, "{} needs {:,} meetings, but can have only {:,} in " + self.rounds)
        total, need = sum(map(self._most_meetings, self.present)), needed.total() // 2
        found.append(Forced(need - total, f"{need:,} meetings are needed, but only {total:,} fit in {self.rounds}"))
        return [it for it in found if it.violations > 0]

    def _left(self, bound: int) -> Counter[int]:
        """By guest, the meetings that take each of their pairs from its earlier ones up to the bound."""
        left = Counter({guest: bound * others.bit_count() for guest, others in self.partners.items()})
        for pair, times in self.earlier.items():
            for guest in pair:
                left[guest] -= min(times, bound)
        return left

    def _by_guest(self, larger: Counter[int], smaller: Counter[int], sentence: str) -> list[Forced]:
        """A violation counts for two guests."""
        if not (gaps := larger - smaller):
            return []
        worst, _ = gaps.most_common(1)[0]
        are_alike = len(gaps) == self.roster.headcount and len({(larger[g], smaller[g]) for g in gaps}) == 1
        subject, guests = ("each guest", 0) if are_alike else (self.roster.names[worst], 1 << worst)
        return [Forced(-(-gaps.total() // 2), sentence.format(subject, larger[worst], smaller[worst]), guests)]

    def _in_two_rounds(self) -> Iterator[Forced]:
        """Guests who share a group in the first round and in a later one meet twice. There are only so many ways."""
        if self.most == 1 and self.sizes and self.present:
            ways, repeats, most = len(self.sizes) ** 2, 0, 0
            for both in (self.present[0] & later for later in self.present[1:]):
                each, fuller = divmod(both.bit_count(), ways)
                repeats += max(0, ways * comb(each, 2) + fuller * each - self._exempt(both))
                most = max(most, both.bit_count())
            cause = f"two rounds at {counted(len(self.sizes), 'table')} offer only {counted(ways, 'pair')} of tables"
            yield Forced(repeats, f"{cause} to {most:,} guests, so some would meet in both")

    def _pairs_among(self, guests: int) -> int:
        return sum((self.partners[guest] & guests).bit_count() for guest in members(guests)) // 2

    def _exempt(self, guests: int) -> int:
        """Their pairs that the rule does not count."""
        return comb(guests.bit_count(), 2) - self.pairs_among(guests)

    def _fewest_meetings(self, guests: int) -> int:
        """Spread as thinly as can be; or where there are no groups, off the seats with most neighbours."""
        heads = guests.bit_count()
        if self.sizes is None:
            pairs = sum(self.degrees) // 2 - sum(self.degrees[heads:])
        else:
            pairs = sum(nsmallest(heads, (others for size in self.sizes for others in range(size))))
        return max(0, pairs - self._exempt(guests))

    def _most_meetings(self, guests: int) -> int:
        return min(sum(nlargest(guests.bit_count(), self.degrees)) // 2, self.pairs_among(guests))
