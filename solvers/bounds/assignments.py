"""The most that any room can earn: the Gilmore-Lawler bound, and Hadley, Rendl and Wolkowicz's by eigenvalues."""

import math
from collections.abc import Iterator

import numpy as np

from seatwise.solvers.bounds.form import Floats, Form, Ints, Layer
from seatwise.solvers.bounds.rounding import whole
from seatwise.solvers.runtime.clock import current_clock

PATIENCE = 8  # steps without a gain, after which the stride is halved
LEAST_STRIDE = 0.004
MOST_STEPS = 600
GRAINS = 2**32  # the flow solver takes whole numbers


def assignment_bounds(form: Form, attained: int) -> Iterator[int]:
    """At any seat, a guest earns at most their best pairs at its closest seats. So assign the seats by that.

    A pair's points may be split between its two guests in any way. Subgradient steps shift them away from the
    guest who counts on the pair more.
    """
    heads, seats = form.at.shape
    closest = [np.sort(_off_diagonal(layer.related)) for layer in form.layers]
    kinds: dict[bytes, list[int]] = {}
    for seat, traits in enumerate(np.hstack([*closest, form.at.T])):
        kinds.setdefault(traits.tobytes(), []).append(seat)
    examples, supply = [alike[0] for alike in kinds.values()], np.array([len(alike) for alike in kinds.values()])
    closest = [rows[examples] for rows in closest]
    shares = [np.pad(layer.points / 2, ((0, 0), (0, seats - heads))) for layer in form.layers]
    others = np.arange(seats - 1) + (np.arange(seats - 1) >= np.arange(heads)[:, None])
    least, stride, fruitless = math.inf, 1.0, 0
    for _ in range(MOST_STEPS):
        ranks = [np.take_along_axis(others, np.take_along_axis(s, others, 1).argsort(1), 1) for s in shares]
        optimistic, magnitude = form.at[:, examples].copy(), abs(form.constant) + abs(form.at).max(1).sum()
        for share, rank, close in zip(shares, ranks, closest, strict=True):
            optimistic += np.take_along_axis(share, rank, 1) @ close.T
            magnitude += abs(share).sum() * abs(close).max()
        bound, kind_of = _best_assignment(optimistic, supply)
        bound += form.constant
        yield whole(bound, float(magnitude))
        least, fruitless = min(least, bound), 0 if bound < least else fruitless + 1
        if fruitless == PATIENCE:
            stride, fruitless = stride / 2, 0
        slopes = []
        for rank, close in zip(ranks, closest, strict=True):
            counted = np.zeros((heads, seats))
            np.put_along_axis(counted, rank, close[kind_of], 1)
            slopes.append(counted[:, :heads] - counted[:, :heads].T)
        norm = sum(float(np.square(slope).sum()) for slope in slopes) / 2
        if not norm or stride < LEAST_STRIDE or bound < attained + 0.5:
            return
        for share, slope in zip(shares, slopes, strict=True):
            share[:, :heads] -= stride * (bound - attained) / norm * slope


def eigenvalue_bound(form: Form) -> int:
    """It lets the guests be turned by any rotation that keeps the sums, of which a seating is one."""
    seats = form.at.shape[1]
    basis = np.linalg.qr(np.ones((seats, 1)), "complete")[0][:, 1:]

    def of(layer: Layer) -> float:
        matrices = layer.padded(seats), layer.related
        spectra = [np.linalg.eigvalsh(basis.T @ matrix @ basis) for matrix in matrices]
        ours, theirs = (np.sort(matrix.sum(1)) for matrix in matrices)
        return float(spectra[0] @ spectra[1] + 2 * ours @ theirs / seats - ours.sum() * theirs.sum() / seats**2) / 2

    sizes = (seats * np.linalg.norm(layer.points) * np.linalg.norm(layer.related) for layer in form.layers)
    magnitude = abs(form.constant) + abs(form.at).max(1).sum() + sum(sizes)
    return whole(form.constant + form.at.max(1).sum() + sum(map(of, form.layers)), float(magnitude))


def _off_diagonal(matrix: Floats) -> Floats:
    return np.asarray(matrix[~np.eye(len(matrix), dtype=bool)].reshape(len(matrix), -1))


def _best_assignment(worth: Floats, supply: Ints) -> tuple[float, Ints]:
    """At least the worth of the best way to give each row a column, and that way. A column serves `supply` rows."""
    rows, columns = worth.shape
    favourites = worth.argmax(1)
    if (np.bincount(favourites, minlength=columns) <= supply).all():
        return float(worth.max(1).sum()), favourites
    with current_clock().paused():
        from ortools.graph.python.min_cost_flow import SimpleMinCostFlow

    grain = 2.0 ** math.frexp(abs(worth).max() / GRAINS)[1]
    costs = -np.ceil(worth / grain).astype(np.int64).ravel()
    flow, (tails, heads) = SimpleMinCostFlow(), np.indices(worth.shape).reshape(2, -1)
    arcs = flow.add_arcs_with_capacity_and_unit_cost(tails, rows + heads, np.ones_like(costs), costs)
    flow.set_nodes_supplies(np.arange(rows + columns), np.concatenate([np.ones(rows, np.int64), -supply]))
    if flow.solve_max_flow_with_min_cost() != flow.OPTIMAL:
        return float(worth.max(1).sum()), favourites
    return -flow.optimal_cost() * grain, flow.flows(arcs).reshape(worth.shape).argmax(1)
