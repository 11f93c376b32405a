"""Chooses the viewpoint that makes the smaller Model of a seating."""

from collections.abc import Sequence

from seatwise.models.seating import Seating
from seatwise.solvers.lowering.by_guest import ByGuest
from seatwise.solvers.lowering.by_seat import BySeat
from seatwise.solvers.lowering.interchangeability import Classes, guest_classes, seat_classes
from seatwise.solvers.lowering.lowered import Goal, Lowered
from seatwise.solvers.lowering.pattern import ModelSizes, Pattern
from seatwise.solvers.lowering.patterns import patterns
from seatwise.solvers.lowering.places import Places
from seatwise.solvers.runtime.run import Run

MOST_KINDS = 0.75  # with more kinds per guest than this, a plain all-different is quicker than merging
SEAT_ADVANTAGE = 4  # a variable per seat propagates better, so it wins unless this much larger


def lower_seating(problem: Seating, goal: Goal, by_seat: bool, run: Run) -> Lowered:
    room, guests = problem.unrolled.room, len(problem.unrolled.roster.names)
    one_will_do = goal in ("solve", "partial")
    found = patterns(problem, wishes=one_will_do or goal == "whole")
    if by_seat:
        return BySeat(problem, found, goal, [[guest] for guest in range(guests)]).lower(run)
    # At an open table the ways to deal out merged guests depend on the plan, so a count cannot merge them.
    merge_guests = one_will_do or (goal == "count" and not room.open_tables)
    kinds = guest_classes(found, guests) if merge_guests else [[guest] for guest in range(guests)]
    if one_will_do and len(kinds) > MOST_KINDS * guests:
        kinds = [[guest] for guest in range(guests)]
    if all(pattern.fits_by_guest(room, problem.unrolled.roster, goal == "partial") for pattern in found):
        seats = seat_classes(found, room) if one_will_do else Places.as_laid_out(room).seats
        if _suits_guests(problem, found, goal, kinds, seats):
            return ByGuest(problem, found, goal, Places(room, seats)).lower(run)
    return BySeat(problem, found, goal, kinds).lower(run)


def _suits_guests(problem: Seating, found: Sequence[Pattern], goal: Goal, kinds: Classes, places: Classes) -> bool:
    room, heads = problem.unrolled.room, problem.unrolled.roster.headcount
    if sum(pattern.work_saved_by_seat(room) for pattern in found) > 0:
        return False
    if len(places) * 2 <= len(room.seats) or (room.open_tables and goal in ("list", "whole", "count")):
        return True
    if goal == "count" or heads > len(problem.unrolled.roster.names):
        return False  # copies and counting both rest on merging guests
    seats = len(room.seats)
    sizes = ModelSizes(seats, len(kinds), len(places), by_seat=seats * len(kinds), by_guest=heads * len(places))
    for pattern in found:
        pattern.add_size(sizes)
    sizes.by_seat += sum(2 * room.count_pairs(via) for via in sizes.paired) * len(kinds)
    return sizes.by_guest * SEAT_ADVANTAGE < sizes.by_seat
