"""Simple reasons why guests cannot all be seated. Each compares two numbers."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby

from seatwise.models.common.bits import blocks, clique_partition, mask_of, members
from seatwise.models.common.errors import counted, listing, plural
from seatwise.models.seating import Seating, rules
from seatwise.models.seating.room import Masks, partition
from seatwise.models.seating.rules import Choice
from seatwise.models.seating.selectors import Via
from seatwise.solvers.lowering.patterns import (
    AllowedSeats,
    ConnectedGroup,
    EvenSpread,
    ForbiddenPairs,
    GroupCount,
    NeighbourCount,
    patterns,
    source_of,
)
from seatwise.solvers.lowering.structure import Arcs
from seatwise.solvers.prechecks.reason import Reason, crowd

CLIQUE_STARTS = 16  # guests from whom a set of mutual foes is grown


def seating_reasons(problem: Seating) -> Iterator[Reason]:
    heads, seats = problem.roster.headcount, len(problem.room.seats)
    if heads > seats:
        yield Reason(f"there are {counted(heads, 'guest')}, but only {counted(seats, 'seat')}")
    else:
        yield from _HardRules(problem).reasons()


class _HardRules:
    """The hard patterns of a seating that has seats enough.

    Ignoring a pattern that no check knows is sound: what refutes some of the patterns refutes all.
    """

    def __init__(self, problem: Seating) -> None:
        self.room, self.roster = problem.room, problem.roster
        self.rules = {source_of(index): rule for index, rule in enumerate(problem.rules)}
        self.patterns = patterns(problem, wishes=False)
        self.everyone = self.roster.select(None)
        self.spare = len(self.room.seats) - self.roster.headcount
        self.copied = mask_of(guest for guest, copies in enumerate(self.roster.copies) if copies > 1)
        self.permitted: dict[int, int] = {}
        self.foes: dict[Via, list[int]] = defaultdict(lambda: [0] * len(self.roster.names))
        for pattern in self.patterns:
            if isinstance(pattern, AllowedSeats):
                for guest in members(pattern.who):
                    self.permitted[guest] = self.permitted.get(guest, -1) & pattern.seats
            elif isinstance(pattern, ForbiddenPairs):
                for guest, foes in pattern.foes.items():
                    self.foes[pattern.via][guest] |= foes
        self.areas = cache(lambda via: blocks(self.room.select(None), self.room.related(via)))
        self.widest: dict[Via | Arcs, int] = {}  # the most neighbours that a seat has
        self.implies = cache(self._implies)

    def reasons(self) -> Iterator[Reason]:
        yield from self._places()
        for _, of_one_rule in groupby(self.patterns, lambda pattern: pattern.source):
            parties: dict[Via, list[int]] = defaultdict(list)
            for pattern in of_one_rule:
                match pattern:
                    case ConnectedGroup():
                        parties[pattern.via].append(pattern.who)
                    case GroupCount():
                        yield from self._group_count(pattern)
                    case EvenSpread() if pattern.has_fixed_shares(partial=False):
                        for share in pattern.fixed_shares(self.roster):
                            for reason in self._group_count(share):
                                yield replace(reason, text=f"for an even spread, {reason.text}")
                    case NeighbourCount():
                        yield from self._neighbour_count(pattern)
            for via, found in parties.items():
                yield from self._parties(via, found)
                yield from self._foes_in_parties(via, found)
        yield from self._chained_parties()
        for via, foes in self.foes.items():
            yield from self._degrees(via, foes)
            yield from self._components(via, foes)
            yield from self._mutual_foes(via, foes)

    def heads(self, guests: int) -> int:
        return guests.bit_count() + sum(self.roster.copies[g] - 1 for g in members(guests & self.copied))

    def named(self, guests: int) -> str:
        names, copies = self.roster.names, self.roster.copies
        return listing(names[g] if copies[g] == 1 else f"{copies[g]} of {names[g]}" for g in members(guests))

    def reason(self, text: str, guests: int, seats: int = 0) -> Reason:
        names = tuple(self.roster.names[guest] for guest in members(guests))
        return Reason(text, names, tuple(self.room.seats[seat] for seat in members(seats)))

    def area(self, via: Via) -> str:
        """What to call a connected part of the room."""
        for attribute in self.room.attributes:
            if set(self.room.groups(attribute).values()) == set(self.areas(via)):
                return attribute
        return "block of seats"

    def _places(self) -> Iterator[Reason]:
        heads = [guest for guest in self.permitted for _ in range(self.roster.copies[guest])]
        if found := crowd([self.permitted[guest] for guest in heads]):
            guests, seats = mask_of(heads[head] for head in found[0]), found[1]
            where = listing(self.room.seats[seat] for seat in members(seats))
            numbers = f"{counted(self.heads(guests), 'guest')} for {counted(seats.bit_count(), 'seat')}"
            fault = f"may sit only on {where}: {numbers}" if seats else "may not sit anywhere"
            if not seats and any(isinstance(rule, Choice) and rule.required for rule in self.rules.values()):
                fault += "; if they made no choice, leave them out of its `who`"
            yield self.reason(f"{self.named(guests)} {fault}", guests, seats)

    def _parties(self, via: Via, parties: list[int]) -> Iterator[Reason]:
        """An area of c seats holds at most c // k parties of k or more."""
        if sum(parties).bit_count() != sum(map(int.bit_count, parties)):  # parties that overlap share seats
            return
        parties = sorted(parties, key=self.heads, reverse=True)
        capacities = Counter(area.bit_count() for area in self.areas(via))
        for number, size in enumerate(map(self.heads, parties), 1):
            fit = sum(capacity // size * areas for capacity, areas in capacities.items())
            if not fit:
                party = f"the party of {size} ({self.named(parties[0])})"
                fault = f"fits no {self.area(via)}: the largest seats {max(capacities)}"
                yield self.reason(f"{party} {fault}", parties[0])
            elif number > fit:
                as_large = sum(self.heads(party) >= size for party in parties)
                fault = f"{as_large} parties have {size} or more guests, but the room holds only {fit} such"
                yield self.reason(f"{fault} without splitting one", sum(parties[:number]))

    def _chained_parties(self) -> Iterator[Reason]:
        """Parties that share a guest are one party, by any relation that each is joined by."""
        groups = [pattern for pattern in self.patterns if isinstance(pattern, ConnectedGroup)]
        for via in dict.fromkeys(group.via for group in groups) if len({group.source for group in groups}) > 1 else ():
            joined = [0] * len(self.roster.names)
            for group in groups:
                if group.via == via or self.implies(group.via, via, False):
                    for guest in members(group.who):
                        joined[guest] |= group.who
            parties = blocks(mask_of(guest for guest, own in enumerate(joined) if own), joined)
            yield from self._parties(via, parties)
            yield from self._foes_in_parties(via, parties)

    def _foes_in_parties(self, joining: Via, parties: list[int]) -> Iterator[Reason]:
        """Two of a party who may not be as close as the party must be."""
        for party in parties:
            for via, foes in self.foes.items():
                for guest in members(party):
                    own_foes = foes[guest] & party & ~(1 << guest & ~self.copied)
                    if own_foes and self.implies(joining, via, self.heads(party) == 2):
                        pair = 1 << guest | own_foes & -own_foes
                        yield self.reason(f"{self.named(pair)} must sit together, and also apart", pair)

    def _implies(self, joining: Via, parting: Via, couple: bool) -> bool:
        """Whether any two seats of a block are related by `parting`."""
        related = self.room.related(parting)
        if couple:
            return not any(a & ~b for a, b in zip(self.room.related(joining), related, strict=True))
        return all(area & ~related[s] == 1 << s for area in self.areas(joining) for s in members(area))

    def _group_count(self, pattern: GroupCount) -> Iterator[Reason]:
        who, per, groups, least, most = pattern.who, pattern.per, pattern.groups, pattern.least, pattern.most
        heads = self.heads(who)
        them = plural("guest", least) if who == self.everyone else f"of {self.named(who)}"
        each = f"each {per}" if len(groups) > 1 else f"{per} {listing(groups)}"
        if pattern.or_empty:
            yield from self._group_count_or_none(pattern)
            least = 0
        for name, group in groups.items():
            if group.bit_count() < least:
                text = f"{per} {name} must hold at least {least} {them}"
                yield self.reason(f"{text}, but has only {counted(group.bit_count(), 'seat')}", 0, group)
        if heads < least * len(groups):
            text = f"{each} must hold at least {least} {them}, which takes {least * len(groups)}"
            yield self.reason(f"{text}, but they number {heads}", who)
        fit = len(self.room.seats) - sum(max(0, group.bit_count() - most) for group in groups.values())
        if heads > fit:
            text = f"{each} may hold at most {most} {them}, which leaves room for {fit}"
            yield self.reason(f"{text}, but they number {heads}", who)

    def _group_count_or_none(self, pattern: GroupCount) -> Iterator[Reason]:
        """The guests are enough for only so many groups, and even the largest of those may not hold them all."""
        who, least, heads = pattern.who, max(pattern.least, 1), self.heads(pattern.who)
        sizes = sorted(map(int.bit_count, pattern.groups.values()), reverse=True)
        usable = [min(size, pattern.most) for size in sizes if size >= least][: heads // least]
        fit = len(self.room.seats) - sum(sizes) + sum(usable)
        if least > 1 and heads > fit:
            text = f"each {pattern.per} must hold at least {least} of {self.named(who)} or none"
            room = f", which leaves room for {fit}" if heads >= least else ""
            yield self.reason(f"{text}{room}, but they number {heads}", who)

    def _neighbour_count(self, pattern: NeighbourCount) -> Iterator[Reason]:
        who, others = pattern.who, pattern.others
        least, both = pattern.least, who & others
        subject = (both or who) & -(both or who)
        available = self.heads(others) - bool(both)
        if not (subject and least):
            return
        if pattern.via not in self.widest:
            self.widest[pattern.via] = max(map(int.bit_count, pattern.related(self.room)))
        widest = self.widest[pattern.via]
        if not others:
            yield self.reason(f"{self.named(subject)} must be near {least}, but no guest counts for them", subject)
        elif least > min(available, widest):
            text = f"{self.named(subject)} must be near {least} of {self.named(others)}"
            if least > available:
                yield self.reason(f"{text}, but can be near only {available}", subject | others)
            else:
                yield self.reason(f"{text}, but no seat has more than {counted(widest, 'neighbour')}", subject)

    def _degrees(self, via: Via, foes: list[int]) -> Iterator[Reason]:
        """Each of a guest's neighbouring seats holds a compatible guest or stays empty."""
        degrees = [mask.bit_count() for mask in self.room.related(via)]
        ascending, count = sorted(degrees), cache(lambda mask: self.heads(self.everyone & ~mask))
        compatible = [count(mask) - (not mask >> guest & 1) for guest, mask in enumerate(foes)]
        guests = heads = 0
        for guest in sorted(range(len(foes)), key=compatible.__getitem__):
            guests, heads = guests | 1 << guest, heads + self.roster.copies[guest]
            most = compatible[guest] + self.spare
            if ascending[heads - 1] <= most:
                continue
            low_degree = mask_of(seat for seat, degree in enumerate(degrees) if degree <= most)
            verb = self._compatibility(via, several=heads > 1)
            whom = f"{'only' if heads == 1 else 'at most'} {counted(compatible[guest], 'guest')}"
            but = f" but {listing(self.room.seats[seat] for seat in members(low_degree))}" if low_degree else ""
            text = f"{self.named(guests)} {verb} {whom if compatible[guest] else 'nobody'}, and every seat{but}"
            text += f" has at least {_in_words(ascending[low_degree.bit_count()], 'neighbour')}"
            empty = f", with only {counted(self.spare, 'seat')} to leave empty" if self.spare else ""
            yield self.reason(text + empty, guests, low_degree)

    def _compatibility(self, via: Via, several: bool) -> str:
        first, *rest = (self.rules[p.source] for p in self.patterns if isinstance(p, ForbiddenPairs) and p.via == via)
        if not rest and isinstance(first, rules.Share) and first.bounds == (1, rules.NO_MAXIMUM):
            verb = "share" if several else "shares"
            return f"{verb} {listing(first.traits or ['a trait'], last='or')} with"
        return "may sit near"

    def _components(self, via: Via, foes: list[int]) -> Iterator[Reason]:
        """In a full room, a connected area is filled from one component of the graph of compatible guests."""
        if self.spare:
            return
        smallest = min(area.bit_count() for area in self.areas(via))
        for component in sorted(blocks(self.everyone, [~mask for mask in foes]), key=self.heads)[:1]:
            if self.heads(component) < smallest:
                text = f"{self.named(component)} {self._compatibility(via, self.heads(component) > 1)} nobody else"
                yield self.reason(f"{text}, and no seat is spare to set them apart", component)

    def _mutual_foes(self, via: Via, foes: list[int]) -> Iterator[Reason]:
        """Seats that are all related to each other can take only one of a set of mutual foes."""
        related = self.room.related(via)
        fit = len(clique_partition(related))
        order = sorted((g for g, mask in enumerate(foes) if mask), key=lambda g: -foes[g].bit_count())
        for start in order[:CLIQUE_STARTS]:
            clique = _grow_clique(start, order, foes)
            heads = sum(self.roster.copies[g] if foes[g] >> g & 1 else 1 for g in members(clique))
            if heads > fit:
                area = self.area(via)
                room = f"at most {fit} can"
                if all(self.room.attributes.get(area, [None])) and partition(related):
                    room = f"there {'is' if fit == 1 else 'are'} only {counted(fit, area)}"
                text = f"{heads} guests ({self.named(clique)}) must all sit apart, but {room}"
                yield self.reason(text, clique)


def _grow_clique(start: int, order: Sequence[int], neighbours: Masks) -> int:
    clique, candidates = 1 << start, neighbours[start]
    for vertex in order:
        if candidates >> vertex & 1:
            clique, candidates = clique | 1 << vertex, candidates & neighbours[vertex]
    return clique


def _in_words(number: int, noun: str) -> str:
    words = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight"]
    return f"{words[number]} {plural(noun, number)}" if number < len(words) else counted(number, noun)
