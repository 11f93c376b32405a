"""From a bound that was computed in floats to one that can be relied on."""

import math

ROUNDING = 1e-10  # far above the relative error of summing a few million floats, or of an eigenvalue


def whole(bound: float, magnitude: float) -> int:
    """The greatest whole number that the exact bound may reach. No partial sum of it was above `magnitude`."""
    return math.floor(bound + ROUNDING * magnitude)
