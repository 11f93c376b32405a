"""Whether a start can be completed, and how to go on."""

import random
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from seatwise.models.checker import check
from seatwise.models.common.errors import listing
from seatwise.models.common.fields import FrozenDict
from seatwise.models.problem.base import Problem
from seatwise.models.problem.verdict import Verdict
from seatwise.models.queens import Queens
from seatwise.models.seating.rounds import round_title, split_round
from seatwise.solvers.advice.results import Hint
from seatwise.solvers.advice.starts import Completion, SeatingStart, Start, entries, read_start
from seatwise.solvers.advice.subsolver import BACK_OFF, FIRST_TRY, Conflict, Subsolver
from seatwise.solvers.advice.variants import without_wishes
from seatwise.solvers.backends import Solver
from seatwise.solvers.prechecks import simple_reason
from seatwise.solvers.runtime.answers import BackendError
from seatwise.solvers.runtime.interrupts import interruptible
from seatwise.solvers.runtime.run import OutOfTime, Run
from seatwise.solvers.solve.helpers import checking_within

CANDIDATE_SECONDS = 30.0  # when no time limit is given
REASON_SECONDS = 2.0  # for each attempt at saying why a start is stuck
HOPELESS = 4  # times the time allowed; if all the candidates would take longer still, no more are looked for
TOO_SHORT = "time ran out before a completion was found or ruled out; allow more"
SHOWN = 4  # violations in one reason


def hint(
    problem: Problem,
    seated: Any = None,
    *,
    backend: str | Solver = "auto",
    time_limit: float | None = None,
    workers: int | None = None,
    seed: int | None = None,
) -> Hint:
    """Whether those seated so far can stay; if so a safe next move, and who may take each empty seat.

    Only the hard rules count. Queens are given as a list with None for an empty row, or as a dict by row.
    """
    return hint_with(Subsolver(Run(time_limit, workers, seed), backend), problem, {} if seated is None else seated)


def hint_with(subsolver: Subsolver, problem: Problem, seated: Any) -> Hint:
    subsolver.require_proofs("hint")
    with suppress(OutOfTime), checking_within(subsolver.run):
        return _hint(problem, seated, subsolver)
    return Hint(
        problem=problem, seated=seated, status="unknown", exact=False, reason=TOO_SHORT, stats=subsolver.stats()
    )


def _hint(problem: Problem, seated: Any, subsolver: Subsolver) -> Hint:
    verdict = read_start(problem, seated)
    hard = without_wishes(problem)
    with interruptible(subsolver.run):
        start = Start.of(hard, entries(verdict.solution))
        nobody = FrozenDict(start.candidates([0] * len(start.options)))
        stuck = Hint(
            problem=problem, seated=verdict.solution, status="impossible", candidates=nobody, stats=subsolver.stats()
        )
        if faults := _faults(verdict):
            return replace(stuck, reason=_in_a_line(faults))
        variant, read = start.variant({})
        first = subsolver.solve(variant)
    if first.status == "impossible":
        reason = "this cannot be completed"
        with subsolver.interruptible():
            reason = _why_stuck(hard, start, subsolver)
        return replace(stuck, reason=reason, stats=subsolver.stats())
    if first.status == "unknown":
        return replace(stuck, status="unknown", exact=False, reason=TOO_SHORT, stats=subsolver.stats())

    completion = read(first.solution)
    completed = check(problem, start.placed | completion)
    if not completed.ok:
        raise BackendError(f"{subsolver.name} gave an invalid completion: {completed.violations[0]}")
    sorting = _Candidates(start, completion)
    with subsolver.interruptible():
        run = subsolver.run.part(None if subsolver.run.limited else CANDIDATE_SECONDS)
        fewest_searches = max(map(int.bit_count, sorting.open), default=0)
        if fewest_searches * first.stats.seconds <= HOPELESS * run.remaining:
            sorting.finish(subsolver, 0.05 + 4 * first.stats.seconds, run)
    candidates, exact = start.candidates(sorting.possible), not any(sorting.open)
    missing = [] if exact else ["some candidates may be missing; a longer time limit will find more"]
    if start.unlisted:
        exact, missing = False, [*missing, f"the values of {listing(start.unlisted)} are too many to try each"]
    return Hint(
        problem=problem,
        seated=verdict.solution,
        status="solved",
        move=min(completion.items(), key=lambda move: len(candidates[move[0]]), default=None),
        candidates=FrozenDict(candidates),
        exact=exact,
        solution=completed.solution,
        reason=_in_a_line(missing + _freed(verdict)) or None,
        stats=subsolver.stats(),
    )


