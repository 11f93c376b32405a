"""Answers a FlatZinc file in the standard form: solutions, then a verdict, then statistics."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

from seatwise.models.common.errors import InputError, listing
from seatwise.models.readers.flatzinc import Instance, read_instance
from seatwise.models.readers.flatzinc.program import Output
from seatwise.solvers.backends import Solver
from seatwise.solvers.runtime.interrupts import interruptible
from seatwise.solvers.runtime.run import OutOfTime, Run, Stats
from seatwise.solvers.solve.api import solutions, solve
from seatwise.solvers.solve.results import Result

# How far a variable with no bounds may go, in one search after another. The last sees whether beating the best
# solution bounds them all, which is the only way to a proof.
REACHES = (10**5, 10**9, 10**9)


class Flags(NamedTuple):
    file: str
    all: bool = False
    limit: int | None = None
    intermediate: bool = False
    free: bool = False
    workers: int = 1
    seed: int | None = None
    statistics: bool = False
    milliseconds: int | None = None
    backend: str | Solver = "auto"


def answer(flags: Flags, write: Callable[[str], None]) -> None:
    search, is_complete = _Answering(flags, write), False
    with suppress(OutOfTime, KeyboardInterrupt):
        is_complete = search.run_to_end()
    write(search.unprinted)
    if is_complete:
        write("==========\n" if search.found else "=====UNSATISFIABLE=====\n")
    elif not search.found:
        write("=====UNKNOWN=====\n")
    if flags.statistics:
        write("".join(f"%%%mzn-stat: {name}={value}\n" for name, value in search.statistics().items()))
        write("%%%mzn-stat-end\n")


class _Answering:
    def __init__(self, flags: Flags, write: Callable[[str], None]) -> None:
        self.flags, self.write = flags, write
        seed = None if flags.seed is None else flags.seed % 2**63
        self.run = Run(flags.milliseconds / 1000 if flags.milliseconds else None, flags.workers, seed)
        self.found, self.unprinted = 0, ""
        self.score: int | None = None
        self.stats: Stats | None = None
        self.reading = 0.0  # seconds

    def run_to_end(self) -> bool:
        """Whether it is proved that there is no other solution, or no better one."""
        for turn, reach in enumerate(REACHES):
            try:
                instance = self._read(reach)
            except InputError:
                if not turn:
                    raise
                break  # so far out, a sum would overflow
            wants_many = not instance.model.scored and (self.flags.all or (self.flags.limit or 0) > 1)
            if not (self._list(instance) if wants_many else self._solve(instance)):
                return False
            if not instance.assumed:
                return True
            if self.found and not instance.model.scored:
                break
        self.write(f"% nothing is proved, as no bounds are known for {listing(instance.assumed)}\n")
        return False

    def statistics(self) -> dict[str, object]:
        found: dict[str, object] = {
            "initTime": f"{self.reading:.6f}",
            "solveTime": f"{self.run.elapsed - self.reading:.6f}",
        }
        found |= {"nSolutions": self.found, "objective": self.score}
        if stats := self.stats:
            found |= {"nodes": stats.nodes, "failures": stats.failures, "backend": f'"{stats.backend}"'}
        return {name: value for name, value in found.items() if value is not None}

    def _read(self, reach: int) -> Instance:
        began = self.run.elapsed
        with interruptible(self.run):
            instance = read_instance(self.flags.file, reach, self.score)
        self.reading += self.run.elapsed - began
        return instance

    def _list(self, instance: Instance) -> bool:
        flags, run = self.flags, self.run
        for solution in solutions(instance.model, backend=flags.backend, time_limit=run.remaining, seed=run.seed):
            self.found += 1
            self.write(_printed(instance.outputs, solution))
            if self.found == flags.limit:
                return False
        return True

    def _solve(self, instance: Instance) -> bool:
        flags, run = self.flags, self.run

        def keep(result: Result) -> bool:
            self.found, self.score = self.found + 1, result.score
            self.unprinted = _printed(instance.outputs, result.solution)
            if prints_each:
                self.write(self.unprinted)
                self.unprinted = ""
            return self.found == flags.limit

        prints_each = flags.all or flags.intermediate or bool(flags.limit)
        result = solve(
            instance.model,
            backend=flags.backend,
            time_limit=run.remaining,
            workers=run.workers,
            seed=run.seed,
            on_solution=keep if prints_each else None,
        )
        if result.solution is not None and not prints_each:
            keep(result)
        self.stats = result.stats
        return result.status in ("optimal", "impossible")


def _printed(outputs: list[Output], solution: Mapping[str, int]) -> str:
    lines = []
    for output in outputs:
        values = [str(bool(solution[x])).lower() if output.is_boolean else str(solution[x]) for x in output.names]
        axes = "".join(f"{axis.start}..{axis.stop - 1}, " for axis in output.axes)
        value = f"array{len(output.axes)}d({axes}[{', '.join(values)}])" if output.axes else values[0]
        lines.append(f"{output.name} = {value};\n")
    return "".join(lines) + "----------\n"
