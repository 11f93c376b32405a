"""The ferry puzzle: 16 guests, and neighbours must share a trait."""

import random
from pathlib import Path

from seatwise.models.common.errors import InputError, within
from seatwise.models.common.fields import as_integer
from seatwise.models.seating import Seating
from seatwise.models.seating.guests import Guest
from seatwise.models.storage.problems import load

BUILTIN = Path(__file__).with_name("builtin")
TRAITS = {
    "hair": ("spiky", "ponytail", "green hat", "bowl cut", "bald tuft"),
    "eyes": ("normal", "cyclops", "sleepy", "glasses", "sunglasses"),
    "nose": ("red", "orange", "green", "blue", "purple"),
    "feet": ("pink shoes", "roller skates", "spring", "bicycle", "propeller"),
}


def ferry(level: int = 3, crew: int | None = None) -> Seating:
    """The ferry at a level from 1 to 4, with the standard crew or the random crew of that number."""
    with within("level"):
        if (level := as_integer(level)) not in range(1, 5):
            raise InputError(f"the levels are 1, 2, 3 and 4, not {level}")
    problem = load(BUILTIN / f"ferry-{level}.yaml")
    assert isinstance(problem, Seating)
    return problem if crew is None else problem.replace(guests=_random_crew(crew))


def _random_crew(number: int) -> list[Guest]:
    with within("crew"):
        if (number := as_integer(number)) < 0:
            raise InputError(f"crews are numbered from 0, not {number}")
    draw = random.Random(number).random  # the one method whose stream Python keeps across versions
    looks = ({trait: values[int(draw() * len(values))] for trait, values in TRAITS.items()} for _ in range(16))
    return [Guest._parse({"name": f"Z{i}", **traits}) for i, traits in enumerate(looks, 1)]
