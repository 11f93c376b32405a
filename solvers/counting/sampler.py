"""Draws a Model's solutions at random, exactly uniformly, from its counts."""

from bisect import bisect_left
from collections.abc import Iterator
from random import Random

from seatwise.models.core import Model
from seatwise.solvers.counting import bitboard, frontier
from seatwise.solvers.counting.dispatch import count_model
from seatwise.solvers.counting.frontier.network import TooWide
from seatwise.solvers.counting.race import Race, SearchFinishedFirst
from seatwise.solvers.runtime.answers import Values
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.search.enumeration import Enumeration, Fixed

FEW = 64  # solutions for each that is wanted; listing them is quicker than counting further parts
MANY = 500  # solutions; from here on, a fast path repays the making of a narrower Model


def draw(model: Model, k: int, random: Random, run: Run) -> list[Values]:
    """k independent draws, or none if there are no solutions."""
    if not bitboard.match(model) and (job := frontier.match(model, run, symmetry=False)):
        try:
            run.method = job.method
            return list(job.draw(k, random, Race(model, run)))
        except SearchFinishedFirst as search:
            run.method = "search"
            return by_parts(model, k, random, run, search.count)
        except TooWide:
            pass
    return by_parts(model, k, random, run)


def by_parts(model: Model, k: int, random: Random, run: Run, total: int | None = None) -> list[Values]:
    """Draw ranks in the lexicographic order of the solutions, and find the solutions that hold them."""
    total = sum(count_model(model, run)) if total is None else total
    ranks = [random.randrange(total) for _ in range(k if total else 0)]
    found = dict(_unrank(model, total, sorted(set(ranks)), run.part())) if ranks else {}
    return [found[rank] for rank in ranks]


def _unrank(model: Model, total: int, wanted: list[int], run: Run) -> Iterator[tuple[int, Values]]:
    """Fix one variable after another, counting the parts that each value leaves, until a part is small."""
    run.seed, search = None, Enumeration(model, run)
    pending: list[tuple[Fixed, int, int]] = [((), 0, total)]  # with the first rank of each, and its count
    while pending:
        fixed, first, size = pending.pop()
        ranks = wanted[bisect_left(wanted, first) : bisect_left(wanted, first + size)]
        if size <= FEW * len(ranks):
            listed = sorted(map(tuple, search.solutions(fixed)))
            yield from ((rank, listed[rank - first]) for rank in ranks)
        elif ranks:
            for value in model.variables[len(fixed)].domain:
                narrower = (*fixed, (len(fixed), value))
                if size < MANY:
                    part = sum(search.count(narrower))
                else:
                    only = {model.variables[position].name: [own] for position, own in narrower}
                    part = sum(count_model(model.restrict(only), run))
                pending.append((narrower, first, part))
                first += part
                if first > ranks[-1]:
                    break