class _Candidates:
    """Sorts every option into possible and impossible. One completion vouches for a choice by everybody."""

    def __init__(self, start: Start, completion: Completion) -> None:
        self.start = start
        self.possible = [0] * len(start.options)
        self.open = list(start.options)
        self._note(completion)

    def _note(self, completion: Completion) -> None:
        for chooser, option in self.start.choices(completion):
            self.possible[chooser] |= 1 << option
            self.open[chooser] &= ~(1 << option)

    def finish(self, subsolver: Subsolver, seconds: float, run: Run) -> None:
        """Ask as many choosers at once for something new as seems to work. Only one alone can be refuted."""
        rng, batch, soft_limit = random.Random(0), len(self.open), FIRST_TRY
        while run.remaining and (unsettled := [i for i, options in enumerate(self.open) if options]):
            asked = rng.sample(unsettled, min(batch, len(unsettled)))
            variant, read = self.start.variant({chooser: self.open[chooser] for chooser in asked})
            result = subsolver.solve(variant, min(run.remaining, seconds if len(asked) > 1 else soft_limit))
            if result.solution is not None:
                self._note(read(result.solution))
                batch += 1 + batch // 4
            elif len(asked) > 1:
                batch = len(asked) // 2
            elif result.status == "impossible":
                self.open[asked[0]] = 0
            elif result.stats.seconds < soft_limit / 2:
                return  # the backend gave up by itself, so more time would not help
            else:
                soft_limit *= BACK_OFF


def _faults(verdict: Verdict) -> list[str]:
    """The violations that placing more cannot mend."""
    return [v.message for v in verdict.violations if v.rule != "absent" and (verdict.complete or not v.shortfall)]


def _freed(verdict: Verdict) -> list[str]:
    return [f"{v.seats[0]} is free, as {v.guests[0]} is absent" for v in verdict.violations if v.rule == "absent"]


def _in_a_line(messages: list[str]) -> str:
    more = [f"and {len(messages) - SHOWN} more"] if len(messages) > SHOWN else []
    return "; ".join(messages[:SHOWN] + more)


def _why_stuck(problem: Problem, start: Start, subsolver: Subsolver) -> str:
    if reason := simple_reason(problem):
        return f"there is no solution from any start: {reason}"
    if isinstance(start, SeatingStart) and (
        reason := next(_dead_ends(start, subsolver.run.part(REASON_SECONDS)), None)
    ):
        return reason

    def keeping(keys: list[Any]) -> Problem:
        return Start.of(problem, {key: start.placed[key] for key in keys}).variant({})[0]

    culprits = Conflict(list(start.placed), keeping)
    culprits.trim(subsolver.run.part(REASON_SECONDS))
    culprits.shrink(subsolver, FIRST_TRY, subsolver.run.part(REASON_SECONDS))
    if not culprits.items:
        return "there is no solution from any start; `explain` says why"
    reason = simple_reason(keeping(culprits.items)) if isinstance(problem, Queens) else None
    return f"with {listing(map(start.describe, culprits.items), 12)}, {reason or 'there is no solution'}"


def _dead_ends(start: SeatingStart, run: Run) -> Iterator[str]:
    """A guest who can take no empty seat, or a seat that must be filled and that nobody can take."""
    problem = start.problem
    by_name, by_seat = defaultdict(list), defaultdict(list)
    for seat, name in start.tries():
        of_round, _ = split_round(problem.rounds, seat) or ("", seat)
        by_name[of_round, name].append((seat, name))
        by_seat[seat].append((seat, name))

    def obstacles(tries: list[tuple[str, str]]) -> list[str]:
        """What is in the way of each try; nothing if one of them is legal."""
        found = []
        for seat, name in tries:
            faults = run.remaining and _faults(check(problem, start.placed | {seat: name}, partial=True))
            if not faults:
                return []
            found += faults if len(tries) == 1 else faults[:1]
        return found

    for (of_round, name), tries in by_name.items():
        if found := obstacles(tries):
            anywhere = f"any empty seat in {round_title(of_round)}" if of_round else "any empty seat"
            where = f"the last seat, {tries[0][0]}" if len(start.spots) == 1 else anywhere
            yield f"{name} cannot take {where}: {_in_a_line(found)}"
    for seat, tries in by_seat.items() if problem.unrolled.roster.headcount == len(problem.unrolled.room.seats) else ():
        if found := obstacles(tries):
            yield f"nobody who is left can take {seat}: {_in_a_line(found)}"
