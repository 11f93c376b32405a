"""CP-SAT models written by hand, each for one kind of problem. They owe nothing to our lowering."""

from collections import defaultdict
from itertools import permutations

from ortools.sat.python import cp_model

import seatwise as sw
from benchmarks.yardsticks.tuned_cpsat import lean_solver, plain_solver, status
from seatwise.models.common.bits import members


def tuned_solver(time_limit: float | None, workers: int) -> cp_model.CpSolver:
    """The best parameters that we have found for models that are all clauses."""
    solver = lean_solver(time_limit, workers)
    solver.parameters.use_sat_inprocessing = False
    solver.parameters.initial_polarity = cp_model.SatParameters.POLARITY_TRUE
    if workers > 1:
        solver.parameters.num_full_subsolvers = workers
        solver.parameters.subsolvers.extend(["no_lp"] * workers)
    return solver


def blocked_queens(problem: sw.Queens, time_limit: float | None, workers: int) -> str:
    """A Boolean per free square, exactly one in each row and column, at most one on each diagonal."""
    assert problem.board is not None
    model = cp_model.CpModel()
    free = [(r, c) for r, row in enumerate(problem.board) for c, square in enumerate(row) if square != "#"]
    queen = {square: model.new_bool_var("") for square in free}
    diagonals = defaultdict(list)
    for (r, c), literal in queen.items():
        diagonals["rising", r + c].append(literal)
        diagonals["falling", r - c].append(literal)
    for axis in (0, 1):
        for line in range(problem.n):
            model.add_exactly_one(literal for square, literal in queen.items() if square[axis] == line)
    for literals in diagonals.values():
        model.add_at_most_one(literals)
    solver = tuned_solver(time_limit, workers)
    solver.parameters.also_bump_variables_in_conflict_reasons = True
    solver.parameters.clause_cleanup_period = 3000
    return status(model, solver)


def dinner(problem: sw.Seating, time_limit: float | None) -> str:
    """A Boolean per seat and guest; neighbours differ in sex and share a hobby; quotas hold per table."""
    roster, room = problem.roster, problem.room
    guests = range(len(roster.names))
    compatible = [[b for b in guests if roster.common(a, b, ["sex", "hobbies"]) == ["hobbies"]] for a in guests]
    model = cp_model.CpModel()
    sits = [[model.new_bool_var("") for _ in guests] for _ in room.seats]
    for line in (*sits, *zip(*sits, strict=True)):
        model.add_exactly_one(line)
    for a, b in room.pairs():
        for here, there in ((sits[a], sits[b]), (sits[b], sits[a])):
            for guest in guests:
                model.add_bool_or([~here[guest], *(there[other] for other in compatible[guest])])
    for quota in (rule for rule in problem.rules if isinstance(rule, sw.Quota)):
        who = members(roster.select(quota.who))
        for table in room.groups("table").values():
            present = [sits[seat][guest] for seat in members(table) for guest in who]
            model.add_linear_constraint(cp_model.LinearExpr.sum(present), *quota.bounds)
    return status(model, tuned_solver(time_limit, 1))


def best_line(problem: sw.Seating, workers: int) -> int:
    """A full ring or bench as a circuit through the guests. A bench has one more stop, worth nothing."""
    points, constant = _points(problem)
    stops = len(problem.guests) + (problem.layout.ring is None)
    model = cp_model.CpModel()
    arcs = [(a, b, model.new_bool_var("")) for a, b in permutations(range(stops), 2)]
    model.add_circuit(arcs)
    model.maximize(constant + sum(points.get((min(a, b), max(a, b)), 0) * arc for a, b, arc in arcs))
    return _optimum(model, workers)


def best_tables(problem: sw.Seating, workers: int) -> int:
    """Equal open tables: a Boolean per guest and table and per pair that matters; tables open in order."""
    roster, tables = problem.roster, problem.room.open_tables
    points, _ = _points(problem)
    guests, size = range(len(roster.names)), len(tables[0])
    model = cp_model.CpModel()
    at = [[model.new_bool_var("") for _ in tables] for _ in guests]
    company = [
        ([(min(a, b), max(a, b)) for b in members(roster.select(near.others)) if b != a], near.bounds[0])
        for near in problem.rules
        if isinstance(near, sw.Near)
        for a in members(roster.select(near.who))
    ]
    pairs = sorted({*points, *(pair for friends, _ in company for pair in friends)})
    together = {pair: model.new_bool_var("") for pair in pairs}
    for (a, b), both in together.items():
        for one, other in zip(at[a], at[b], strict=True):
            model.add_bool_or([~both, ~one, other])
            model.add_bool_or([~both, one, ~other])
            model.add_bool_or([both, ~one, ~other])
    least = max((rule.bounds[0] for rule in problem.rules if isinstance(rule, sw.Quota)), default=0)
    for table in range(len(tables)):
        model.add_linear_constraint(sum(at[guest][table] for guest in guests), least, size)
    for guest in guests:
        model.add_exactly_one(at[guest])
        model.add(sum(both for pair, both in together.items() if guest in pair) <= size - 1)
        for table in range(1, len(tables)):
            model.add_bool_or([~at[guest][table], *(at[earlier][table - 1] for earlier in range(guest))])
    for friends, wanted in company:
        model.add(sum(together[pair] for pair in friends) >= wanted)
    model.maximize(sum(earned * together[pair] for pair, earned in points.items()))
    return _optimum(model, workers)


def _points(problem: sw.Seating) -> tuple[dict[tuple[int, int], int], int]:
    """What each pair of guests earns by sitting together, and the score if none does."""
    points: dict[tuple[int, int], int] = defaultdict(int)
    index, constant = problem.roster.index, 0
    for rule in problem.rules:
        if isinstance(rule, sw.Affinity):
            for a, b, earned in rule.pairs:
                points[min(index[a], index[b]), max(index[a], index[b])] += earned
        elif isinstance(rule, sw.Together) and rule.weight:
            one, other = members(problem.roster.select(rule.who))
            points[one, other] += rule.weight
            constant -= rule.weight
    return points, constant


def _optimum(model: cp_model.CpModel, workers: int) -> int:
    solver = plain_solver(None, workers)
    if solver.solve(model) != cp_model.OPTIMAL:
        raise AssertionError("the hand-written model proved no optimum")
    return round(solver.objective_value)
