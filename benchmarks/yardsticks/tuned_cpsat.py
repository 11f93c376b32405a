"""The ferry written by hand for CP-SAT, with the encoding and parameters that suit it best."""

from ortools.sat.python import cp_model

import seatwise as sw


def solve(problem: sw.Seating, time_limit: float | None = None) -> str:
    """Seat a full ferry on one worker: `solved`, `impossible` or `unknown`."""
    roster = problem.roster
    traits, guests = roster.traits(None), range(len(roster.names))
    compatible = [[b for b in guests if b != a and roster.common(a, b, traits)] for a in guests]

    model = cp_model.CpModel()
    sits = [[model.new_bool_var("") for _ in guests] for _ in problem.room.seats]
    for line in (*sits, *zip(*sits, strict=True)):
        model.add_exactly_one(line)
    for a, b in problem.room.pairs():
        for here, there in ((sits[a], sits[b]), (sits[b], sits[a])):
            for guest in guests:
                model.add_bool_or([~here[guest], *(there[other] for other in compatible[guest])])
    return status(model, lean_solver(time_limit))


def lean_solver(time_limit: float | None = None, workers: int = 1) -> cp_model.CpSolver:
    """CP-SAT with presolve, probing, symmetry and linearization off."""
    solver = plain_solver(time_limit, workers)
    solver.parameters.cp_model_presolve = False
    solver.parameters.cp_model_probing_level = 0
    solver.parameters.symmetry_level = 0
    solver.parameters.linearization_level = 0
    return solver


def plain_solver(time_limit: float | None = None, workers: int = 1) -> cp_model.CpSolver:
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = workers
    solver.parameters.catch_sigint_signal = False
    if time_limit is not None:
        solver.parameters.max_time_in_seconds = time_limit
    return solver


def status(model: cp_model.CpModel, solver: cp_model.CpSolver) -> str:
    """Solve a model that has no objective."""
    names = {cp_model.OPTIMAL: "solved", cp_model.INFEASIBLE: "impossible", cp_model.UNKNOWN: "unknown"}
    return names[solver.solve(model)]
