"""Interchangeable places are opened in order, so that no plan is searched once for each numbering of them."""

from collections.abc import Callable, Iterator, Sequence

from seatwise.models.core import Relation, Table, Variable

MOST_UNITS = 60  # with more, no search ends in a proof, and the order only hinders the finding of plans


def open_in_order(
    units: Sequence[Variable], values: Sequence[int], alike: list[int], helper: Callable[[range], Variable]
) -> Iterator[Table]:
    """A unit takes a place of `alike` that an earlier unit has, or else the first that none has.

    A helper after each unit holds how many of the places are open by then.
    """
    if len(alike) < 3 or len(units) > MOST_UNITS:  # for two places, the first unit's domain all but says it
        return
    needs = dict.fromkeys(values, 0) | {place: rank for rank, place in enumerate(alike, 1)}
    steps = Relation(
        (opened, place, max(opened, needs[place]))
        for opened in range(len(alike) + 1)
        for place in values
        if needs[place] <= opened + 1
    )
    before = helper(range(1))
    for number, unit in enumerate(units, 1):
        after = helper(range(min(number, len(alike)) + 1))
        yield Table(variables=(before, unit, after), relation=steps, source="layout")
        before = after
