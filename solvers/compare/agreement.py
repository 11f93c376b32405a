"""Whether the answers to one problem can all be true, and if not, whose is wrong."""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from seatwise.models.common.errors import listing
from seatwise.solvers.compare.results import Ask


class Claim(NamedTuple):
    """The range in which a backend puts the true answer: the count, or the best gain.

    An impossible problem's best gain is minus infinity, and any solution without a score gains 0.
    """

    low: float = -math.inf
    high: float = math.inf
    finished: bool = False
    fault: str | None = None  # what is wrong with it, whatever the others say

    def with_repeat(self, other: "Claim") -> "Claim":
        low, high = max(self.low, other.low), min(self.high, other.high)
        fault = self.fault or other.fault or ("its runs contradict each other" if low > high else None)
        return Claim(low, high, other.finished, fault)

    def excludes(self, other: "Claim") -> bool:
        return self.high < other.low or other.high < self.low


class Judgement(NamedTuple):
    agrees: bool | None
    fault: str | None = None

    @property
    def is_disputed(self) -> bool:
        return self.agrees is False and self.fault is None


def judge(claims: Mapping[str, Claim], ask: Ask) -> dict[str, Judgement]:
    faults = {name: claim.fault for name, claim in claims.items() if claim.fault}
    sound = {name: claim for name, claim in claims.items() if name not in faults}
    faults |= _refuted(sound) if ask == "solve" else _outvoted(sound)
    standing = {name: claim for name, claim in claims.items() if name not in faults}

    def agrees(name: str) -> bool | None:
        others = [claim for other, claim in standing.items() if other != name]
        if name in faults or any(map(claims[name].excludes, others)):
            return False
        return True if claims[name].finished and any(other.finished for other in others) else None

    return {name: Judgement(agrees(name), faults.get(name)) for name in claims}


def _refuted(claims: Mapping[str, Claim]) -> dict[str, str]:
    """The low end of a claim is a solution that has passed the checker, so whoever rules it out is wrong."""
    finder = max(claims, key=lambda name: claims[name].low, default="")
    return {
        name: f"it said that there is no {'' if claim.high == -math.inf else 'better '}solution, but {finder} found one"
        for name, claim in claims.items()
        if claim.high < claims[finder].low
    }


def _outvoted(claims: Mapping[str, Claim]) -> dict[str, str]:
    """A count has no witness, so it goes by a majority of those that finished, and at least two."""
    voters = defaultdict(list)
    for name, claim in claims.items():
        if claim.finished:
            voters[claim.low].append(name)
    most = max(voters.values(), key=len, default=[])
    if len(most) < 2 or 2 * len(most) <= sum(map(len, voters.values())):
        return {}
    fault = f"{listing(most)} agree on another count"
    return {name: fault for name, claim in claims.items() if claim.excludes(claims[most[0]])}
