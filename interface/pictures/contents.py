"""The sheet of each kind of value. A new kind of result needs one function here."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import singledispatch

from seatwise.models.checker import check
from seatwise.models.common.errors import InputError, counted, listing, quote
from seatwise.models.core import Model
from seatwise.models.problem.solutions import Assignment, Columns
from seatwise.models.problem.verdict import Tally, Verdict
from seatwise.models.queens import Queens
from seatwise.models.seating import Seating
from seatwise.models.seating.room.layout import Layout
from seatwise.pictures.kinds import kind_of, size_of
from seatwise.pictures.scene import Scene
from seatwise.pictures.sheet import Section, Sheet, Tone
from seatwise.pictures.wording import duration, effort, number_of_solutions, numbered, rules_of
from seatwise.solvers.advice.results import Explanation, Hint, Repair
from seatwise.solvers.compare import CompareResult, Trial, tables
from seatwise.solvers.count.api import CountResult
from seatwise.solvers.count.sampling import Sample
from seatwise.solvers.cross_check.results import CrossCheckResult
from seatwise.solvers.ordering import BestOrder
from seatwise.solvers.solve.results import Result, gap_in_words

MOST_SAMPLES = 4
_TONES: dict[str, Tone] = {
    **dict.fromkeys(("solved", "optimal", "valid", "agree"), "good"),
    **dict.fromkeys(("impossible", "broken", "disagree"), "bad"),
    **dict.fromkeys(("unknown", "unfinished", "inconclusive"), "open"),
}


@singledispatch
def sheet_of(value: object) -> Sheet:
    raise InputError(f"{quote(value)} has no picture; give a layout, a problem, a result, or check()'s verdict")


def has_sheet(value: object) -> bool:
    return sheet_of.dispatch(type(value)) is not sheet_of.dispatch(object)


@sheet_of.register
def _layout(layout: Layout) -> Sheet:
    room = layout.room
    facts = [counted(len(room.seats), "seat"), counted(room.count_pairs(), "adjacent pair")]
    if layout.rooms:
        facts.insert(0, counted(len(layout.rooms), "room"))
    return Sheet("Layout", facts=facts, scenes=[Scene(Seating(layout=layout, guests=()))])


@sheet_of.register
def _seating(problem: Seating) -> Sheet:
    return Sheet("Seating", facts=[size_of(problem)], scenes=[Scene(problem)], sections=[rules_of(problem, "Rules")])


@sheet_of.register
def _queens(problem: Queens) -> Sheet:
    facts = [
        f"{problem.n:,} × {problem.n:,}",
        f"attacks: {listing(['row', 'column', *problem.attacks])}",
        counted(len(set("".join(problem.regions))), "region") if problem.regions else None,
        f"{len(problem.blocked):,} blocked" if problem.blocked else None,
        f"{len(problem.placed):,} placed" if problem.placed else None,
    ]
    return Sheet("Queens", facts=facts, scenes=[Scene(problem)])


@sheet_of.register
def _model(model: Model) -> Sheet:
    facts = [size_of(model), "maximised" if model.maximize else "minimised" if model.minimize else None]
    return Sheet("Model", facts=facts, scenes=[Scene(model)], sections=[rules_of(model, "Constraints")])


@sheet_of.register(Columns)
@sheet_of.register(Assignment)
def _solution(solution: Columns | Assignment[object]) -> Sheet:
    return _verdict(check(solution.problem, solution, partial=True))


@sheet_of.register
def _verdict(verdict: Verdict) -> Sheet:
    scene = Scene(verdict.problem, verdict.solution, verdict.violations, verdict.unmet)
    facts = [size_of(verdict.problem), _score(verdict.score)]
    if verdict.unseated:
        facts.append(f"{len(verdict.unseated):,} to go")
    sections = [*_faults(scene), _totals(verdict.tallies)]
    return Sheet(verdict.status.title(), _TONES[verdict.status], facts, scenes=[scene], sections=sections)


@sheet_of.register
def _result(result: Result) -> Sheet:
    scene = Scene(result.problem, result.solution, unmet=result.unmet)
    facts = [
        size_of(result.problem),
        f"{len(result.unseated):,} left out" if result.unseated else None,
        _score(result.score),
        gap_in_words(result.score, result.bound),
        effort(result.stats),
    ]
    left_out = [("", f"{name} ×{n}" if n > 1 else name) for name, n in Counter(result.unseated).items()]
    sections = [Section("Left out", left_out), *_faults(scene), _totals(result.tallies)]
    sheet = Sheet(result.status.title(), _TONES[result.status], facts, result.reason, [scene], sections)
    return _partial(sheet, "not proved best") if result.status == "solved" and result.reason else sheet


@sheet_of.register
def _repair(repair: Repair) -> Sheet:
    sheet = _result(repair)
    problem, scene = repair.problem, sheet.scenes[0]
    if repair.solution is None:
        return sheet
    scene = replace(scene, starred=set(map(kind_of(problem).moved_to, repair.moves)), starred_guests=repair.arrived)
    changes = [
        *(("★", f"{move.who}: {move.old} → {move.new}") for move in repair.moves),
        *(("+", f"{name} is placed") for name in repair.arrived),
        *(("−", f"{name} gives up a seat") for name in repair.cancelled),
    ]
    facts = [counted(len(repair.moves), "move"), *sheet.facts]
    return replace(sheet, facts=facts, scenes=[scene], sections=[Section("Changes", changes), *sheet.sections])


@sheet_of.register
def _count(result: CountResult) -> Sheet:
    facts = ["exact" if result.exact else "not exact", size_of(result.problem), effort(result.stats)]
    if result.exact:
        return Sheet(number_of_solutions(result), "good", facts)
    return Sheet(number_of_solutions(result), "open", facts, result.reason)


@sheet_of.register
def _sample(sample: Sample) -> Sheet:
    problem = sample.problem
    small = not isinstance(problem, Seating) or len(problem.unrolled.room.seats) <= 40
    scenes = [Scene(problem, solution) for solution in sample.solutions[: MOST_SAMPLES if small else 1]]
    facts = [
        ("uniform" if sample.uniform else "not uniform") if scenes else None,
        f"showing the first {len(scenes)}" if len(scenes) < len(sample.solutions) else None,
        size_of(problem),
        effort(sample.stats),
    ]
    title = counted(len(sample.solutions), "sample") if sample.status == "solved" else sample.status.title()
    sheet = Sheet(title, _TONES[sample.status], facts, sample.reason, scenes)
    return _partial(sheet, "cut short") if sample.status == "solved" and sample.reason else sheet


@sheet_of.register
def _explanation(explanation: Explanation) -> Sheet:
    problem, status = explanation.problem, explanation.status
    starred = kind_of(problem).at_fault(explanation)
    everyone = isinstance(problem, Seating) and len(explanation.guests) == len(problem.guests) > 4
    scene = Scene(problem, starred=set(starred), starred_guests=() if everyone else set(explanation.guests))
    minimal = "a minimal conflict" if explanation.minimal else "the conflict may not be minimal"
    facts = [size_of(problem), minimal if explanation.rules else None, effort(explanation.stats)]
    involved = [("", listing(names, len(names))) for names in (explanation.guests, explanation.seats) if names]
    sections = [rules_of(problem, "Rules in conflict", explanation.rules), Section("Involved", involved)]
    return Sheet(status.title(), _TONES[status], facts, explanation.reason, [scene], sections)


@sheet_of.register
def _hint(hint: Hint) -> Sheet:
    problem, tone = hint.problem, _TONES[hint.status]
    verdict = check(problem, hint.seated, partial=True)
    if hint.status == "impossible" and isinstance(problem, Seating) and not problem.rounds:
        empty = [seat for seat in problem.room.seats if seat not in hint.seated]
        if len(empty) == len(verdict.unseated) == 1:  # show the one move that is left, and who is in its way
            verdict = check(problem, {**hint.seated, empty[0]: verdict.unseated[0]})
    violations = [v for v in verdict.violations if verdict.complete or not v.shortfall]
    scene, note = Scene(problem, verdict.solution, violations), hint.reason
    kind = kind_of(problem)
    if hint.move:
        where, what = hint.move
        scene = replace(
            scene, starred={kind.spot(where, what)}, starred_guests={what} if _is_single(problem, what) else ()
        )
        note = f"★ A safe move: {kind.entry.format(where, what)}. {note or ''}".strip()
    title = {"good": "Can be completed", "bad": "Cannot be completed", "open": "Unknown"}[tone]
    choices = [
        (kind.key.format(where), listing(what, len(what), "or")) for where, what in hint.candidates.items() if what
    ]
    sections = [*_faults(scene), Section("Candidates" if hint.exact else "Candidates found so far", choices)]
    sheet = Sheet(title, tone, [size_of(problem), effort(hint.stats)], note, [scene], sections)
    return sheet if hint.exact or tone != "good" else _partial(sheet, "with a partial list of candidates")


@sheet_of.register
def _cross_check(result: CrossCheckResult) -> Sheet:
    extent = "the whole problem" if result.complete else "compared only in part"
    facts = [size_of(result.problem), listing(result.backends), extent, duration(result.seconds)]
    witness = next((d.witness for d in result.differences if d.witness is not None), None)
    scenes: Sequence[Scene] = ()
    with suppress(InputError):  # a faulty backend's witness may not even be readable
        scenes = _verdict(check(result.problem, witness)).scenes
    sections = [
        Section("Differences", [("✕", str(difference)) for difference in result.differences]),
        *(_faults(scenes[0])[:1] if scenes else ()),
        Section("Crashed", list(result.errors.items())),
        Section("Compared", [("", str(comparison)) for comparison in result.comparisons]),
    ]
    note = "The picture shows a witness." if scenes else None
    sheet = Sheet(result.status.title(), _TONES[result.status], facts, note, scenes, sections)
    return _partial(sheet, "as far as compared") if result.status == "agree" and not result.complete else sheet


@sheet_of.register
def _comparison(result: CompareResult) -> Sheet:
    def outcome(trial: Trial) -> str:
        took = "" if trial.seconds is None else f", {duration(trial.seconds)}"
        return f"{trial.backend}: {'wrong' if trial.fault else trial.status}{took}"

    sections = [
        Section("Remarks", [("", remark) for remark in tables.remarks(result)]),
        Section("Trials", [(trial.problem, outcome(trial)) for trial in result.trials]),
    ]
    sheet = Sheet(result.status.title(), _TONES[result.status], tables.facts(result), sections=sections)
    return _partial(sheet, "partial") if result.reason else sheet


@sheet_of.register
def _best_order(result: BestOrder) -> Sheet:
    problem, title = result.problem, "Best order" if result.exact else "A good order"
    sheet = Sheet("Partial: the best order so far", "open") if result.reason else Sheet(title)
    if not isinstance(problem, Seating) or problem.rounds:
        return replace(sheet, facts=[size_of(problem), result.outlook], note=listing(result.order, 60, "then"))
    return replace(sheet, facts=[result.outlook], scenes=[Scene(*numbered(problem, result.order))])


def _partial(sheet: Sheet, lack: str) -> Sheet:
    """Unfinished work says so in its title, and never has the tick of a finished answer."""
    return replace(sheet, title=f"{sheet.title}, {lack}", tone="bad" if sheet.tone == "bad" else "open")


def _is_single(problem: object, name: str) -> bool:
    """Whether the name is one guest's; a star on every copy would point at those already seated too."""
    return (
        isinstance(problem, Seating)
        and name in problem.roster.index
        and problem.guests[problem.roster.index[name]].copies == 1
    )


def _totals(tallies: Sequence[Tally]) -> Section:
    return Section("Totals", [("", tally.message) for tally in tallies])


def _score(score: int | None) -> str | None:
    return None if score is None else f"score {score:,}"


def _faults(scene: Scene) -> list[Section]:
    wishes = [(letter, f"{wish.message} ({counted(wish.points, 'point')})") for letter, wish in scene.lettered()]
    return [
        Section("Violations", [(number, violation.message) for number, violation in scene.numbered()]),
        Section("Unmet wishes", wishes),
    ]
