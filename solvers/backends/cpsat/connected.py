"""The Connected constraint. Vertices are positions in it, and sets of them are bit masks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from seatwise.models.common.bits import blocks, members
from seatwise.solvers.backends.cpsat.formula import FALSE, HIGHEST, Formula, Literal
from seatwise.solvers.backends.cpsat.variables import Scope
from seatwise.solvers.runtime.run import Run

SHAPES_PER_VERTEX = 64  # enough for every block of five in a grid


class Graph:
    """The edges of Connected constraints, prepared once for all that share them."""

    def __init__(self, formula: Formula, neighbours: Sequence[int], run: Run) -> None:
        self.formula, self.neighbours, self.run = formula, neighbours, run
        self.parts = blocks((1 << len(neighbours)) - 1, neighbours)
        self.shapes = cache(self._shapes)
        self._part_of = {vertex: part for part in self.parts for vertex in members(part)}
        self._claimed: dict[Scope, set[int]] = defaultdict(set)
        self._loads: dict[tuple[Scope, int], list[tuple[Literal, int]]] = defaultdict(list)

    def choose_shape(self, inside: list[Literal], shapes: list[int], scope: Scope, values: Iterable[int]) -> None:
        """The members are exactly one of these sets: an exact cover, which propagates best of all."""
        chosen = [self.formula.boolean() for _ in shapes]
        self.formula.exactly_one(chosen)
        covering, within = defaultdict(list), defaultdict(list)
        for shape, literal in zip(shapes, chosen, strict=True):
            within[self._part_of[shape.bit_length() - 1]].append(literal)
            for vertex in members(shape):
                covering[vertex].append(literal)
        for vertex, literal in enumerate(inside):
            self.formula.exactly_one([~literal, *covering[vertex]])
        if len(self.parts) > 1 and self._claimed[scope].isdisjoint(values):
            self._claimed[scope].update(values)
            for part, literals in within.items():
                there = self.formula.boolean()
                self.formula.exactly_one([~there, *literals])
                self._loads[scope, part].append((there, shapes[0].bit_count()))

    def limit_parts(self) -> None:
        """Blocks that cannot overlap must fit their part of the graph, as parties must fit their table."""
        for (_, part), load in self._loads.items():
            self.formula.between(load, 0, part.bit_count())

    def roots(self, inside: Sequence[Literal], most: int, single: bool) -> list[Literal]:
        """Literals of which one holds for each block, given at most `most` members.

        With `single`, they may also forbid more than one block.
        """
        roots = []
        for part in self.parts:
            vertices = members(part)
            degrees = [self.neighbours[vertex].bit_count() for vertex in vertices]
            if min(degrees) == len(vertices) - 1:  # a clique
                roots.append(self.formula.any_of(inside[vertex] for vertex in vertices))
            elif max(degrees) == min(degrees) == 2 or sum(degrees) < 2 * len(vertices):
                roots += self._starts(inside, vertices, ring=min(degrees) == 2)
            else:
                lowest = self._first(inside, vertices) if single else self._lowest(inside, vertices)
                self._reach(inside, lowest, min(most, len(vertices)) - 1)
                roots += lowest.values()
        return roots

    def _shapes(self, size: int) -> list[int] | None:
        """Every connected set of this size, unless there are too many."""
        shapes = {1 << vertex for vertex in range(len(self.neighbours))}
        for _ in range(size - 1):
            grown: set[int] = set()
            for shape in shapes:
                self.run.check()
                border = 0
                for vertex in members(shape):
                    border |= self.neighbours[vertex]
                grown.update(shape | 1 << vertex for vertex in members(border & ~shape))
                if len(grown) > SHAPES_PER_VERTEX * len(self.neighbours):
                    return None
            shapes = grown
        return sorted(shapes)

    def _starts(self, inside: Sequence[Literal], vertices: list[int], ring: bool) -> list[Literal]:
        """In a tree or a ring, a block has one member whose predecessor is outside, or is the whole ring."""
        first = last = vertices[0]
        before: dict[int, int | None] = {first: None}
        unexplored = [first]
        while unexplored:
            vertex = unexplored.pop()
            onward = [other for other in members(self.neighbours[vertex]) if other not in before]
            for last in onward[:1] if ring else onward:
                before[last] = vertex
                unexplored.append(last)
        if ring:
            before[first] = last
        all_of = self.formula.all_of
        starts = [inside[v] if u is None else all_of([inside[v], ~inside[u]]) for v, u in before.items()]
        return [*starts, all_of(inside[vertex] for vertex in vertices)] if ring else starts

    def _first(self, inside: Sequence[Literal], vertices: list[int]) -> dict[int, Literal]:
        """Whether each vertex is the lowest member."""
        first, seen = {}, FALSE
        for vertex in vertices:
            first[vertex] = self.formula.all_of([inside[vertex], ~seen])
            seen = self.formula.any_of([inside[vertex], seen])
        return first

    def _lowest(self, inside: Sequence[Literal], vertices: list[int]) -> dict[int, Literal]:
        """Whether each vertex is the lowest of its block, once `_reach` has given each block a root.

        A block shares one label that is at most each of its vertices, and a root is its own label.
        """
        formula = self.formula
        label = {vertex: formula.integer(range(vertex + 1)) for vertex in vertices}
        lowest = {}
        for vertex in vertices:
            own = formula.boolean()
            formula.linear([(label[vertex], 1)], (vertex, HIGHEST), when=[own])
            formula.linear([(label[vertex], 1)], (-1, vertex - 1), when=[~own])
            formula.clause([inside[vertex], own])
            for other in members(self.neighbours[vertex] & (1 << vertex) - 1):
                both = [inside[vertex], inside[other]]
                formula.linear([(label[vertex], 1), (label[other], -1)], (0, 0), when=both)
            lowest[vertex] = formula.all_of([inside[vertex], own])
        return lowest

    def _reach(self, inside: Sequence[Literal], roots: dict[int, Literal], steps: int) -> None:
        """Each member is within so many steps of a root, through members."""
        formula, reached = self.formula, roots
        around = {vertex: members(self.neighbours[vertex] | 1 << vertex) for vertex in roots}
        for _ in range(steps):
            self.run.check()
            reached = {
                vertex: formula.all_of([inside[vertex], formula.any_of(reached[other] for other in nearby)])
                for vertex, nearby in around.items()
            }
        for vertex, literal in reached.items():
            formula.clause([~inside[vertex], literal])
