"""Counting four classic problems with CP-SAT and with Choco, each written in the library's own global constraints.

Each imports its library itself, so that it can have a process of its own.
"""

from collections.abc import Sequence
from contextlib import redirect_stdout
from itertools import pairwise
from typing import Any


def _lines(cells: Sequence[Any], n: int) -> list[Sequence[Any]]:
    rows, columns = [cells[n * i : n * i + n] for i in range(n)], [cells[i::n] for i in range(n)]
    return [*rows, *columns, cells[:: n + 1], cells[n - 1 : -1 : n - 1]]


class CpSat:
    def __init__(self) -> None:
        from ortools.sat.python import cp_model

        self.model = cp_model.CpModel()

    def different(self, number: int, low: int, high: int) -> list[Any]:
        variables = [self.model.new_int_var(low, high, "") for _ in range(number)]
        self.model.add_all_different(variables)
        return variables

    def magic_square(self, n: int) -> None:
        for line in _lines(self.different(n * n, 1, n * n), n):
            self.model.add(sum(line) == n * (n * n + 1) // 2)

    def all_interval(self, n: int) -> None:
        for (a, b), step in zip(pairwise(self.different(n, 0, n - 1)), self.different(n - 1, 1, n - 1), strict=True):
            self.model.add_abs_equality(step, b - a)

    def langford(self, n: int) -> None:
        place = self.different(2 * n, 0, 2 * n - 1)
        for k in range(n):
            self.model.add(place[n + k] == place[k] + k + 2)

    def involutions(self, n: int) -> None:
        image = self.different(n, 0, n - 1)
        self.model.add_inverse(image, image)

    def count(self) -> int:
        from ortools.sat.python import cp_model

        class Tally(cp_model.CpSolverSolutionCallback):
            found = 0

            def on_solution_callback(self) -> None:
                self.found += 1

        solver, tally = cp_model.CpSolver(), Tally()
        solver.parameters.enumerate_all_solutions = True
        solver.parameters.num_workers = 1
        solver.parameters.linearization_level = 0
        solver.solve(self.model, tally)
        return tally.found


class Choco:
    def __init__(self) -> None:
        import pychoco

        self.model = pychoco.Model()
        self.variables: list[Any] = []

    def different(self, number: int, low: int, high: int) -> list[Any]:
        variables: list[Any] = self.model.intvars(number, low, high)
        self.model.all_different(variables).post()
        self.variables += variables
        return variables

    def magic_square(self, n: int) -> None:
        for line in _lines(self.different(n * n, 1, n * n), n):
            self.model.sum(line, "=", n * (n * n + 1) // 2).post()

    def all_interval(self, n: int) -> None:
        for (a, b), step in zip(pairwise(self.different(n, 0, n - 1)), self.different(n - 1, 1, n - 1), strict=True):
            self.model.distance(a, b, "=", step).post()

    def langford(self, n: int) -> None:
        place = self.different(2 * n, 0, 2 * n - 1)
        for k in range(n):
            self.model.arithm(place[n + k], "-", place[k], "=", k + 2).post()

    def involutions(self, n: int) -> None:
        image = self.different(n, 0, n - 1)
        self.model.inverse_channeling(image, image).post()

    def count(self) -> int:
        solver = self.model.get_solver()
        with redirect_stdout(None):  # it prints the variables
            solver.set_dom_over_w_deg_search(*self.variables)
        return sum(1 for _ in iter(solver.solve, False))


def count(library: type[CpSat | Choco], problem: str, n: int) -> int:
    solver = library()
    getattr(solver, problem)(n)
    return solver.count()
