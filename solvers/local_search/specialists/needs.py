"""Turns the counts of neighbours that a Relaxation leaves out into needs, for the search to heed."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from seatwise.solvers.bounds.form import Flags, Ints
from seatwise.solvers.bounds.relaxation import Relaxation, flags
from seatwise.solvers.local_search.kernels.needs import LEAST, LEAST_PENALTY, NEED, OTHER, OWNER, WEIGHT, Needs
from seatwise.solvers.lowering.pattern import headcount
from seatwise.solvers.lowering.patterns import NeighbourCount

MOST_LINKS = 60  # for each guest; with more, the general annealer's counts by place are faster
MOST_RELATIONS = 4


def heeded(relaxation: Relaxation) -> list[NeighbourCount]:
    """All of them, or none."""
    found, roster = [p for p in relaxation.left_out if type(p) is NeighbourCount], relaxation.roster
    links = sum(headcount(p.who, roster) * headcount(p.others, roster) for p in found)
    return found if links <= MOST_LINKS * relaxation.heads and len({p.via for p in found}) <= MOST_RELATIONS else []


def encode_needs(
    found: list[NeighbourCount], relaxation: Relaxation, units: list[list[int]], places: Sequence[Sequence[int]]
) -> Needs:
    """They are yet to be counted."""
    unit_of = {head: unit for unit, heads in enumerate(units) for head in heads}
    relations: dict[tuple[int, ...], int] = {}
    terms: list[tuple[int, int, int]] = []
    rows = []
    for pattern in found:
        relation = relations.setdefault(tuple(pattern.related(relaxation.room)), len(relations))
        owners, others = (np.flatnonzero(row).tolist() for row in relaxation.heads_in([pattern.who, pattern.others]))
        for owner in owners:
            counted = Counter(unit_of[head] for head in others if head != owner)
            rows += [(len(terms), relation, unit_of[owner], other, heads) for other, heads in counted.items()]
            terms.append((pattern.least, min(pattern.most, len(others)), pattern.weight or 0))
    between = np.ix_([place[-1] for place in places], [place[0] for place in places])
    counts = np.zeros((len(relations), len(places), len(places)), np.int64)
    for masks, relation in relations.items():
        counts[relation] = flags(masks, relaxation.seats)[between]
    links, table = np.array(rows, np.int64).reshape(-1, 5), np.array(terms, np.int64).reshape(-1, 3)
    apart = links[links[:, OWNER] != links[:, OTHER]]
    listed_under = np.concatenate([links[:, OWNER], apart[:, OTHER]])
    order = listed_under.argsort(kind="stable")
    start = np.searchsorted(listed_under[order], np.arange(len(units) + 1))
    held, penalty = np.zeros(len(terms), np.int64), LEAST_PENALTY * (table[:, WEIGHT] == 0)
    return Needs(table, start, np.concatenate([links, apart])[order], counts, held, penalty, np.zeros(3))


def count(needs: Needs, place_of: Ints) -> None:
    listed_under = np.repeat(np.arange(len(place_of)), np.diff(needs.start))
    need, relation, owner, other, heads = needs.links[needs.links[:, OWNER] == listed_under].T
    needs.held[:] = np.bincount(need, heads * needs.counts[relation, place_of[owner], place_of[other]], len(needs.held))
    least, most, weight = needs.terms.T
    short = np.maximum(0, np.maximum(least - needs.held, needs.held - most))
    needs.totals[:] = short @ (weight == 0), short @ needs.penalty, weight @ (short > 0)


def attractions(needs: Needs, units: int) -> Flags:
    """By unit and unit, whether one needs the other's company."""
    _, _, owner, other, _ = needs.links[needs.terms[needs.links[:, NEED], LEAST] > 0].T
    wanted = np.zeros((units, units), bool)
    wanted[owner, other] = wanted[other, owner] = True
    return wanted
