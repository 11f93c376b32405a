"""Word operations against Python's own integers."""

import numba
import numpy as np

from seatwise.solvers.jit.bitops import random_below


def test_a_comparison_with_a_draw_sees_the_number_that_was_drawn():
    """If the generator may not overflow, LLVM decides `drawn < 32` from the sign of the previous state."""

    @numba.njit
    def low_draw(state):
        drawn = random_below(state, 64)
        return drawn if drawn < 32 else -1

    state, expected = np.array([1]), 1
    for _ in range(100):
        expected = (expected * 6364136223846793005 + 1442695040888963407) % 2**64
        assert low_draw(state) == (expected >> 58 if expected < 2**63 else -1)
