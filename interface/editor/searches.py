"""The editor's searches. Each runs on a thread of its own, so that the page can follow it and stop it."""

from collections.abc import Callable
from concurrent.futures import wait
from typing import NamedTuple

from seatwise.editor.draft import Draft, Refusal
from seatwise.models.common.errors import counted, listing
from seatwise.pictures.contents import sheet_of
from seatwise.pictures.sheet import Sheet
from seatwise.solvers.advice.explain import explain_with
from seatwise.solvers.advice.hint import hint_with
from seatwise.solvers.advice.results import Explanation
from seatwise.solvers.advice.starts import Start, entries
from seatwise.solvers.advice.subsolver import Subsolver
from seatwise.solvers.repair.api import repair_with
from seatwise.solvers.runtime.run import Run, in_background
from seatwise.solvers.solve.api import solve_within
from seatwise.solvers.solve.incumbent import Observer
from seatwise.solvers.solve.results import Result

_NO_SOLUTION = "No plan can meet every rule."


class Outcome(NamedTuple):
    message: str
    draft: Draft | None = None
    advice: Sheet | None = None
    explanation: Explanation | None = None  # if the problem itself has no solution


class Search:
    def __init__(self, time_limit: float | None, work: Callable[["Search"], Outcome], workers: int | None = None):
        self.run = Run(time_limit, workers)
        self.is_stopped = False
        self._best: Result | None = None
        self._future = in_background(lambda: work(self))

    @property
    def progress(self) -> str:
        if self._best is None or self._best.score is None:
            return "Searching…"
        bound = "" if self._best.bound is None else f", and none is above {self._best.bound:,}"
        return f"Searching… The best score so far is {self._best.score:,}{bound}."

    def stop(self) -> None:
        self.is_stopped = True
        self.run.stop()

    def has_ended(self, patience: float = 0) -> bool:
        return bool(wait([self._future], patience).done)

    def outcome(self) -> Outcome:
        return self._future.result()

    def complete(self, kept: Draft) -> Outcome:
        remainder, read = Start.of(kept.problem, entries(kept.verdict.solution)).variant({})
        result = solve_within(self.run, remainder, observer=Observer(self._hear))
        if result.status == "impossible":
            return self._unless_impossible(kept, Outcome("This cannot be completed. Hint says why."))
        if result.solution is None:
            return self._nothing_found()
        words = (
            "Completed, with the best score that can still be had."
            if result.status == "optimal"
            else "Completed; a better score may exist."
        )
        return Outcome(words if kept.problem.scored else "Completed.", kept.completed(read(result.solution)))

    def hint(self, draft: Draft) -> Outcome:
        found = hint_with(Subsolver(self.run, "auto"), draft.problem, draft.verdict.solution)
        advice = sheet_of(found)
        outcome = Outcome(advice.note or f"{advice.title}.", advice=advice)
        return self._unless_impossible(draft, outcome) if found.status == "impossible" else outcome

    def mend(self, draft: Draft, after: str | None) -> Outcome:
        found = repair_with(Subsolver(self.run, "auto"), draft.problem, draft.solution, None, after)
        if found.status == "impossible":
            held = "what is pinned" if after is None else "what is pinned, and the rounds that have passed"
            return self._unless_impossible(draft, Outcome(f"No valid plan keeps {held}."))
        if found.solution is None:
            return self._nothing_found()
        moves = listing((f"{move.who} to {move.new}" for move in found.moves), 8)
        words = f"Mended with {counted(len(found.moves), 'move')}"
        words += f", the fewest: {moves}." if found.status == "optimal" else f", though fewer may do: {moves}."
        seated = f" Seated {listing(found.arrived, 5)}." if found.arrived else ""
        return Outcome((words if found.moves else "Nobody had to move.") + seated, draft.replaced(found.solution))

    def explain(self, draft: Draft) -> Outcome:
        return self._unless_impossible(draft, Outcome(""))

    def _unless_impossible(self, draft: Draft, outcome: Outcome) -> Outcome:
        """No move helps if the problem itself is at fault."""
        found = explain_with(Subsolver(self.run, "auto"), draft.problem)
        return Outcome(_NO_SOLUTION, explanation=found) if found.status == "impossible" else outcome

    def _nothing_found(self) -> Outcome:
        if self.is_stopped:
            return Outcome("Stopped before a plan was found.")
        return Outcome(
            "Nothing was found in the time allowed, though there may be a plan. A longer time limit may find it."
        )

    def _hear(self, result: Result) -> bool:
        self._best = result
        return False


def require_sound(kept: Draft) -> Draft:
    """A search that keeps what is placed cannot undo a violation."""
    if kept.verdict.status == "broken":
        fault = next((it for it in kept.verdict.violations if not it.shortfall), kept.verdict.violations[0])
        raise Refusal(f"Mend this first: {fault}.")
    return kept
