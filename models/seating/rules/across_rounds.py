"""What the rules about several rounds share, and the two that follow one guest at a time."""

from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Annotated, Literal, NamedTuple

from seatwise.models.common import limits
from seatwise.models.common.bits import members
from seatwise.models.common.errors import InputError, counted, listing, quote
from seatwise.models.common.fields import Text, fold
from seatwise.models.problem.verdict import Tally, Violation
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.room import Room
from seatwise.models.seating.rounds import Attendance, SeatOf, in_round
from seatwise.models.seating.rules.base import BaseRule, BoundedRule, Bounds, in_words
from seatwise.models.seating.rules.groups import AreaRule
from seatwise.models.seating.rules.references import GuestsField, ToSeatAttribute


class Judgement(NamedTuple):
    violations: Sequence[Violation]  # the score of a wish is minus their points
    tally: Tally | None = None


class Forced(NamedTuple):
    """A counting argument, by which every plan that seats everyone has at least so many violations."""

    violations: int
    reason: str
    guests: int = 0


class RoundsRule(BaseRule):
    """It judges the plans of all its rounds together."""

    local_violations = True

    @abstractmethod
    def judge(self, attendance: Attendance, seats: Sequence[SeatOf]) -> Judgement:
        """The rule's meaning, in the plainest way. `seats` goes by round, and may leave guests out."""

    @abstractmethod
    def followed(self, roster: Roster) -> int:
        """The guests whom it follows from round to round."""

    @abstractmethod
    def most_violations(self, attendance: Attendance) -> int: ...

    def forced_violations(self, attendance: Attendance) -> list[Forced]:
        """No two count the same violation."""
        return []

    def score_bounds(self, attendance: Attendance) -> Bounds:
        fewest = sum(forced.violations for forced in self.forced_violations(attendance))
        return self._costing(self.most_violations(attendance))[0], self._costing(fewest)[0]

    def resolve(self, room: Room, roster: Roster) -> None:
        super().resolve(room, roster)
        if isinstance(self, BoundedRule) and (self.min or 0) > limits.ROUNDS:
            raise InputError(f"there are never more than {limits.ROUNDS} rounds; lower it", ("min",))
        for guest in members(self.followed(roster)) if roster.headcount > len(roster.names) else ():
            if roster.copies[guest] > 1:
                cause = f"{quote(roster.names[guest])} has copies, which no plan tells apart from round to round"
                raise InputError(f"{cause}; give each a name, or leave them out of `who`")

    def needed_guests(self, roster: Roster) -> int:
        return 0

    def _broken(
        self, attendance: Attendance, seats: Iterable[tuple[int, int]], guests: Iterable[int], message: str
    ) -> Violation:
        """Each seat comes after the position of its round."""
        names = tuple(in_round(attendance.rounds[number], attendance.room.seats[seat]) for number, seat in seats)
        who = tuple(attendance.roster.names[guest] for guest in guests)
        return Violation(self.rule, message, names, who, points=self.weight or 0)


def seats_held(seats: Sequence[SeatOf], *guests: int) -> list[tuple[int, int]]:
    return [(number, seat_of[guest]) for number, seat_of in enumerate(seats) for guest in guests if guest in seat_of]


def occasions(attendance: Attendance, rounds: Iterable[int], earlier: int) -> str:
    """'in 2 rounds (an earlier one and Main)'"""
    names = [attendance.rounds[number] or "this one" for number in rounds]
    before = ["an earlier one" if earlier == 1 else f"{earlier} earlier"] if earlier else []
    total = earlier + len(names)
    return f"in {counted(total, 'round')} ({listing(before + names)})" if total else "in no round"


