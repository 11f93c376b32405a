"""Which backends `auto` tries next, on how many workers and for how long. It reads no clock and runs nothing.

The backtracker goes first, since it answers most problems before CP-SAT has built its model.
"""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

from seatwise.solvers.solve.policy import POLICY, Policy

BACKTRACKER, CPSAT, ANNEAL = "backtracker", "cpsat", "anneal"
SURVEY = "survey"  # a quick plan of a scored seating, and a bound

# A backend whose kernel is still compiling sits the stage out, joins it late, or has the clock stopped for it.
IfNotCompiled = Literal["skip", "join", "wait"]


class Facts(NamedTuple):
    """What is known before any search."""

    guests: int | None = None  # None unless it is a seating
    ranked: bool = False  # a first solution is not the end
    workers: int = 1
    limited: bool = False  # a time limit was given
    packing: bool = False  # all that is asked is to place as many as possible
    partial: bool = False


class Standing(NamedTuple):
    """How things stand between two stages, while the answer is not known and there is time left."""

    remaining: float = math.inf
    done: tuple[str, ...] = ()  # the stages so far
    has_solution: bool = False
    refused: frozenset[str] = frozenset()  # backends that cannot take the problem
    booleans: int = 0  # about how many CP-SAT would make; 0 until the problem is lowered


class Entry(NamedTuple):
    backend: str
    workers: int
    seconds: float = math.inf
    delay: float = 0.0  # seconds before it starts


class Stage(NamedTuple):
    """Backends that run side by side. If the first refuses the problem, the stage is planned again without it."""

    name: str
    entries: tuple[Entry, ...]
    patience: float = math.inf  # seconds after which any solution ends the stage
    is_brief: bool = False  # so it is worth neither a thread nor a precheck
    if_not_compiled: IfNotCompiled = "wait"


def opening(facts: Facts, remaining: float, policy: Policy = POLICY) -> Stage | None:
    """A short race to prove how many fit. It comes before the try at placing everyone, which is slow to fail."""
    if not _is_large_packing(facts, policy):
        return None
    seconds = min(policy.short_proof + policy.proof_per_guest * (facts.guests or 0), policy.short_share * remaining)
    prover = Entry(CPSAT, max(1, facts.workers - 1), seconds, delay=min(policy.first_try, seconds / 2))
    return Stage("short proof", (prover, Entry(ANNEAL, 1, seconds)), if_not_compiled="skip")


def _is_large_packing(facts: Facts, policy: Policy) -> bool:
    """Unlike a score, the number who fit is often just what CP-SAT's relaxation says, even in a large room."""
    return facts.packing and policy.provable < (facts.guests or 0) <= policy.packable


def next_stage(facts: Facts, standing: Standing, policy: Policy = POLICY) -> Stage | None:
    for stage in _stages(facts, standing, policy):
        if stage.name not in standing.done and stage.entries and stage.entries[0].backend not in standing.refused:
            return stage
    return None


def _stages(facts: Facts, standing: Standing, policy: Policy) -> Iterator[Stage]:
    """In order, each as it would be if it began now."""
    guests = facts.guests or 0
    is_provable = guests <= policy.provable
    patience = math.inf
    if facts.ranked and not facts.limited:
        patience = policy.patience if is_provable else policy.patience_past_provable
    surveys = _survey(facts, standing, policy, patience)
    if guests > policy.exhaustible:
        yield from surveys
    if is_provable or not facts.ranked or ANNEAL in standing.refused:
        seconds = policy.first_try + policy.search_per_guest * guests
        yield Stage("first try", (Entry(BACKTRACKER, facts.workers, seconds),), is_brief=True, if_not_compiled="skip")
    yield from surveys  # if it has not come first
    if facts.guests is None:
        yield _race(facts, standing, policy, BACKTRACKER, patience)
    elif not facts.ranked:
        seconds = min(policy.first_try + policy.anneal_per_guest * guests, policy.try_share * standing.remaining)
        yield Stage("short anneal", (Entry(ANNEAL, facts.workers, seconds),), if_not_compiled="skip")
        if guests > policy.searchable and not standing.refused & {ANNEAL, CPSAT}:
            yield _race(facts, standing, policy, ANNEAL, patience)._replace(name="long anneal")
        yield _race(facts, standing, policy, BACKTRACKER, patience)
    elif (CPSAT if is_provable else ANNEAL) in standing.refused:
        yield _race(facts, standing, policy, BACKTRACKER, patience)
    elif is_provable:
        yield from _prove(facts, standing, policy, patience)
    elif _is_large_packing(facts, policy) and CPSAT not in standing.refused:
        yield _race(facts, standing, policy, ANNEAL, patience)._replace(name="pack")
    else:
        yield from _improve(facts, standing, policy, patience)


