"""Counting queens with other constraint libraries.

Each imports its library itself, so that it can have a process of its own.
"""

from itertools import combinations
from typing import Any


def nucs(n: int) -> int:
    from nucs.examples.queens.queens_problem import QueensProblem
    from nucs.solvers.backtrack_solver import BacktrackSolver

    return sum(1 for _ in BacktrackSolver(QueensProblem(n), log_level="ERROR").solve())


def choco(n: int) -> int:
    import pychoco

    model = pychoco.Model()
    queens = model.intvars(n, 0, n - 1)
    for slope in 0, 1, -1:
        line = [model.int_offset_view(queen, slope * row) for row, queen in enumerate(queens)]
        for a, b in combinations(line, 2):  # quicker than its all-different at any strength
            model.arithm(a, "!=", b).post()
    solver = model.get_solver()
    solver.set_min_dom_lb_search(*queens)
    return sum(1 for _ in iter(solver.solve, False))


def cpsat(n: int) -> int:
    from ortools.sat.python import cp_model

    class Tally(cp_model.CpSolverSolutionCallback):
        found = 0

        def on_solution_callback(self) -> None:
            self.found += 1

    model = cp_model.CpModel()
    squares = {(r, c): model.new_bool_var("") for r in range(n) for c in range(n)}
    for i in range(n):
        model.add_exactly_one(squares[i, c] for c in range(n))
        model.add_exactly_one(squares[r, i] for r in range(n))
    for i in range(2 * n - 1):
        model.add_at_most_one(square for (r, c), square in squares.items() if r + c == i)
        model.add_at_most_one(square for (r, c), square in squares.items() if r - c == i - n + 1)
    solver, tally = cp_model.CpSolver(), Tally()
    solver.parameters.enumerate_all_solutions = True
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 0
    solver.solve(model, tally)
    return tally.found


def python_constraint(n: int) -> int:
    import constraint

    problem: Any = constraint.Problem()
    problem.addVariables(range(n), range(n))
    for r, s in combinations(range(n), 2):
        problem.addConstraint(lambda a, b, down=s - r: a != b and abs(a - b) != down, (r, s))
    return sum(1 for _ in problem.getSolutionIter())


def cpmpy(n: int) -> int:
    import cpmpy

    queens = cpmpy.intvar(0, n - 1, shape=n)
    lines = ([queen + slope * row for row, queen in enumerate(queens)] for slope in (0, 1, -1))
    model = cpmpy.Model([cpmpy.AllDifferent(line) for line in lines])
    return int(model.solveAll(solver="ortools", num_workers=1, linearization_level=0))
