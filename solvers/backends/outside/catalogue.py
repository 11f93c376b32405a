"""What is known of the solvers that CPMpy drives. Any other gets the cautious defaults."""

from collections.abc import Mapping
from typing import Any, NamedTuple

PREFIX = "cpmpy:"
INT32 = 2**30  # half of the range, so that a difference fits too
FLOAT = 10**5  # times a linear solver's usual tolerance of 1e-6, this is still well short of a whole unit


class Solver(NamedTuple):
    package: str | None = None  # on PyPI
    extra: str | None = None  # of ours, that installs it
    largest: int = INT32  # number that it is exact with
    proves_optimum: bool = False  # with `parameters`; if not, it must also find that nothing is better
    parameters: Mapping[str, Any] = {}
    workers: str | None = None  # the parameter's name
    seed: str | None = None

    @property
    def requirement(self) -> str:
        """What to give pip."""
        return f'"seatwise[{self.extra}]"' if self.extra else f'"seatwise[cpmpy]" {self.package or ""}'.strip()


SOLVERS = {
    "pumpkin": Solver("pumpkin-solver", "pumpkin", proves_optimum=True),
    "choco": Solver("pychoco", "choco", proves_optimum=True),
    "z3": Solver("z3-solver", largest=2**63),
    "highs": Solver(
        "highspy",
        largest=FLOAT,
        proves_optimum=True,
        parameters={"mip_rel_gap": 0.0, "mip_abs_gap": 0.0},
        seed="random_seed",
    ),
    # CP-SAT reports its objective as a float.
    "ortools": Solver("ortools", largest=2**52, proves_optimum=True, workers="num_workers", seed="random_seed"),
    **dict.fromkeys(("cplex", "gurobi", "scip"), Solver(largest=FLOAT)),
}


def solver_named(name: str) -> Solver:
    """CPMpy may add a subsolver to the name, as in `pysat:cadical195`. MiniZinc's may work in floats."""
    base = name.partition(":")[0]
    return SOLVERS.get(base, Solver(largest=FLOAT) if base == "minizinc" else Solver())
