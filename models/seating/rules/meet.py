"""The rule about how often two guests meet, and the counting arguments that bound it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from heapq import nlargest, nsmallest
from math import comb
from typing import Literal

from seatwise.models.common.bits import mask_of, members
from seatwise.models.common.errors import counted
from seatwise.models.common.fields import FrozenDict
from seatwise.models.problem.verdict import Tally, Violation
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.plan import Plan
from seatwise.models.seating.room import partition
from seatwise.models.seating.rounds import Attendance, SeatOf
from seatwise.models.seating.rules.across_rounds import Judgement, RoundsRule, Shortage, occasions, seats_held
from seatwise.models.seating.rules.base import BoundedRule, in_words
from seatwise.models.seating.rules.others import OthersRule, both_ways
from seatwise.models.seating.rules.references import RelationField

Pair = tuple[int, int]  # the lower guest first
MOST_MARKED = 12  # pairs whose seats an unmet wish names


class Meet(RoundsRule, OthersRule, BoundedRule):
    """Each pair of one of `who` and one of `others` holds related seats in `min` to `max` rounds.

    `others` is `who` unless given, or everyone with `named_in`.
    """

    rule: Literal["meet"] = "meet"
    via: RelationField = ("adjacent",)

    def followed(self, roster: Roster) -> int:
        return mask_of(guest for guest, others in both_ways(self._of_each(roster)).items() if others)

    def partners(self, attendance: Attendance) -> dict[int, int]:
        """By guest, those with whom they make a pair that counts. Guests without any are left out."""
        anyone, pairs = attendance.anyone, both_ways(self._of_each(attendance.roster)).items()
        return {
            guest: own for guest, others in pairs if anyone >> guest & 1 and (own := others & anyone & ~(1 << guest))
        }

    def meetings(
        self, attendance: Attendance, partners: Mapping[int, int], seats: Iterable[SeatOf]
    ) -> dict[Pair, list[int]]:
        """The rounds in which each pair that meets does so."""
        found = defaultdict(list)
        for number, seat_of in enumerate(seats):
            guest_at = {seat: guest for guest, seat in seat_of.items() if guest in partners}
            for one, other in Plan(attendance.room, attendance.roster, guest_at).pairs(self.via):
                a, b = guest_at[one], guest_at[other]
                if partners[a] >> b & 1:
                    found[(a, b) if a < b else (b, a)].append(number)
        return found

    def earlier_meetings(self, attendance: Attendance, partners: Mapping[int, int]) -> Counter[Pair]:
        return Counter({pair: len(it) for pair, it in self.meetings(attendance, partners, attendance.earlier).items()})

    def judge(self, attendance: Attendance, seats: Sequence[SeatOf]) -> Judgement:
        partners, (least, most) = self.partners(attendance), self.bounds
        earlier, now = self.earlier_meetings(attendance, partners), self.meetings(attendance, partners, seats)
        totals = earlier + Counter({pair: len(rounds) for pair, rounds in now.items()})
        times = Counter(totals.values())
        times[0] = sum(map(int.bit_count, partners.values())) // 2 - len(totals)
        # What the earlier rounds broke among themselves is no violation.
        over = {pair: min(len(now[pair]), totals[pair] - most) for pair in now if totals[pair] > most}

        def broken(pair: Pair, held: list[tuple[int, int]]) -> Violation:
            found = self._broken(attendance, held, pair, "")
            when = occasions(attendance, now.get(pair, ()), earlier[pair])
            return found.saying(f"{' and '.join(found.guests)} meet {when}, but should in {self._wanted(totals[pair])}")

        def met(pair: Pair) -> list[tuple[int, int]]:
            return [(number, seats[number][guest]) for number in now[pair] for guest in pair]

        if self.weight is not None:
            under = sum(pairs * max(0, least - number) for number, pairs in times.items())
            marked = [seat for pair in over if len(over) <= MOST_MARKED for seat in met(pair)]
            return Judgement(list(self._unmet(attendance, sum(over.values()), marked, under)), _tally(times))
        violations = [fault for pair, excess in over.items() for fault in [broken(pair, met(pair))] * excess]
        for pair in pairs_of(partners) if least else ():
            if (lack := least - totals[pair]) > 0:
                violations += [broken(pair, seats_held(seats, *pair)).as_shortfall()] * lack
        return Judgement(violations, _tally(times))

    def _unmet(self, attendance: Attendance, over: int, marked: list[Pair], under: int) -> Iterator[Violation]:
        """One line for all, as there may be millions of pairs."""
        for number, seats, word in ((over, marked, "many"), (under, [], "few")):
            if number:
                wish = self._broken(attendance, dict.fromkeys(seats), (), f"{counted(number, 'meeting')} too {word}")
                yield wish.times(number)

    def most_violations(self, attendance: Attendance) -> int:
        pairs = sum(map(int.bit_count, self.partners(attendance).values())) // 2
        return pairs * max(self.bounds[0], len(attendance.rounds))

    def shortages(self, attendance: Attendance) -> list[Shortage]:
        counting = _Counting(self, attendance)
        return [max(found, key=lambda it: it.violations) for found in (counting.over(), counting.under()) if found]

    def describe(self) -> str:
        narrowing = self._narrowing_in_words()
        others = [in_words(self.others)] if self.others else ["those"] if narrowing else ["each other"]
        return f"{in_words(self.who)}, with {' '.join(others + narrowing)} in {self._bounds_in_words()} of the rounds"


def pairs_of(partners: Mapping[int, int]) -> Iterator[Pair]:
    return ((guest, guest + step) for guest, others in partners.items() for step in members(others >> guest))


def _tally(times: Mapping[int, int]) -> Tally:
    counts = {number: times.get(number, 0) for number in sorted({0, 1, 2, *times})}
    words = {0: "never", 1: "once", 2: "twice"}
    parts = (f"{counts[n]:,} {words.get(n, f'{n} times')}" for n in [*list(counts)[1:], 0])
    return Tally("meet", f"Pairs who meet: {', '.join(parts)}", FrozenDict(counts))


class _Counting:
    """How many meetings the room forces and offers, against how many the rule allows and needs."""

    def __init__(self, rule: Meet, attendance: Attendance) -> None:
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

    def over(self) -> list[Shortage]:
        allowed, forced = self._left(self.most), Counter[int]()
        for present, rounds in Counter(self.present).items():
            for guest in members(present):
                elsewhere = len(self.degrees) - 1 - (self.partners[guest] & present).bit_count()
                forced[guest] += rounds * max(0, self.degrees[0] - elsewhere)  # seats that hold no partner
        but = "there are only" if self.most == 1 and not self.earlier else "the rule leaves room for only"
        found = self._by_guest(forced, allowed, "{} would meet {:,} others in " + f"{self.rounds}, but {but} {{:,}}")
        total, room = sum(map(self._fewest_meetings, self.present)), allowed.total() // 2
        found.append(Shortage(total - room, f"{total:,} pairs would meet in {self.rounds}, but {but} {room:,}"))
        return [shortage for shortage in (*found, *self._in_two_rounds()) if shortage.violations > 0]

    def under(self) -> list[Shortage]:
        needed, offered = self._left(self.least), Counter[int]()
        for present, rounds in Counter(self.present).items() if self.least else ():
            for guest in members(present):
                offered[guest] += rounds * min(self.degrees[-1], (self.partners[guest] & present).bit_count())
        found = self._by_guest(needed, offered, "{} needs {:,} meetings, but can have only {:,} in " + self.rounds)
        total, need = sum(map(self._most_meetings, self.present)), needed.total() // 2
        found.append(Shortage(need - total, f"{need:,} meetings are needed, but only {total:,} fit in {self.rounds}"))
        return [shortage for shortage in found if shortage.violations > 0]

    def _left(self, bound: int) -> Counter[int]:
        """By guest, the meetings that take each of their pairs from its earlier ones up to the bound."""
        left = Counter({guest: bound * others.bit_count() for guest, others in self.partners.items()})
        for pair, times in self.earlier.items():
            for guest in pair:
                left[guest] -= min(times, bound)
        return left

    def _by_guest(self, larger: Counter[int], smaller: Counter[int], sentence: str) -> list[Shortage]:
        """A violation counts for two guests."""
        if not (gaps := larger - smaller):
            return []
        worst, _ = gaps.most_common(1)[0]
        are_alike = len(gaps) == self.roster.headcount and len({(larger[g], smaller[g]) for g in gaps}) == 1
        subject, guests = ("each guest", 0) if are_alike else (self.roster.names[worst], 1 << worst)
        return [Shortage(-(-gaps.total() // 2), sentence.format(subject, larger[worst], smaller[worst]), guests)]

    def _in_two_rounds(self) -> Iterator[Shortage]:
        """Guests who share a group in the first round and in a later one meet twice. There are only so many ways."""
        if self.most == 1 and self.sizes and self.present:
            ways, repeats, most = len(self.sizes) ** 2, 0, 0
            for both in (self.present[0] & later for later in self.present[1:]):
                each, fuller = divmod(both.bit_count(), ways)
                repeats += max(0, ways * comb(each, 2) + fuller * each - self._exempt(both))
                most = max(most, both.bit_count())
            cause = f"two rounds at {counted(len(self.sizes), 'table')} offer only {counted(ways, 'pair')} of tables"
            yield Shortage(repeats, f"{cause} to {most:,} guests, so some would meet in both")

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
