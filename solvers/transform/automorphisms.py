"""Automorphisms of a coloured graph, found by igraph's BLISS."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property

Permutation = tuple[int, ...]  # the image of each vertex


class ColouredGraph:
    """Vertices 0..n-1 with a colour each, and any number of undirected relations to be kept apart.

    igraph is slow to import, so that waits until the first graph is made.
    """

    def __init__(self, colours: Sequence[Hashable], *relations: Iterable[tuple[int, int]]) -> None:
        import igraph

        self.size = size = len(colours)
        layers = max(1, len(relations))
        # BLISS colours only vertices, so each relation gets a layer of copies, each tied to its original.
        edges = {(vertex % size, vertex) for vertex in range(size, layers * size)}
        for layer, relation in enumerate(relations):
            edges.update((layer * size + min(pair), layer * size + max(pair)) for pair in relation)
        number: dict[Hashable, int] = {}
        self._colours = [
            number.setdefault((layer, colour), len(number)) for layer in range(layers) for colour in colours
        ]
        self._graph = igraph.Graph(n=layers * size, edges=sorted(edges))

    @cached_property
    def generators(self) -> list[Permutation]:
        return [tuple(image[: self.size]) for image in self._graph.automorphism_group(color=self._colours)]

    @cached_property
    def order(self) -> int:
        """How many automorphisms there are."""
        return int(self._graph.count_automorphisms(color=self._colours))

    @cached_property
    def orbits(self) -> list[list[int]]:
        return orbits(self.size, self.generators)


def orbits(size: int, permutations: Sequence[Sequence[int]]) -> list[list[int]]:
    """The classes of points that the permutations carry into each other, each led by its lowest.

    The orbits of a single permutation are its cycles.
    """
    seen, found = [False] * size, []
    for first in range(size):
        if not seen[first]:
            seen[first], orbit = True, [first]
            for point in orbit:
                for image in (permutation[point] for permutation in permutations):
                    if not seen[image]:
                        seen[image] = True
                        orbit.append(image)
            found.append(orbit)
    return found