class Visit(RoundsRule, AreaRule, BoundedRule):
    """Each of `who` sits `at` those seats in `min` to `max` rounds; with `per`, in each group of them."""

    rule: Literal["visit"] = "visit"

    def resolve(self, room: Room, roster: Roster) -> None:
        if self.per is None and self.at is None:
            raise InputError("say where: add `at`, or `per`, as in `per: table`")
        super().resolve(room, roster)

    def followed(self, roster: Roster) -> int:
        return roster.select(self.who)

    def visitors(self, attendance: Attendance) -> int:
        return self.followed(attendance.roster) & attendance.anyone

    def earlier_visits(self, attendance: Attendance) -> Mapping[int, Counter[str]]:
        """By guest and group."""
        group_of, visits = self._group_of(attendance.room), defaultdict[int, Counter[str]](Counter)
        for seat_of in attendance.earlier:
            for guest, seat in seat_of.items():
                if seat in group_of:
                    visits[guest][group_of[seat]] += 1
        return visits

    def _group_of(self, room: Room) -> dict[int, str]:
        return {seat: name for name, seats in self.groups(room).items() for seat in members(seats)}

    def judge(self, attendance: Attendance, seats: Sequence[SeatOf]) -> Judgement:
        return Judgement(list(self._violations(attendance, seats)))

    def _violations(self, attendance: Attendance, seats: Sequence[SeatOf]) -> Iterator[Violation]:
        (least, most), earlier = self.bounds, self.earlier_visits(attendance)
        groups, group_of = self.groups(attendance.room), self._group_of(attendance.room)
        for guest in members(self.visitors(attendance)):
            held, visits = seats_held(seats, guest), defaultdict(list)
            for number, seat in held:
                if seat in group_of:
                    visits[group_of[seat]].append((number, seat))
            for group in groups if least else list(visits):
                before, now = earlier[guest][group], visits[group]
                over, under = min(len(now), before + len(now) - most), least - before - len(now)
                if over > 0 or under > 0:
                    when = occasions(attendance, (number for number, _ in now), before)
                    where = f"{self.per} {group}" if self.per else group
                    message = f"{attendance.roster.names[guest]} sits at {where} {when}"
                    message += f", but should in {self._wanted(before + len(now))}"
                    broken = self._broken(attendance, now if over > 0 else held, [guest], message)
                    yield from [broken] * over if over > 0 else [broken.as_shortfall()] * under

    def most_violations(self, attendance: Attendance) -> int:
        each = len(attendance.rounds) + self.bounds[0] * len(self.groups(attendance.room))
        return self.visitors(attendance).bit_count() * each

    def forced_violations(self, attendance: Attendance) -> list[Forced]:
        """Of too many visits and of too few, each as counted by group or by guest, whichever shows more."""
        counts = zip(self._by_group(attendance), self._by_guest(attendance), strict=True)
        return [it for ways in counts for it in max(ways, key=lambda found: sum(own.violations for own in found))]

    def _by_group(self, attendance: Attendance) -> tuple[list[Forced], list[Forced]]:
        """A group has only so many seats; and those who fit nowhere else must take them."""
        (least, most), who, room = self.bounds, self.visitors(attendance), attendance.room
        earlier, guests, over, under = self.earlier_visits(attendance), members(who), [], []
        heads = [(present & who).bit_count() for present in attendance.present]
        rounds, groups = counted(len(heads), "round"), self.groups(room)
        for name, group in groups.items():
            where, size = f"{self.per} {name}" if self.per else name, group.bit_count()
            before = [visits[name] for guest, visits in earlier.items() if who >> guest & 1]
            allowed = most * len(guests) - sum(min(visits, most) for visits in before)
            needed = least * len(guests) - sum(min(visits, least) for visits in before)
            forced = sum(max(0, present - (len(room.seats) - size)) for present in heads)
            offered = sum(min(present, size) for present in heads)
            if forced > allowed:
                reason = f"{where} takes {forced:,} turns to fill in {rounds}, but the guests may take only {allowed:,}"
                over.append(Forced(forced - allowed, reason, who))
            if needed > offered:
                reason = f"the guests need {counted(needed, 'turn')} at {where}, but there are {offered:,} in {rounds}"
                under.append(Forced(needed - offered, reason, who))
        return over, under

    def _by_guest(self, attendance: Attendance) -> tuple[list[Forced], list[Forced]]:
        """A guest makes at most one visit in a round, and exactly one if the groups cover the room."""
        (least, most), earlier, groups = self.bounds, self.earlier_visits(attendance), self.groups(attendance.room)
        covers_room, over, under = sum(groups.values()) == attendance.room.select(None), [], []
        for guest in members(self.visitors(attendance)):
            attended, before = sum(present >> guest & 1 for present in attendance.present), earlier[guest].values()
            allowed, needed = (end * len(groups) - sum(min(visits, end) for visits in before) for end in (most, least))
            premise = f"{attendance.roster.names[guest]} is at {counted(attended, 'round')}, but"
            if covers_room and attended > allowed:
                over.append(
                    Forced(attended - allowed, f"{premise} may make only {counted(allowed, 'visit')}", 1 << guest)
                )
            if needed > attended:
                under.append(Forced(needed - attended, f"{premise} must make {counted(needed, 'visit')}", 1 << guest))
        return over, under

    def describe(self) -> str:
        return f"{in_words(self.who)}, at {self._groups_in_words()} in {self._bounds_in_words()} of the rounds"


class Stay(RoundsRule):
    """Each of `who` keeps their seat from one round to the next; with `per`, their group."""

    rule: Literal["stay"] = "stay"
    who: GuestsField = None
    per: Annotated[Text | None, ToSeatAttribute()] = None

    def resolve(self, room: Room, roster: Roster) -> None:
        super().resolve(room, roster)
        for group in room.groups(fold(self.per)).values() if self.per else ():
            room.require_whole_tables(group, "per")

    def followed(self, roster: Roster) -> int:
        return roster.select(self.who)

    def steps(self, attendance: Attendance) -> Iterator[tuple[int, int, int]]:
        """Each guest with two rounds that they attend, one after the other."""
        for guest in members(self.followed(attendance.roster)):
            attended = (number for number, present in enumerate(attendance.present) if present >> guest & 1)
            yield from ((guest, *pair) for pair in pairwise(attended))

    def judge(self, attendance: Attendance, seats: Sequence[SeatOf]) -> Judgement:
        label, moves = attendance.room.places(self.per), []
        for guest, first, second in self.steps(attendance):
            old, new = seats[first].get(guest), seats[second].get(guest)
            if old is not None and new is not None and label[old] != label[new]:
                move = self._broken(attendance, [(first, old), (second, new)], [guest], "")
                words = f"{move.guests[0]} moves from {move.seats[0]} to {move.seats[1]}"
                moves.append(move.saying(f"{words}, but should keep their {self.per or 'seat'}"))
        return Judgement(moves)

    def most_violations(self, attendance: Attendance) -> int:
        return self.followed(attendance.roster).bit_count() * len(attendance.rounds)

    def describe(self) -> str:
        return f"{in_words(self.who)}, at one {self.per or 'seat'}"
