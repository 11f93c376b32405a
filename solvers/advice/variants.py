"""Problems made from the user's own: without wishes, with fewer guests, or with guests held to seats."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations_with_replacement
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar, cast

from seatwise.models.common.bits import mask_of, members
from seatwise.models.core import Model
from seatwise.models.problem.base import Problem
from seatwise.models.seating import Seating, rules
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.room import Room
from seatwise.models.seating.rules.references import Renaming
from seatwise.solvers.lowering.interchangeability import Classes
from seatwise.solvers.lowering.patterns import ForbiddenPairs

P = TypeVar("P", bound=Problem)


def without_wishes(problem: P) -> P:
    if not problem.scored:
        return problem
    if isinstance(problem, Seating):
        return problem.replace(rules=[rule.without_score() for rule in problem.rules if rule.hard])
    assert isinstance(problem, Model)
    return cast(P, problem.without_objective())


def spot(room: Room, seat: int) -> int:
    """The seats that count as this one: all of an open table, or else just itself."""
    tables = room.open_tables
    if (after := bisect_right(tables, seat, key=attrgetter("start"))) and seat in (table := tables[after - 1]):
        return (1 << table.stop) - (1 << table.start)
    return 1 << seat


def indispensable(problem: Seating) -> int:
    """The guests whose removal might make the problem harder."""
    needed = 0
    for rule in problem.rules:
        needed |= rule.needed_guests(problem.roster)
    return needed


def with_only(problem: Seating, guests: int) -> Seating:
    """A relaxation with just these guests, who must include the indispensable ones."""
    if not problem.guests:
        return problem
    roster = problem.roster
    kept = _renamed_rules(problem, [[name] if guests >> guest & 1 else [] for guest, name in enumerate(roster.names)])
    chosen = [problem.guests[guest] for guest in members(guests)]
    if chosen:  # traits that nobody has any more must still be known
        known = Roster(chosen).values
        chosen[0] = chosen[0].replace(**{trait: None for trait in roster.values if trait not in known})
    names = {guest.name for guest in chosen}
    absent_in = {key: [name for name in away if name in names] for key, away in problem.absent_in.items()}
    return problem.replace(guests=chosen, rules=kept if chosen else [], absent_in=absent_in)


def with_pairs_of(problem: Seating, forbidden: Sequence[ForbiddenPairs], guests: int) -> Seating:
    """A relaxation in which only the pairs with one of these guests stay forbidden."""
    names = problem.roster.names
    pairs = list(combinations_with_replacement(range(len(names)), 2))

    def allowed(pattern: ForbiddenPairs) -> rules.Allowed:
        fine = ((a, b) for a, b in pairs if not pattern.foes[a] >> b & (guests >> a | guests >> b) & 1)
        return rules.Allowed(pairs=tuple((names[a], names[b]) for a, b in fine), via=pattern.via)

    return problem.replace(rules=[allowed(pattern) for pattern in forbidden])


class Hold(NamedTuple):
    """Some of a guest's copies are to be on these seats."""

    guest: int
    heads: int
    seats: int


class Held(NamedTuple):
    problem: Seating
    guest_of: Mapping[str, int]  # by each name in the problem
    names: Sequence[str]  # by hold


def held(problem: Seating, holds: Sequence[Hold], weight: int | None = None) -> Held:
    """The problem with a `place` rule for each set of seats. Copies that are held apart get names of their own."""
    roster, room = problem.roster, problem.room
    guest_of, left = dict(roster.index), list(roster.copies)
    parts: dict[int, dict[str, int]] = defaultdict(dict)
    names = []
    for guest, heads, _ in holds:
        name, left[guest] = roster.names[guest], left[guest] - heads
        while left[guest] and name in guest_of:
            name += f" #{len(guest_of)}"
        guest_of[name], parts[guest][name] = guest, heads
        names.append(name)
    guests, kept = problem.guests, list(problem.rules)
    if len(guest_of) > len(roster.names):
        for guest, heads in enumerate(left):
            parts[guest] |= {roster.names[guest]: heads} if heads else {}
        guests = tuple(
            guest.replace(name=name, copies=heads)
            for number, guest in enumerate(guests)
            for name, heads in parts[number].items()
        )
        kept = _renamed_rules(problem, [list(parts[guest]) for guest in range(len(left))])
    sharing = defaultdict(list)
    for name, hold in zip(names, holds, strict=True):
        sharing[hold.seats].append(name)
    for seats, who in sharing.items():
        kept.append(_place(room, who, seats, weight))
    return Held(problem.replace(guests=guests, rules=kept), guest_of, names)


def _place(room: Room, who: Sequence[str], seats: int, weight: int | None, **more: Any) -> rules.Place:
    key, listed = min(("at", seats), ("not_at", room.select(None) & ~seats or seats), key=lambda it: it[1].bit_count())
    where: dict[str, Any] = {key: tuple(room.seats[seat] for seat in members(listed))}
    # Unvalidated, as a weight that outranks all the user's may pass the limit on theirs.
    return rules.Place.model_construct(who=tuple(who), weight=weight, **where, **more)


def holding(problem: Seating, holds: Iterable[Hold], weight: int | None = None) -> Seating:
    """As `held`, but for `problem.unrolled`, and with a `quota` for some of a guest's copies, who keep their name."""
    unrolled, room, kept = problem.unrolled, problem.room, list(problem.rules)
    owners = [(number, guest) for number, heads in enumerate(unrolled.heads) for guest in heads]
    sharing = defaultdict(list)
    for head, copies, seats in holds:
        number, guest = owners[head]
        name, own = problem.roster.names[guest], seats >> number * len(room.seats) & room.select(None)
        rounds = (unrolled.rounds[number],) if problem.rounds else None
        if copies == problem.roster.copies[guest]:
            sharing[own, rounds].append(name)
        else:
            at = tuple(room.seats[seat] for seat in members(own))
            kept.append(
                rules.Quota.model_construct(who=(name,), at=at, min=copies, each="guest", weight=weight, rounds=rounds)
            )
    kept += [_place(room, who, seats, weight, rounds=rounds) for (seats, rounds), who in sharing.items()]
    return problem.replace(rules=kept)


def holds_of(room: Room, guest: int, seats: Iterable[int]) -> list[Hold]:
    """What keeps a guest's copies on these seats, up to the order at an open table."""
    spots = [spot(room, seat) for seat in seats]
    tables = [Hold(guest, spots.count(table), table) for table in dict.fromkeys(spots) if table.bit_count() > 1]
    singles = mask_of(seats.bit_length() - 1 for seats in spots if seats.bit_count() == 1)
    return [*tables, Hold(guest, singles.bit_count(), singles)] if singles else tables


def pooled(room: Room, holds: Sequence[Hold], kinds: Classes) -> list[Hold]:
    """Hard holds in which guests of a kind share their single seats. Held one by one, they would all be told apart."""
    kind_of = {guest: number for number, kind in enumerate(kinds) for guest in kind}
    at_open_tables, pools = sum(spot(room, table.start) for table in room.open_tables), defaultdict[int, int](int)
    for guest, _, seats in holds:
        pools[kind_of[guest]] |= seats & ~at_open_tables
    return [h if h.seats & at_open_tables else h._replace(seats=pools[kind_of[h.guest]]) for h in holds]


def _renamed_rules(problem: Seating, names: Renaming) -> list[rules.Rule]:
    renamed = (rule.rename(problem.room, problem.roster, names) for rule in problem.rules)
    return [rule for rule in renamed if rule is not None]
