"""Which engines run next, on how many workers and for how long: every decision of `solve` and of `repair`.

It reads no clock and runs nothing. The backtracker goes first, since it answers most problems before CP-SAT has built
its model.
"""

import math
from collections.abc import Iterator
from enum import StrEnum
from typing import Literal, NamedTuple

from seatwise.solvers.solve.policy import POLICY, Policy


class Engine(StrEnum):
    """`Portfolio.attempt` turns each into a search."""

    BACKTRACKER = "backtracker"
    CPSAT = "cpsat"
    ANNEAL = "anneal"
    NAMED = "named"  # the backend that the user asked for
    START = "start"  # the user's start, if it is a solution
    PRECHECK = "precheck"  # a simple reason why there is none
    QUICK_PLAN = "quick plan"  # a brief local search, from the best so far
    BOUNDS = "bounds"  # on the score of a seating
    ASSIGNMENT = "assignment"  # the best plan by choices alone, which bounds the score
    EVERYONE = "everyone"  # a solve in which nobody may be left out
    # Only in a repair, where ANNEAL and CPSAT take the whole problem with a price on each move:
    NEIGHBOURHOOD = "neighbourhood"  # the narrowest around what is broken
    UNTIL_FOUND = "until found"  # a few wider ones
    UNTIL_WIDEST = "until widest"  # ever wider ones
    RELAXATION = "relaxation"  # a bound on the moves
    AFRESH = "afresh"  # a solve that ignores the old solution
    NO_MOVES = "no moves"  # a solve in which all stay
    FEWEST_MOVES = "fewest moves"  # a solve with a price on each move
    TIE_BREAK = "tie break"  # the same, with the score too


BACKTRACKER, CPSAT, ANNEAL = Engine.BACKTRACKER, Engine.CPSAT, Engine.ANNEAL

# An engine whose kernel is still compiling sits the stage out, joins it late, or has the clock stopped: for that
# kernel, or for all of its own, so that it never stops a second time.
IfNotCompiled = Literal["skip", "join", "wait", "wait for all"]


class Facts(NamedTuple):
    """What is known before any search."""

    guests: int | None = None  # None unless it is a seating. Each counts once for each round
    has_rounds: bool = False
    has_choices: bool = False
    is_assignment: bool = False  # the score is a sum over guests, which a linear relaxation bounds well
    has_parties: bool = False  # some must sit together
    ranked: bool = False  # a first solution is not the end
    workers: int = 1
    limited: bool = False  # a time limit was given
    packing: bool = False  # all that is asked is to place as many as possible
    partial: bool = False
    placeable: int = 0  # the guests or queens, if there is room for all
    named: bool = False  # the user has named a backend
    has_start: bool = False
    followed: bool = False  # somebody wants to hear of each better solution as it comes
    reason_first: bool = False  # a precheck is likely to be quicker than any search
    repairing: int | None = None  # in a repair, the seats, rows or variables
    has_ties: bool = False  # in a repair, a score is to decide among equally few moves


class Standing(NamedTuple):
    """How things stand between two stages, while the answer is not known and there is time left."""

    remaining: float = math.inf
    done: tuple[str, ...] = ()  # the stages so far
    has_solution: bool = False
    refused: frozenset[Engine] = frozenset()  # those that cannot take the problem
    booleans: int = 0  # about how many CP-SAT would make; 0 until the problem is lowered
    may_refute: bool = False  # no precheck has been made, and one might yet succeed
    has_bound: bool = False  # on the score, from a search
    least_cost: int = 0  # so many must move or be left out
    is_cheapest: bool = False  # the best solution moves or leaves out just so many


class Entry(NamedTuple):
    engine: Engine
    workers: int
    seconds: float = math.inf
    delay: float = 0.0  # seconds before it starts


class Stage(NamedTuple):
    """Engines that run side by side. If the first refuses the problem, the stage is planned again without it."""

    name: str
    entries: tuple[Entry, ...]
    patience: float = math.inf  # seconds after which any solution ends the stage
    is_inline: bool = False  # it needs no thread and no progress bar
    if_not_compiled: IfNotCompiled = "wait"


def next_stage(facts: Facts, standing: Standing, policy: Policy = POLICY) -> Stage | None:
    plan = _solving if facts.repairing is None else _repairing
    for stage in plan(facts, standing, policy):
        if stage.name not in standing.done and stage.entries and stage.entries[0].engine not in standing.refused:
            is_long = not stage.is_inline and not facts.named
            return _inline(Engine.PRECHECK, facts) if is_long and standing.may_refute else stage
    return None


