"""Automorphisms of a coloured graph, found by igraph's BLISS."""

import math
import pickle
import subprocess
import sys
from collections.abc import Hashable, Iterable, Sequence
from concurrent.futures import wait
from functools import cached_property
from typing import Any

from seatwise.models.common.bits import blocks, members
from seatwise.solvers.runtime.answers import BackendError
from seatwise.solvers.runtime.run import POLL, Run, in_background
from seatwise.solvers.transform import bliss

Permutation = tuple[int, ...]  # the image of each vertex
Edge = tuple[int, int]

# igraph holds the interpreter until it is done, and Python refuses the text of an order much past 1,000!.
MOST_IN_PROCESS = 1_000  # vertices


class ColouredGraph:
    """Vertices 0..n-1 with a colour each, and any number of undirected relations to be kept apart.

    BLISS takes cubic time in the number of equal components, so it is shown only one of each shape.
    """

    def __init__(self, colours: Sequence[Hashable], *relations: Iterable[Edge], run: Run | None = None) -> None:
        number: dict[Hashable, int] = {}
        self.size = len(colours)
        self._colours = [number.setdefault(colour, len(number)) for colour in colours]
        self._relations = [sorted({(min(pair), max(pair)) for pair in relation}) for relation in relations]
        self._run = run or Run()

    @cached_property
    def generators(self) -> list[Permutation]:
        return [tuple(image[: self.size]) for image in self._ask("automorphism_group")]

    @cached_property
    def order(self) -> int:
        """How many automorphisms there are."""
        if len(self._components) == 1:
            return int(self._ask("count_automorphisms"))
        return math.prod(
            self.part(copies[0]).order ** len(copies) * math.factorial(len(copies)) for copies in self.families
        )

    @cached_property
    def orbits(self) -> list[list[int]]:
        """Each in rising order."""
        found: list[list[int]] = []
        samples, copies_of = self._samples
        for orbit in orbits(len(samples), self._sample_generators):
            found.append(sorted(vertex for place in orbit for vertex in copies_of[samples[place]]))
        return sorted(found)

    @cached_property
    def families(self) -> list[list[Sequence[int]]]:
        """The classes of isomorphic components, with corresponding vertices in the same places."""
        samples, copies_of = self._samples
        place = {vertex: number for number, vertex in enumerate(samples)}
        found: list[list[Sequence[int]]] = []
        seen: set[int] = set()
        for component in self._components:
            if component[0] in place and place[component[0]] not in seen:
                self._run.check()
                family = [[place[vertex] for vertex in component]]
                seen.update(family[0])
                for sample in family:
                    for generator in self._sample_generators:
                        if generator[sample[0]] not in seen:
                            family.append([generator[vertex] for vertex in sample])
                            seen.update(family[-1])
                found.append(
                    [copy for each in family for copy in zip(*(copies_of[samples[v]] for v in each), strict=True)]
                )
        return found

    def part(self, vertices: Sequence[int]) -> "ColouredGraph":
        """Whole components, whose vertices are renumbered by their place in the list."""
        colours, *relations = self._shape(vertices)
        return ColouredGraph(colours, *relations, run=self._run)

    @cached_property
    def _later(self) -> list[list[list[int]]]:
        """For each relation and vertex, the neighbours that are not before it."""
        later: list[list[list[int]]] = [[[] for _ in range(self.size)] for _ in self._relations]
        for neighbours, relation in zip(later, self._relations, strict=True):
            for a, b in relation:
                neighbours[a].append(b)
        return later

    def _shape(self, vertices: Sequence[int]) -> tuple[tuple[Any, ...], ...]:
        """The colours and then each relation of a part."""
        place = {vertex: number for number, vertex in enumerate(vertices)}
        relations = (tuple((place[a], place[b]) for a in vertices for b in later[a]) for later in self._later)
        return tuple(self._colours[vertex] for vertex in vertices), *relations

    @cached_property
    def _components(self) -> list[Sequence[int]]:
        joined = [0] * self.size
        for relation in self._relations:
            self._run.check()
            for a, b in relation:
                joined[a] |= 1 << b
                joined[b] |= 1 << a
        return [members(block) for block in blocks((1 << self.size) - 1, joined)]

    @cached_property
    def _samples(self) -> tuple[list[int], dict[int, tuple[int, ...]]]:
        """The vertices of one component of each shape, and for each its copies in all components of that shape."""
        alike: dict[Hashable, list[Sequence[int]]] = {}
        for component in self._components:
            alike.setdefault(self._shape(component), []).append(component)
        copies_of = {copies[0]: copies for components in alike.values() for copies in zip(*components, strict=True)}
        return sorted(copies_of), copies_of

    @cached_property
    def _sample_generators(self) -> list[Permutation]:
        samples, _ = self._samples
        return (self if len(samples) == self.size else self.part(samples)).generators

    def _ask(self, question: bliss.Question) -> Any:
        # BLISS colours only vertices, so each relation gets a layer of copies, each tied to its original.
        size, layers = self.size, max(1, len(self._relations))
        edges = [(vertex % size, vertex) for vertex in range(size, layers * size)]
        for layer, relation in enumerate(self._relations):
            edges += [(layer * size + a, layer * size + b) for a, b in relation]
        colours = [layer * size + colour for layer in range(layers) for colour in self._colours]
        self._run.check()
        if size <= MOST_IN_PROCESS:
            return bliss.ask(question, colours, edges)
        return _ask_apart(pickle.dumps((question, colours, edges)), self._run)


def _ask_apart(call: bytes, run: Run) -> Any:
    """In another process, which can be stopped at the time limit. Ctrl-C reaches only this one."""
    pipe = subprocess.PIPE
    command = [sys.executable, "-P", bliss.__file__]
    child = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True)
    talk = in_background(lambda: child.communicate(call))
    try:
        while not wait([talk], POLL).done:
            run.check()
    finally:
        child.kill()
        wait([talk])
    answer, complaint = talk.result()
    if child.returncode:
        cause = complaint.decode(errors="replace").strip().rpartition("\n")[2] or f"status {child.returncode}"
        raise BackendError(f"igraph could not find the symmetries: {cause}")
    return pickle.loads(answer)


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
