"""Automorphism groups, against trying every permutation, and on graphs that BLISS is slow on."""

import itertools
import math
import random
import subprocess

import pytest

import seatwise as sw
from seatwise.solvers.transform.automorphisms import ColouredGraph


def test_groups_of_graphs_with_equal_components():
    for seed in range(60):
        rng = random.Random(seed)
        size, length = 6, rng.choice([1, 2, 3])
        name = rng.sample(range(size), size)
        tints = [rng.random() < 0.3 for _ in range(length)]
        colours = [tints[name.index(vertex) % length] for vertex in range(size)]
        relations = []
        for _ in range(rng.randint(0, 2)):
            pairs = [pair for pair in itertools.combinations(range(length), 2) if rng.random() < 0.7]
            copied = [(start + a, start + b) for start in range(0, size, length) for a, b in pairs]
            relations.append({frozenset((name[a], name[b])) for a, b in copied if rng.random() < 0.9})
        group = [
            image
            for image in itertools.permutations(range(size))
            if [colours[vertex] for vertex in image] == colours
            and all({frozenset(image[v] for v in edge) for edge in edges} == edges for edges in relations)
        ]
        graph = ColouredGraph(colours, *(map(tuple, edges) for edges in relations))
        assert graph.order == len(group)
        assert set(map(tuple, graph.orbits)) == {tuple(sorted({g[v] for g in group})) for v in range(size)}
        for first, *others in graph.families:
            assert {*map(tuple, others)} <= {tuple(image[vertex] for vertex in first) for image in group}


def test_a_room_of_1300_tables():
    rings = [(start + seat, start + (seat + 1) % 4) for start in range(0, 5200, 4) for seat in range(4)]
    graph = ColouredGraph([0] * 5200, rings)
    assert graph.order == 8**1300 * math.factorial(1300)
    assert graph.orbits == [list(range(5200))]


def test_a_large_component_is_answered_by_another_process():
    assert ColouredGraph([0] * 1500, [(seat, (seat + 1) % 1500) for seat in range(1500)]).order == 3000


def test_that_process_is_stopped_at_the_time_limit(monkeypatch):
    run, children, start = sw.Run(), [], subprocess.Popen

    def start_and_run_out(*arguments, **options):
        children.append(start(*arguments, **options))
        run.stop()
        return children[-1]

    monkeypatch.setattr(subprocess, "Popen", start_and_run_out)
    star = ColouredGraph([0] * 9000, [(0, leaf) for leaf in range(1, 9000)], run=run)
    with pytest.raises(sw.OutOfTime):
        _ = star.order
    assert children[0].returncode not in (None, 0)
