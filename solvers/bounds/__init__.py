"""Scores that no plan can beat. Each method is a generator of bounds, any of which holds, with a short step between."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from threadpoolctl import ThreadpoolController

from seatwise.models.seating import Seating
from seatwise.solvers.bounds.assignments import assignment_bounds, eigenvalue_bound
from seatwise.solvers.bounds.form import Form, Ints
from seatwise.solvers.bounds.relaxation import Relation, Relaxation, can_relax
from seatwise.solvers.bounds.table_subsets import of_small_tables
from seatwise.solvers.bounds.tables import of_tables
from seatwise.solvers.bounds.tours import of_a_line
from seatwise.solvers.runtime.run import Run

# Each bounds what one relation can earn, or returns None if that has not its shape. The first that applies is used.
BY_SHAPE = (of_a_line, of_small_tables, of_tables)
MOST_EIGENVALUES = 500  # more would take too long for one step
EXACT = 2**52  # sums of whole numbers below this are not rounded
_POOLS, _POOLS_LOCK = ThreadpoolController(), threading.Lock()


def score_bounds(problem: Seating, plan: Mapping[str, str] | None, run: Run) -> Iterator[int]:
    """Scores that no plan which seats everyone can beat: ever lower, or level. A good `plan` speeds them up.

    There are none if no pair scores, or if the room is too large for the time.
    """
    if can_relax(problem, run) and (relaxation := Relaxation.of(problem)):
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
    found = (method(relaxation, relation, seat_of) for method in BY_SHAPE)
    return next((method for method in found if method is not None), None)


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
