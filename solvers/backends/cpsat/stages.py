"""CP-SAT's parameters, as stages that are tried in turn until one finishes.

Most placement problems fall at once to plain clause learning, which presolve would only delay. Those that
are impossible by counting never do, and fall at once to the linear relaxation. So each gets a short turn
before the long search. Turns are measured in work and not in seconds, so that a seed repeats its answer.
"""

from collections.abc import Iterator
from itertools import count

from ortools.sat.python import cp_model

from seatwise.solvers.backends.cpsat.formula import Formula
from seatwise.solvers.backends.cpsat.parameters import Parameters

_QUICK_START: Parameters = {
    "num_workers": 1,
    "cp_model_probing_level": 0,
    "use_sat_inprocessing": False,
    "absolute_gap_limit": 0,  # the gap is a float, in which two large scores can look equal
}
_CLAUSES = _QUICK_START | {
    "cp_model_presolve": False,
    "symmetry_level": 0,
    "linearization_level": 0,
    "initial_polarity": cp_model.SatParameters.POLARITY_TRUE,  # placing a guest decides more than barring one
}
# Slower to stumble on an easy solution, but about twice as fast over a long proof.
_PROOF = _CLAUSES | {"also_bump_variables_in_conflict_reasons": True, "clause_cleanup_period": 3_000}
_PRESOLVED = _QUICK_START | {"max_presolve_iterations": 1}
_RELAXATION = _PRESOLVED | {"symmetry_level": 0, "linearization_level": 2, "add_lp_constraints_lazily": False}
_UNPRESOLVED = _CLAUSES | {"linearization_level": 1}
LARGE_ASSIGNMENT = 5_000  # variables
LARGEST_RELAXATION = 20_000  # variables; a short turn would not even solve a larger one


def listing(options: Parameters) -> Parameters:
    """On several workers, enumeration loses and repeats solutions, and still claims to be complete."""
    return _CLAUSES | options | {"num_workers": 1, "enumerate_all_solutions": True}


def _as_asked(formula: Formula, workers: int, options: Parameters) -> Parameters:
    presolve = {"cp_model_presolve": False} if formula.has_large_sums else {}
    return {"num_workers": workers, "absolute_gap_limit": 0} | options | presolve


def deciding(formula: Formula, workers: int, options: Parameters) -> Iterator[Parameters]:
    if options:
        yield _as_asked(formula, workers, options)
        return
    if formula.has_large_sums:
        yield _UNPRESOLVED
    if formula.conditional_sums and formula.variables <= LARGEST_RELAXATION:  # probing sees through their conditions
        yield _CLAUSES | {"max_number_of_conflicts": 500}
        yield {"num_workers": 1, "max_deterministic_time": 0.5}
    yield _CLAUSES | {"max_number_of_conflicts": 5_000}
    if formula.variables <= LARGEST_RELAXATION:
        yield _RELAXATION | {"max_deterministic_time": 0.15}
    if not formula.has_sums:
        yield _PROOF | _sharing_clauses(workers)
    elif workers > 2:
        yield _PRESOLVED | {"num_workers": workers, "extra_subsolvers": ["max_lp", "no_lp"]}
    else:
        for work in (4.0**turn for turn in count()):
            yield _PROOF | _sharing_clauses(workers) | {"max_deterministic_time": 2 * work}
            yield _RELAXATION | {"num_workers": workers, "max_deterministic_time": work}


def optimising(formula: Formula, workers: int, options: Parameters, is_assignment: bool) -> Iterator[Parameters]:
    """CP-SAT's own settings suit a large assignment, in which each variable earns by its value alone."""
    if options or (is_assignment and formula.variables > LARGE_ASSIGNMENT and not formula.gain_is_a_count):
        yield _as_asked(formula, workers, options)
        return
    if formula.has_large_sums:
        yield _UNPRESOLVED
    yield _CLAUSES | {"max_number_of_conflicts": 500, "max_deterministic_time": 0.2}
    may_relax = formula.variables <= LARGEST_RELAXATION
    if formula.has_circuit:
        if workers <= 2:  # only the full relaxation cuts off subtours, and with so few workers none would have it
            yield _PRESOLVED | {"linearization_level": 2}
    elif may_relax and formula.gain_is_a_count and workers <= 2:  # packing or covering, where its bound is often exact
        first = min(max(0.4, formula.variables / 2_000), 2.0)  # a turn too short to solve it is lost
        for work in (first * 4.0**turn for turn in count()):
            yield _RELAXATION | {"max_deterministic_time": work}
            yield _PRESOLVED | {"num_workers": workers, "max_deterministic_time": 2 * work}
    elif may_relax:
        yield _PRESOLVED | {"max_deterministic_time": 0.1}
        yield _RELAXATION | {"max_deterministic_time": 0.1}
    yield _PRESOLVED | {"num_workers": workers}


def _sharing_clauses(workers: int) -> Parameters:
    """Every worker on the same kind of search; CP-SAT would give half of two to local search."""
    if workers == 1:
        return {}
    return {"num_workers": workers, "num_full_subsolvers": workers, "subsolvers": ["no_lp"] * workers}