def _inline(engine: Engine, facts: Facts, seconds: float = math.inf) -> Stage:
    return Stage(engine, (Entry(engine, facts.workers, seconds),), is_inline=True)


def _solving(facts: Facts, standing: Standing, policy: Policy) -> Iterator[Stage]:
    """In order, each as it would be if it began now."""
    if facts.has_start:
        yield _inline(Engine.START, facts)
    if facts.reason_first and standing.may_refute:
        yield _inline(Engine.PRECHECK, facts)
    if _is_large_packing(facts, policy) and not facts.named:
        yield _short_proof(facts, standing, policy)
    if facts.packing and facts.placeable > policy.provable and not standing.least_cost:
        # Leaving some out makes a much larger search.
        yield _inline(Engine.EVERYONE, facts, min(policy.try_share * standing.remaining, policy.whole_first))
    if facts.named:
        yield _inline(Engine.NAMED, facts)._replace(is_inline=not facts.followed, if_not_compiled="wait for all")
    else:
        yield from _auto(facts, standing, policy)


def _short_proof(facts: Facts, standing: Standing, policy: Policy) -> Stage:
    """A short race to prove how many fit. It comes before the try at placing everyone, which is slow to fail."""
    wanted = policy.short_proof + policy.proof_per_guest * (facts.guests or 0)
    seconds = min(wanted, policy.short_share * standing.remaining)
    prover = Entry(CPSAT, max(1, facts.workers - 1), seconds, delay=min(policy.first_try, seconds / 2))
    annealer = () if ANNEAL in standing.refused else (Entry(ANNEAL, 1, seconds),)
    return Stage("short proof", (prover, *annealer), if_not_compiled="skip")


def _is_large_packing(facts: Facts, policy: Policy) -> bool:
    """Unlike a score, the number who fit is often just what CP-SAT's relaxation says, even in a large room."""
    return facts.packing and policy.provable < (facts.guests or 0) <= policy.packable


def _auto(facts: Facts, standing: Standing, policy: Policy) -> Iterator[Stage]:
    guests = facts.guests or 0
    is_provable = guests <= policy.provable
    patience = math.inf
    if facts.ranked and not facts.limited:
        patience = policy.patience if is_provable else policy.patience_past_provable
    if facts.guests is None and not facts.placeable:  # what the backtracker learns of a Model is too dear to drop
        yield _race(facts, standing, policy, BACKTRACKER, patience, policy.first_try)
        return
    if facts.has_choices and not facts.partial:
        yield _inline(Engine.ASSIGNMENT, facts)
        if facts.is_assignment and policy.provable < guests <= policy.packable and not standing.refused:
            yield _race(facts, standing, policy, ANNEAL, patience)._replace(name="assign")
            return
    first_look = _plan_and_bound(facts, standing, policy, patience)
    if guests > policy.exhaustible:
        yield from first_look
    # Lowering these takes longer than the annealer takes to seat them.
    is_slow_to_lower = facts.has_rounds or (facts.has_parties and guests > policy.boundable)
    if is_provable or not (facts.ranked or is_slow_to_lower) or ANNEAL in standing.refused:
        seconds = policy.first_try + policy.search_per_guest * guests
        yield Stage("first try", (Entry(BACKTRACKER, facts.workers, seconds),), is_inline=True, if_not_compiled="skip")
    yield from first_look  # if it has not come first
    if facts.guests is None:
        yield _race(facts, standing, policy, BACKTRACKER, patience)
    elif not facts.ranked:
        seconds = min(policy.first_try + policy.anneal_per_guest * guests, policy.try_share * standing.remaining)
        if facts.has_rounds and not is_provable and ANNEAL not in standing.refused:
            yield _race(facts, standing, policy, ANNEAL, patience, seconds)._replace(name="schedule")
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


