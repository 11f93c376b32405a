"""The rule about how often two guests meet."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal

from seatwise.models.common.bits import mask_of, members
from seatwise.models.common.errors import counted
from seatwise.models.common.fields import FrozenDict
from seatwise.models.problem.verdict import Tally, Violation
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.plan import Plan
from seatwise.models.seating.rounds import Attendance, SeatOf
from seatwise.models.seating.rules.across_rounds import Forced, Judgement, RoundsRule, occasions, seats_held
from seatwise.models.seating.rules.base import BoundedRule, in_words
from seatwise.models.seating.rules.meeting_count import MeetingCount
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

    def forced_violations(self, attendance: Attendance) -> list[Forced]:
        counting = MeetingCount(self, attendance)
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