def _race(facts: Facts, standing: Standing, policy: Policy, lead: str, patience: float) -> Stage:
    """No backend wins everywhere, so two race, even on one core."""
    rivals = (CPSAT, ANNEAL) if facts.guests is not None else (CPSAT,)
    able = [backend for backend in dict.fromkeys((lead, *rivals)) if backend not in standing.refused]
    if len(able) < 2:
        return Stage("race", tuple(Entry(backend, facts.workers) for backend in able), patience)
    delay = 0.0
    if able[:2] == [BACKTRACKER, CPSAT] and standing.booleans > policy.many_booleans:
        wanted = policy.head_start_per_boolean * standing.booleans
        delay = min(wanted, policy.longest_head_start, policy.try_share * standing.remaining)
    shares = {backend: max(1, facts.workers - 1) if backend == CPSAT else 1 for backend in able}
    entries = Entry(able[0], shares[able[0]]), Entry(able[1], shares[able[1]], delay=delay)
    is_small = (facts.guests or 0) <= policy.provable and standing.booleans <= policy.few_booleans
    return Stage("race", entries, patience, if_not_compiled="join" if is_small and CPSAT in able else "wait")


def _survey(facts: Facts, standing: Standing, policy: Policy, patience: float) -> Iterator[Stage]:
    """With a bound in hand, every later stage ends as soon as a plan meets it."""
    if facts.guests is None or not facts.ranked or facts.partial or facts.packing:
        return
    seconds = policy.survey_share * min(standing.remaining, patience, policy.patience)
    if facts.guests > policy.provable:
        yield Stage("survey", (Entry(SURVEY, 1, seconds),))
    else:
        seconds = min(seconds, policy.short_survey)
        yield Stage("survey", (Entry(SURVEY, 1, seconds),), is_brief=True, if_not_compiled="skip")


def _prove(facts: Facts, standing: Standing, policy: Policy, patience: float) -> Iterator[Stage]:
    """CP-SAT goes first. If it has no proof in its time, annealing may still better its plan."""

    def to_polish(allowed: float) -> float:
        wanted = min(policy.polish_per_guest * (facts.guests or 0), policy.polish_share * allowed)
        return max(wanted, (1 - policy.proof_share) * allowed)

    allowed = min(standing.remaining, patience)
    to_prove = allowed - to_polish(allowed) if allowed < math.inf else allowed
    yield Stage("prove", (Entry(CPSAT, facts.workers),), to_prove)
    seconds = min(standing.remaining, to_polish(patience))
    polisher = BACKTRACKER if ANNEAL in standing.refused else ANNEAL
    if_not_compiled: IfNotCompiled = "skip" if standing.has_solution else "join"
    yield Stage("polish", (Entry(polisher, facts.workers, seconds),), if_not_compiled=if_not_compiled)


def _improve(facts: Facts, standing: Standing, policy: Policy, patience: float) -> Iterator[Stage]:
    """Annealing finds the plans. CP-SAT gives the bound, or shows that there is no plan."""
    allowed, half = min(standing.remaining, patience), facts.workers // 2
    with_bound = (facts.guests or 0) <= policy.boundable and CPSAT not in standing.refused
    if with_bound and half:
        yield Stage("improve", (Entry(ANNEAL, half, allowed), Entry(CPSAT, facts.workers - half)), patience)
    else:
        yield Stage("improve", (Entry(ANNEAL, facts.workers, policy.anneal_share * allowed),))
    if not standing.has_solution or (with_bound and not half):
        prover = BACKTRACKER if CPSAT in standing.refused else CPSAT
        yield Stage("bound", (Entry(prover, facts.workers),), (1 - policy.anneal_share) * patience)
