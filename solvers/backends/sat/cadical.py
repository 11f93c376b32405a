"""CaDiCaL, through python-sat, made to obey the clock and Ctrl-C."""

import os
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import IO

import pysolvers
from pysat.solvers import Cadical195

from seatwise.models.common import limits
from seatwise.solvers.runtime.answers import Unsupported
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.transform.clauses.cnf import Cnf, Literal
from seatwise.solvers.transform.clauses.integers import Assignment

SLICE = 0.2  # seconds; CaDiCaL holds the interpreter and cannot be interrupted, but it can stop at a count of conflicts
FIRST_CONFLICTS = 200
_STRIDE = 20_000  # clauses between looks at the clock


class Cadical:
    """Follows a formula as it grows. With a `proof` file, it writes there in DRAT each clause that it derives."""

    def __init__(self, cnf: Cnf, seed: int | None, proof: IO[bytes] | None = None) -> None:
        self._cnf, self._loaded, self._conflicts = cnf, 0, FIRST_CONFLICTS
        self._solver = Cadical195()
        self._solver.configure({"binary": 0, "seed": (seed or 0) % 2**30})
        # python-sat's own `with_proof` gives no way to get text, or to read the proof in pieces.
        self._proof = proof
        self._tracer = proof and pysolvers.cadical195_tracepr(self._solver.cadical, proof)
        # On the main thread python-sat takes over SIGINT, and leaves a broken solver if it comes.
        self._thread = ThreadPoolExecutor(1)

    @classmethod
    @contextmanager
    def following(cls, cnf: Cnf, seed: int | None, proof: IO[bytes] | None = None) -> Iterator["Cadical"]:
        solver = cls(cnf, seed, proof)
        try:
            yield solver
        finally:
            solver._close()

    def solve(self, run: Run, assumptions: Sequence[Literal] = ()) -> Assignment | None:
        """A solution, or None if there is none. After OutOfTime, another call goes on with the search."""
        self._load(run)
        while True:
            run.check()
            if self._proof and os.fstat(self._proof.fileno()).st_size > 0.9 * limits.PROOF_BYTES:
                raise Unsupported(f"the proof would pass the limit of {limits.PROOF_BYTES >> 20:,} MB")
            started = time.perf_counter()
            self._solver.conf_budget(self._conflicts)
            satisfiable = self._thread.submit(self._solver.solve_limited, assumptions).result()
            run.failures = self._solver.accum_stats()["conflicts"]
            run.nodes = self._solver.accum_stats()["decisions"]
            if satisfiable is not None:
                break
            self._conflicts = max(10, int(self._conflicts * min(4, SLICE / (time.perf_counter() - started))))
        if not satisfiable:
            return None
        found: list[Literal] = self._solver.get_model()
        return found + list(range(len(found) + 1, self._cnf.variables + 1))  # no clause names these

    def _load(self, run: Run) -> None:
        for number, clause in enumerate(self._cnf.clauses(self._loaded)):
            if not number % _STRIDE:
                run.check()
            self._solver.add_clause(clause)
            self._loaded += len(clause) + 1

    def _close(self) -> None:
        self._thread.shutdown()
        if self._tracer:
            pysolvers.flushpr(self._tracer)
        self._solver.delete()
