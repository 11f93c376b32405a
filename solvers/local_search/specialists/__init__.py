"""Searches that owe their speed to the shape of the score."""

import numpy as np

from seatwise.models.seating import Seating
from seatwise.solvers.bounds.relaxation import Relaxation
from seatwise.solvers.local_search.specialists.base import Specialist
from seatwise.solvers.local_search.specialists.exchanges import Exchanges
from seatwise.solvers.local_search.specialists.needs import heeded
from seatwise.solvers.local_search.specialists.tours import Tours
from seatwise.solvers.runtime.run import Run

SET_UP, SET_UP_SEATS = 1e-6, 5e-8  # seconds to make the matrices: for each guest and seat, and for each two seats


def is_worth_a_specialist(problem: Seating, run: Run) -> bool:
    seats = len(problem.room.seats)
    return run.remaining > seats * (SET_UP * problem.roster.headcount + SET_UP_SEATS * seats)


def specialist_for(relaxation: Relaxation, seed: int) -> Specialist:
    generator = np.random.default_rng(seed)
    if len(relaxation.scoring) == 1 and not heeded(relaxation):
        (layer,) = relaxation.priced(relaxation.scoring).layers
        if line := layer.line():
            return Tours(relaxation, layer, line, generator)
    return Exchanges(relaxation, generator)
