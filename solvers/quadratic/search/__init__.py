"""Searches that owe their speed to the shape of the score."""

import numpy as np

from seatwise.models.seating import Seating
from seatwise.solvers.quadratic.relaxation import Relaxation
from seatwise.solvers.quadratic.search.base import Specialist
from seatwise.solvers.quadratic.search.exchanges import Exchanges
from seatwise.solvers.quadratic.search.needs import heeded
from seatwise.solvers.quadratic.search.tours import Tours
from seatwise.solvers.runtime.run import Run

SET_UP = 1e-6  # seconds for each pair of seats: some times what the matrices take to make


def is_worth_a_specialist(problem: Seating, run: Run) -> bool:
    return run.remaining > SET_UP * len(problem.room.seats) ** 2


def specialist_for(relaxation: Relaxation, seed: int) -> Specialist:
    generator = np.random.default_rng(seed)
    if len(relaxation.scoring) == 1 and not heeded(relaxation):
        (layer,) = relaxation.priced(relaxation.scoring).layers
        if line := layer.line():
            return Tours(relaxation, layer, line, generator)
    return Exchanges(relaxation, generator)
