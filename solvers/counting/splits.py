"""Rebuilding a job from its stored split.

No cost estimate, ordering heuristic or trial search decides here what a piece is. Those may change from
one release to the next, and the pieces of an old checkpoint must not.
"""

from ast import literal_eval
from collections import Counter
from collections.abc import Collection
from typing import Any

from pydantic import TypeAdapter

from seatwise.models.core import Model
from seatwise.solvers.counting.bitboard.board import as_board
from seatwise.solvers.counting.bitboard.job import FinelySplitBoard, SplitBoard
from seatwise.solvers.counting.frontier.halves import MOST_VARIABLES, Halves
from seatwise.solvers.counting.frontier.network import Network, TooWide
from seatwise.solvers.counting.frontier.order import tightest_first
from seatwise.solvers.counting.frontier.sweep import Sweep, Sweeps, anchor_value
from seatwise.solvers.counting.job import Job, Split, UnknownSplit
from seatwise.solvers.counting.prefixes import SearchJob
from seatwise.solvers.runtime.run import Run


def rebuild(model: Model, split: Split, run: Run) -> Job:
    """The backtracker's job that a split describes. `whole` describes none: any job can count that."""
    match split.fingerprint.partition(":")[0]:
        case "prefixes":
            return SearchJob(model, stored_prefix(model, split))
        case "openings":
            return _openings(model, split)
        case "halves" | "sweeps":
            return _frontier(model, split, run)
        case _:
            raise UnknownSplit


def stored_prefix(model: Model, split: Split) -> list[int]:
    prefix: list[int] = _fields(split, list[int])
    _require(_distinct_among(prefix, range(len(model.variables))))
    return prefix


def _openings(model: Model, split: Split) -> Job:
    """Only a digest is stored, so each of the few ways to split a board is tried."""
    if board := as_board(model):
        for kind in SplitBoard, FinelySplitBoard:
            for symmetry in True, False:
                if (job := kind(board, symmetry)).split == split:
                    return job
    raise UnknownSplit


def _frontier(model: Model, split: Split, run: Run) -> Job:
    try:
        network = Network.of(model, run)
        _require(bool(network.cardinalities))
        return _halves(network, split) if split.fingerprint.startswith("halves") else _sweeps(network, split, run)
    except TooWide:
        raise UnknownSplit from None


def _halves(network: Network, split: Split) -> Job:
    near, choices, leaders = _fields(split, tuple[list[int], list[int], dict[int, int] | None])
    variables = range(len(network))
    _require(_distinct_among(near, variables) and 0 < len(near) == len(network) // 2 <= MOST_VARIABLES // 2)
    _require(Counter(choices) == Counter(dict(enumerate(network.cardinalities or ()))))
    far = tightest_first(network, (v for v in variables if v not in near))  # its order affects only the speed
    job = Halves(network, (near, far), list(dict.fromkeys(choices)))
    if leaders is not None:
        _require(choices[0] in network.singles and _distinct_among(leaders, variables))
        _require(sum(leaders.values()) == len(network))  # the orbits partition the variables
        job.confine_pivot(leaders)
    job.divide(split.pieces)
    return job


def _sweeps(network: Network, split: Split, run: Run) -> Job:
    order, values, weight = _fields(split, tuple[list[int], list[int], int])
    _require(sorted(order) == list(range(len(network))) and weight in (1, len(network)))
    _require(bool(values) and _distinct_among(values, network.singles))
    if weight > 1:
        network = network.narrowed(order[:1], 1 << anchor_value(network))
    return Sweeps(network, Sweep(network, order, run), values, weight)


def _fields(split: Split, shape: Any) -> Any:
    """The literals after the fingerprint's colon."""
    try:
        return TypeAdapter(shape).validate_python(literal_eval(split.fingerprint.partition(": ")[2]), strict=True)
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        raise UnknownSplit from None


def _distinct_among(some: Collection[int], among: Collection[int]) -> bool:
    return len(set(some).intersection(among)) == len(some)


def _require(fits: bool) -> None:
    if not fits:
        raise UnknownSplit