def _race(facts: Facts, standing: Standing, policy: Policy, lead: Engine, patience: float, delay: float = 0) -> Stage:
    """No backend wins everywhere, so two race, even on one core."""
    rivals = (CPSAT, ANNEAL) if facts.guests is not None else (CPSAT,)
    able = [backend for backend in dict.fromkeys((lead, *rivals)) if backend not in standing.refused]
    if len(able) < 2:
        return Stage("race", tuple(Entry(backend, facts.workers) for backend in able), patience)
    if able[:2] == [BACKTRACKER, CPSAT] and standing.booleans > policy.many_booleans:
        wanted = policy.head_start_per_boolean * standing.booleans
        delay = min(wanted, policy.longest_head_start, policy.try_share * standing.remaining)
    shares = {backend: max(1, facts.workers - 1) if backend == CPSAT else 1 for backend in able}
    entries = Entry(able[0], shares[able[0]]), Entry(able[1], shares[able[1]], delay=delay)
    is_small = (facts.guests or 0) <= policy.provable and standing.booleans <= policy.few_booleans
    return Stage("race", entries, patience, if_not_compiled="join" if is_small and CPSAT in able else "wait")


def _plan_and_bound(facts: Facts, standing: Standing, policy: Policy, patience: float) -> Iterator[Stage]:
    """With a bound in hand, every later stage ends as soon as a plan meets it."""
    if facts.guests is None or not facts.ranked or facts.partial or facts.packing:
        return
    is_small = facts.guests <= policy.provable
    allowed = policy.bounds_share * min(standing.remaining, patience, policy.patience)
    allowed = min(allowed, policy.short_bounds) if is_small else allowed

    def stage(name: str, engine: Engine, share: float) -> Stage:
        entries = (Entry(engine, 1, share * allowed),)
        return Stage(name, entries, is_inline=is_small, if_not_compiled="skip" if is_small else "wait")

    yield stage("quick plan", Engine.QUICK_PLAN, policy.quick_share)
    yield stage("bounds", Engine.BOUNDS, 1 - policy.quick_share)
    if standing.has_bound and is_small:  # the bound may be the optimum, and the plan just short of it
        yield stage("second plan", Engine.QUICK_PLAN, policy.quick_share)


def _prove(facts: Facts, standing: Standing, policy: Policy, patience: float) -> Iterator[Stage]:
    """CP-SAT goes first. If it has no proof in its time, annealing may still improve its plan."""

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


def _repairing(facts: Facts, standing: Standing, policy: Policy) -> Iterator[Stage]:
    """The cheap ones first: most often few need move, or nobody."""

    def for_share(engine: Engine, share: float) -> Stage:
        remaining = standing.remaining
        return _inline(engine, facts, share * remaining if remaining < math.inf else policy.repair_step)

    yield _inline(Engine.START, facts)
    if standing.is_cheapest:
        yield from _tie_break(facts, policy)
        return
    is_large = not facts.named and (facts.repairing or 0) > policy.provable
    annealing = [] if facts.guests is None else [_anneal_from_old(facts, standing, policy)]
    if is_large:
        yield for_share(Engine.NEIGHBOURHOOD, 1 / 4)
    if standing.may_refute:
        yield _inline(Engine.PRECHECK, facts)
    if is_large:
        if not standing.has_solution:
            yield from (for_share(Engine.UNTIL_FOUND, 1 / 4), *annealing, for_share(Engine.AFRESH, 2 / 3))
        yield from (for_share(Engine.RELAXATION, 2 / 3), for_share(Engine.UNTIL_WIDEST, 1 / 2), *annealing)
    if not standing.least_cost:
        yield _inline(Engine.NO_MOVES, facts, standing.remaining / 3)
    is_boundable = policy.provable < (facts.guests or 0) <= policy.boundable and CPSAT not in standing.refused
    if is_boundable and standing.has_solution and not facts.named:  # `auto` would only anneal again
        yield for_share(CPSAT, 1)._replace(name=Engine.FEWEST_MOVES)
    yield _inline(Engine.FEWEST_MOVES, facts)
    if standing.has_solution:
        yield from _tie_break(facts, policy)


def _anneal_from_old(facts: Facts, standing: Standing, policy: Policy) -> Stage:
    """It suits a plan that is broken everywhere."""
    wanted = policy.first_try + policy.search_per_guest * (facts.guests or 0)
    return _inline(ANNEAL, facts, min(policy.try_share * standing.remaining, wanted))


def _tie_break(facts: Facts, policy: Policy) -> Iterator[Stage]:
    if facts.has_ties:
        yield _inline(Engine.TIE_BREAK, facts, math.inf if facts.limited else policy.repair_step)
