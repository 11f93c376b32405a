"""Tests must meet the compiled backends, and leave no compiler running.

So a missing kernel is compiled where it is needed, under a lock that keeps any other worker from repeating that.
`test_first_answer.py` switches this off.
"""

import os

from seatwise.solvers.kernels.cold import IN_PROCESS

os.environ[IN_PROCESS] = "1"
