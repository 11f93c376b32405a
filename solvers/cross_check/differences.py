"""Finding the contradictions among answers about one problem, or one part of it.

Only a finished search claims anything, but an unfinished one can refute: its solutions are real, and
its count is a lower bound.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence

from seatwise.models.common.errors import listing
from seatwise.models.problem.verdict import Verdict
from seatwise.solvers.cross_check.answers import Answer, key_of
from seatwise.solvers.cross_check.results import Difference


def differences(answers: Sequence[Answer], known: Sequence[Verdict], sign: int) -> list[Difference]:
    """`known` holds solutions found by other means; `sign` is -1 where a lower score is better."""
    valid = {key_of(verdict): verdict for verdict in known}
    for answer in answers:
        for key, verdict in answer.solutions.items():
            # Helpers that have a choice may give one solution several scores, of which the best is its own.
            if key not in valid or sign * (verdict.score or 0) > sign * (valid[key].score or 0):
                valid[key] = verdict
    refuted = {
        index: difference
        for index, answer in enumerate(answers)
        if (difference := answer.fault or _refutation(answer, valid, sign))
    }
    standing = [answer for index, answer in enumerate(answers) if index not in refuted]
    return [*refuted.values(), *_unequal_counts(standing)]


def best_score(verdicts: Mapping[Hashable, Verdict], sign: int) -> int:
    return sign * max(sign * (verdict.score or 0) for verdict in verdicts.values())


def _refutation(answer: Answer, valid: Mapping[Hashable, Verdict], sign: int) -> Difference | None:
    """A checked solution that shows the answer to be wrong."""

    def wrong(message: str, witness: Verdict | None) -> Difference:
        solution = None if witness is None else witness.solution
        return Difference(message=f"{answer.backend} {message}", backends=(answer.backend,), witness=solution)

    if not valid:
        return None
    if answer.finished and answer.count == 0:
        said = {"count": "counted no solutions", "solutions": "listed no solutions"}
        claim = said.get(answer.question, "said it is impossible")
        return wrong(f"{claim}, but here is one", next(iter(valid.values())))
    if answer.question == "optimum":
        best = max(valid.values(), key=lambda verdict: sign * (verdict.score or 0))
        top = best_score(valid, sign)
        if answer.finished and (claimed := best_score(answer.solutions, sign)) != top:
            return wrong(f"said that {claimed} is optimal, but this solution scores {top}", best)
        if answer.bound is not None and sign * answer.bound < sign * top:
            return wrong(f"said that nothing beats {answer.bound}, but this solution scores {top}", best)
    elif answer.finished and answer.question != "status" and answer.count < len(valid):
        if answer.question == "count":
            return wrong(f"counted {answer.count:,}, but {len(valid):,} solutions have passed the checker", None)
        lost = next(verdict for key, verdict in valid.items() if key not in answer.solutions)
        return wrong(f"listed {answer.count:,} solutions, but missed this one", lost)
    return None


def _unequal_counts(answers: Sequence[Answer]) -> Iterator[Difference]:
    counts = [answer for answer in answers if answer.question in ("count", "solutions")]
    least = min((answer.count for answer in counts if answer.finished), default=None)
    if least is None or all(answer.count <= least for answer in counts):
        return
    lower = [answer for answer in counts if answer.finished and answer.count == least]
    higher = [answer for answer in counts if answer.count > least]
    listers = [answer.backend for answer in lower if answer.question == "solutions"]
    others = listers or [answer.backend for answer in lower]
    claims = listing(f"{a.backend} counted {'' if a.finished else 'at least '}{a.count:,}" for a in higher)
    message = f"{claims}, but {listing(others)} {'listed' if listers else 'counted'} {least:,}"
    # Whole lists that two backends gave alike put the fault with the counts.
    suspects = higher if len(listers) > 1 else higher + lower
    yield Difference(message=message, backends=tuple(dict.fromkeys(answer.backend for answer in suspects)))
