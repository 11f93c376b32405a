"""The conjugacy classes of a graph's automorphisms, without listing a huge group.

Conjugate symmetries fix equally many solutions, so one of each class will do. The group is a product,
over families of m equal components with group H, of the wreath products of H and the symmetric group.
A class of such a product is a multiset of *rounds*: some components that are carried round in a cycle,
and the class of H that a full turn leaves each of them in.
"""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from seatwise.models.common.bits import members
from seatwise.solvers.runtime.answers import Unsupported
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.transform.automorphisms import ColouredGraph, Permutation, orbits

MOST_IMAGES = 20_000_000  # the order of one component's group times its vertices, as that group is listed

Cycles = tuple[tuple[int, ...], ...]  # those of more than one vertex
Class = tuple[int, Cycles, int]  # the group's order over the class's, a member, and the weight that it moves


@dataclass(frozen=True)
class Graph:
    colours: Sequence[Hashable]
    relations: Sequence[Sequence[int]]  # each a mask of neighbours per vertex
    weights: Sequence[int]  # the same for vertices of one colour

    def automorphisms(self, run: Run) -> ColouredGraph:
        edges = (
            [(a, a + step) for a, mask in enumerate(masks) for step in members(mask >> a) if step]
            for masks in self.relations
        )
        return ColouredGraph(self.colours, *edges, run=run)


def conjugacy_classes(graph: Graph, budget: int, run: Run) -> Iterator[Class]:
    """Each class whose members move vertices of at most `budget` weight in all; the identity first."""
    whole = graph.automorphisms(run)
    every = (_Family(graph, whole.part(copies[0]), copies, run) for copies in whole.families)
    families = [family for family in every if family.order > 1]
    pending: list[Iterator[Class]] = [iter([(1, (), 0)])]
    while pending:
        found = next(pending[-1], None)
        if found is None:
            pending.pop()
        elif len(pending) > len(families):
            yield found
        else:
            pending.append(families[len(pending) - 1].extend(found, budget))


@dataclass(frozen=True)
class _Round:
    components: int
    cycles: list[list[int]]  # of a full turn, on places within a component
    centraliser: int  # its order
    moved: int  # weight


class _Family:
    def __init__(self, graph: Graph, first: ColouredGraph, copies: list[Sequence[int]], run: Run) -> None:
        self.copies, self.run = copies, run
        weights = [graph.weights[vertex] for vertex in copies[0]]
        classes = _listed_classes(first, run)
        own_order = sum(size for _, size in classes)
        self.order = own_order ** len(copies) * math.factorial(len(copies))
        self.rounds = []
        for length in range(1, len(copies) + 1):
            run.check()
            for member, size in classes:
                cycles = [cycle for cycle in orbits(len(member), [member]) if length * len(cycle) > 1]
                moved = length * sum(weights[place] for cycle in cycles for place in cycle)
                self.rounds.append(_Round(length, cycles, length * own_order // size, moved))

    def extend(self, earlier: Class, budget: int) -> Iterator[Class]:
        """A class of the earlier families, with each class of this one."""
        still, *moving = self.rounds
        pending = [(earlier, 0, 0, 0)]  # with the components used, the last round, and how often it has come
        while pending:
            self.run.check()
            (rarity, cycles, moved), used, last, times = pending.pop()
            rest = len(self.copies) - used
            yield rarity * still.centraliser**rest * math.factorial(rest), cycles, moved
            for number, turn in enumerate(moving[last:], last):
                if turn.components > rest:
                    break
                if moved + turn.moved <= budget:
                    copies = self.copies[used : used + turn.components]
                    more = tuple(tuple(copy[place] for place in cycle for copy in copies) for cycle in turn.cycles)
                    again = times + 1 if number == last else 1
                    longer = rarity * turn.centraliser * again, cycles + more, moved + turn.moved
                    pending.append((longer, used + turn.components, number, again))


def _listed_classes(graph: ColouredGraph, run: Run) -> list[tuple[Permutation, int]]:
    """A member and the size of each conjugacy class, the identity first."""
    if graph.order * graph.size > MOST_IMAGES:
        many = f"{graph.order:,}" if graph.order < 10**18 else f"about 10^{math.log10(graph.order):.0f}"
        raise Unsupported(
            f"one connected part of this layout has {many} symmetries, too many to go through "
            "with empty seats or copies; drop `up_to_symmetry`, or fill the seats with named guests"
        )
    elements = [tuple(range(graph.size))]
    number = {elements[0]: 0}
    for element in elements:
        run.check()
        for generator in graph.generators:
            product = tuple(map(generator.__getitem__, element))
            if number.setdefault(product, len(elements)) == len(elements):
                elements.append(product)
    conjugations = []
    for generator in graph.generators:
        run.check()
        inverse = sorted(range(graph.size), key=generator.__getitem__)
        conjugations.append([number[tuple(generator[e[v]] for v in inverse)] for e in elements])
    return [(elements[alike[0]], len(alike)) for alike in orbits(len(elements), conjugations)]
