"""Scores that no plan can beat. Each method is a generator of bounds, any of which holds, with a short step between."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

import numpy as np
from threadpoolctl import ThreadpoolController

from seatwise.models.seating import Seating
from seatwise.solvers.bounds.assignments import assignment_bounds, eigenvalue_bound
from seatwise.solvers.bounds.companies import company_bound
from seatwise.solvers.bounds.form import Form, Ints, indicator
from seatwise.solvers.bounds.relaxation import Relation, Relaxation
from seatwise.solvers.bounds.tables import Tables, table_bounds
from seatwise.solvers.bounds.tours import tour_bounds
from seatwise.solvers.runtime.run import Run

SET_UP, SET_UP_SEATS = 1e-6, 5e-8  # seconds to make the matrices: for each guest and seat, and for each two seats
MOST_EIGENVALUES = 500  # more would take too long for one step
EXACT = 2**52  # sums of whole numbers below this are not rounded
_POOLS, _POOLS_LOCK = ThreadpoolController(), threading.Lock()


def score_bounds(problem: Seating, plan: Mapping[str, str] | None, run: Run) -> Iterator[int]:
    """Scores that no plan which seats everyone can beat: ever lower, or level. A good `plan` speeds them up.

    There are none if no pair scores, or if the room is too large for the time.
    """
    seats = len(problem.room.seats)
    if run.remaining <= seats * (SET_UP * problem.roster.headcount + SET_UP_SEATS * seats):
        return
    if relaxation := Relaxation.of(problem):
        for bound in bounds(relaxation, relaxation.seats_in(plan)):
            yield bound
            if not run.remaining:
                return


def bounds(relaxation: Relaxation, seat_of: Ints) -> Iterator[int]:
    """Ever lower, or level. A good arrangement, valid or not, speeds them up, but they hold whatever it is."""
    found = _bounds(relaxation, seat_of)
    while True:
        # On matrices this small, BLAS's threads only wait for each other, and on a busy machine for long.
        with _POOLS_LOCK, _POOLS.limit(limits=1):
            bound = next(found, None)
        if bound is None:
            return
        yield bound


def _bounds(relaxation: Relaxation, seat_of: Ints) -> Iterator[int]:
    """Relations with a method of their own are bounded one by one. If the score has more parts, so is the whole."""
    whole = relaxation.priced().merged()
    if relaxation.price * relaxation.heads**2 * len(relaxation.points) + abs(relaxation.constant) > EXACT:
        return
    own = {relation: _of_relation(relaxation, relation, seat_of) for relation in relaxation.scoring}
    parts = [part for part in own.values() if part is not None]
    rest = relaxation.priced(relation for relation, part in own.items() if part is None)
    rest = Form(rest.layers, whole.at, rest.constant + relaxation.constant).merged()
    ways = [map(sum, _in_step([*parts, _of_any_room(rest, seat_of)]))] if parts else []
    if len(parts) != 1 or rest.layers or whole.at.any():
        ways.append(map(sum, _in_step([_of_any_room(whole, seat_of)])))
    yield from map(min, _in_step(ways))


def _of_relation(relaxation: Relaxation, relation: Relation, seat_of: Ints) -> Iterator[int] | None:
    form = relaxation.priced([relation])
    (layer,) = form.layers
    if layer.line():
        return (bound + int(form.constant) for bound in tour_bounds(layer.tour_points(), int(layer.value(seat_of))))
    if (capacity := layer.tables()) is None:
        return None
    heads = indicator(relaxation.tablemates(relation), relaxation.heads)
    size = heads.sum(1)
    may_meet = (heads @ relaxation.barred[relation] @ heads.T == 0) & (size + size[:, None] <= capacity.max())
    np.fill_diagonal(may_meet, False)
    tables = Tables(heads @ relaxation.points[relation] @ heads.T, size, may_meet, capacity.tolist())
    if (listed := company_bound(relaxation, relation, tables, heads)) is None:
        return table_bounds(tables)
    return chain([listed], table_bounds(tables) if capacity.min() < capacity.max() else [])


def _of_any_room(form: Form, seat_of: Ints) -> Iterator[int]:
    found = assignment_bounds(form, int(form.value(seat_of)))
    yield next(found)
    yield from chain([eigenvalue_bound(form)] if form.layers and form.at.shape[1] <= MOST_EIGENVALUES else [], found)


def _in_step(methods: Sequence[Iterator[int]]) -> Iterator[list[int]]:
    """The least bound so far of each, after each further step of all."""
    least = [next(method) for method in methods]
    while True:
        yield least
        steps = [next(method, None) for method in methods]
        if all(bound is None for bound in steps):
            return
        least = [old if new is None else min(old, new) for old, new in zip(least, steps, strict=True)]
