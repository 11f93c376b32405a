"""Why a problem has no solution."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from seatwise.models.checker import not_a_problem
from seatwise.models.common.bits import mask_of, members
from seatwise.models.common.errors import listing, plural
from seatwise.models.core import Model
from seatwise.models.problem.base import Problem
from seatwise.models.queens import FREE, Queens, square_name
from seatwise.models.seating import Seating
from seatwise.models.seating.rules import Allowed, Require, Rule, Share
from seatwise.models.seating.rules.references import ToGuests, ToPairs, ToTraits
from seatwise.solvers.advice.results import Explanation
from seatwise.solvers.advice.subsolver import Conflict, Subsolver
from seatwise.solvers.advice.variants import indispensable, with_only, with_pairs_of, without_wishes
from seatwise.solvers.backends import Solver
from seatwise.solvers.lowering.patterns import ForbiddenPairs, patterns
from seatwise.solvers.prechecks import Reason, simple_reason
from seatwise.solvers.prechecks.model import constraint_name
from seatwise.solvers.runtime.answers import BackendError
from seatwise.solvers.runtime.run import Run

# Narrowing to the guests involved only makes an answer easier to read, so its effort is bounded:
NARROWING = 10.0  # in seconds,
SEARCHES = 16  # and in searches that use all their time
TABULATED = 100  # the most guests whose every pair is listed


def explain(
    problem: Problem,
    *,
    backend: str | Solver = "auto",
    time_limit: float | None = None,
    workers: int | None = None,
    seed: int | None = None,
) -> Explanation:
    """A minimal set of rules that cannot all hold, with the guests and seats involved.

    On a time limit or Ctrl-C the set is still a conflict, but may not be minimal.
    """
    if not isinstance(problem, Seating | Queens | Model):
        raise not_a_problem(problem)
    return explain_with(Subsolver(Run(time_limit, workers, seed), backend), problem)


def explain_with(subsolver: Subsolver, problem: Seating | Queens | Model) -> Explanation:
    subsolver.require_proofs("explain")
    first = subsolver.solve(without_wishes(problem))
    if first.status != "impossible":
        reason = "there is a solution, so nothing conflicts"
        if first.status == "unknown":
            reason = "time ran out before a solution or a conflict was found; allow more"
        return Explanation(problem=problem, status=first.status, reason=reason, stats=subsolver.stats())

    seconds = 0.1 + 4 * first.stats.seconds  # for each search that is not essential
    found = Explanation(problem=problem, status="impossible", reason="", stats=subsolver.stats())
    if isinstance(problem, Seating):
        found = _of_seating(found, problem, subsolver, seconds)
    elif isinstance(problem, Queens):
        found = _of_queens(found, problem, subsolver)
    else:
        found = _of_model(found, problem, subsolver)
    assert found.conflict is not None
    with subsolver.interruptible():
        if subsolver.run.remaining and subsolver.solve(found.conflict, seconds).solution is not None:
            raise BackendError(f"{subsolver.name} called a problem impossible, and then solved it")
    caveat = "" if found.minimal else " (the search was cut short, so this set may not be minimal)"
    return replace(found, reason=found.reason + caveat, stats=subsolver.stats())


def _of_seating(found: Explanation, problem: Seating, subsolver: Subsolver, seconds: float) -> Explanation:
    hard = {index: rule.without_score() for index, rule in enumerate(problem.rules) if rule.hard}
    rules = Conflict(list(hard), lambda kept: problem.replace(rules=[hard[index] for index in kept]))
    with subsolver.interruptible():
        rules.minimise(subsolver)
    conflict = problem.replace(rules=[hard[index] for index in rules.items])
    if not (reason := subsolver.find_reason(conflict)):
        # Either narrowing is a relaxation, so this choice only affects how short the answer is.
        pairs_only = not problem.rounds and all(isinstance(rule, Share | Allowed) for rule in conflict.rules)
        narrow = _fewest_pairs if pairs_only and len(problem.guests) <= TABULATED else _fewest_guests
        conflict, reason = narrow(conflict, subsolver, seconds)
    named = listing(f"rules[{index}] ({_in_brief(problem.rules[index])})" for index in rules.items)
    fault = f"{named} cannot " + {1: "hold", 2: "both hold"}.get(len(rules.items), "all hold")
    return replace(
        found,
        reason=f"{fault}: {reason.text}" if rules.items else reason.text,
        minimal=rules.minimal,
        rules=tuple(rules.items),
        guests=reason.guests,
        seats=reason.seats,
        conflict=conflict,
    )


def _fewest_guests(conflict: Seating, subsolver: Subsolver, seconds: float) -> tuple[Seating, Reason]:
    """Without the guests who have no part in the conflict."""
    needed = indispensable(conflict)

    def among(guests: list[int]) -> Seating:
        return with_only(conflict, needed | mask_of(guests))

    fewest = among(_narrow(members(conflict.roster.select(None) & ~needed), among, subsolver, seconds))
    if reason := subsolver.find_reason(fewest):
        return fewest, reason
    names, whom = tuple(fewest.roster.names), "these guests in this room"
    if len(names) < len(conflict.guests):
        whom = f"{listing(names, 16)}, even with nobody else in the room"
    return fewest, Reason(f"there is no way to seat {whom}", names, _named_seats(fewest))


def _fewest_pairs(conflict: Seating, subsolver: Subsolver, seconds: float) -> tuple[Seating, Reason]:
    """Leaving a guest out frees a seat, which would hide the few who are short of neighbours."""
    forbidden = [pattern for pattern in patterns(conflict, wishes=False) if isinstance(pattern, ForbiddenPairs)]

    def relaxed(guests: list[int]) -> Seating:
        return with_pairs_of(conflict, forbidden, mask_of(guests))

    by_foes = sorted(range(len(conflict.guests)), key=lambda g: -sum(p.foes[g].bit_count() for p in forbidden))
    guests = sorted(_narrow(by_foes, relaxed, subsolver, seconds))
    names = tuple(conflict.roster.names[guest] for guest in guests)
    text = f"no seating gives {listing(names, 16)} only neighbours who suit them"
    return relaxed(guests), Reason(text, names)


def _narrow(
    guests: list[int], build: Callable[[list[int]], Seating], subsolver: Subsolver, seconds: float
) -> list[int]:
    involved = Conflict(guests, build)
    with subsolver.interruptible():
        involved.shrink(subsolver, seconds, subsolver.run.part(min(NARROWING, SEARCHES * seconds)))
    return involved.items


def _named_seats(conflict: Seating) -> tuple[str, ...]:
    unrolled, seats = conflict.unrolled, 0
    for rule in conflict.rules:
        for number in map(unrolled.rounds.index, conflict.rounds_of(rule)):
            seats |= rule.named_seats(conflict.room) << number * unrolled.seats_per_round
    return tuple(unrolled.room.seats[seat] for seat in members(seats))


def _in_brief(rule: Rule) -> str:
    """'apart Ann and Bob via table'"""
    if isinstance(rule, Require):
        return rule.describe()

    def words(value: object) -> str:
        if isinstance(value, Mapping):
            return ", ".join(f"{key} {words(item)}" for key, item in value.items())
        return listing(map(words, value), 4) if isinstance(value, list) else str(value)

    long_lists = {key for key, reference in rule.references.items() if isinstance(reference, ToPairs)}
    fields = rule.model_dump(mode="json", exclude_defaults=True, exclude=long_lists)
    for key in fields.keys() & rule.references.keys():
        fields[key] = rule.references[key].summary(getattr(rule, key)) or fields[key]
    subjects = [key for key, reference in rule.references.items() if isinstance(reference, ToGuests | ToTraits)]
    subject = [words(fields.pop(key)) for key in subjects[:1] if key in fields]
    return ", ".join([" ".join([rule.rule, *subject]), *([words(fields)] if fields else [])])


def _of_queens(found: Explanation, problem: Queens, subsolver: Subsolver) -> Explanation:
    # Later items are dropped first, and a few queens make a shorter explanation than many blocked squares.
    squares = Conflict(problem.placed + problem.blocked, partial(_with_squares, problem))
    with subsolver.interruptible():
        squares.minimise(subsolver)
    conflict = _with_squares(problem, squares.items)
    placed, blocked = ([square_name(*at) for at in marked] for marked in (conflict.placed, conflict.blocked))
    marks = []
    if placed:
        marks.append(f"the {plural('queen', len(placed))} on {listing(placed, 12)}")
    if blocked:
        marks.append(f"the blocked {plural('square', len(blocked))} {listing(blocked, 12)}")
    reason = simple_reason(conflict)
    if marks and not (reason and reason.startswith(marks[0])):
        reason = f"with {' and '.join(marks)}, {reason or 'the board cannot be completed'}"
    terms = " in these regions" if problem.regions else ""
    reason = reason or f"{problem.n} queens cannot stand{terms} without an attack, even on an empty board"
    return replace(found, reason=reason, minimal=squares.minimal, seats=(*placed, *blocked), conflict=conflict)


def _with_squares(problem: Queens, squares: list[tuple[int, int]]) -> Queens:
    if not problem.board:
        return problem
    rows = [[FREE] * problem.n for _ in problem.board]
    for r, c in squares:
        rows[r][c] = problem.board[r][c]
    return problem.replace(board=["".join(row) for row in rows])


def _of_model(found: Explanation, model: Model, subsolver: Subsolver) -> Explanation:
    empty, written = [x for x in model.variables if not x.domain][:1], len(model.constraints)
    model = model.without_objective()

    def with_constraints(kept: list[int]) -> Model:
        return Model(variables=tuple(empty), constraints=tuple(model.constraints[index] for index in kept))

    constraints = Conflict(range(len(model.constraints)), with_constraints)
    with subsolver.interruptible():
        constraints.minimise(subsolver)
    kept, conflict = tuple(constraints.items), with_constraints(constraints.items)
    named = listing(constraint_name(model, index) for index in kept)
    reason = f"{named} cannot hold together" if len(kept) > 1 else f"{named} cannot hold"
    if len(kept) <= 1 and (simple := simple_reason(conflict)):
        reason = simple.replace("constraints[0]", f"constraints[{kept[0]}]", 1) if kept else simple
    variables = tuple(x.name for x in conflict.variables)
    rules = tuple(index for index in kept if index < written)  # any other asks that the objective has a value
    return replace(found, reason=reason, minimal=constraints.minimal, rules=rules, guests=variables, conflict=conflict)
