"""Stored checkpoints of each format and each kind of split. Their pieces must mean the same in every release.

Those of format 1 were written by the first release. To keep the files small and quick, its thresholds were
lowered for `openings-fine`, `halves-*` and `sweeps-*`, and only a few pieces were kept.
"""

import math
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from checkpointed import CASES, GENERAL, QUICK, SMALL
from oracles import STORED

import seatwise as sw
from seatwise.solvers.count import api, checkpoint, symmetry
from seatwise.solvers.count.jobs import job_for
from seatwise.solvers.counting import bitboard, frontier, prefixes
from seatwise.solvers.counting.frontier import order
from seatwise.solvers.counting.frontier.network import Network
from seatwise.solvers.cross_check.audit import remake

HOLDING = ("ferry-classes", "parties", "sweeps-ring")  # the names that have a file of format 3


def files(names):
    paths = [STORED / f"{name}.checkpoint" for name in names]
    paths += [STORED.with_name("format-2") / f"{name}.checkpoint" for name in names if name in SMALL]
    paths += [STORED.with_name("format-3") / f"{name}.checkpoint" for name in names if name in HOLDING]
    return pytest.mark.parametrize("path", paths, ids=lambda path: f"{path.parent.name}/{path.stem}")


@cache
def true_count(name):
    problem, options = QUICK[name]
    return sw.count(problem, **({"backend": GENERAL} if name in SMALL else options)).count


@pytest.fixture
def later_release(monkeypatch):
    """One that has changed the thresholds, costs and orders that go into choosing a split."""
    singles, choose_prefix = Network.singles.func, prefixes.choose_prefix
    monkeypatch.setattr(Network, "singles", property(lambda network: singles(network)[::-1]))
    monkeypatch.setattr(prefixes, "choose_prefix", lambda *given: [i + 1 for i in choose_prefix(*given)])
    monkeypatch.setattr(bitboard, "_WORTH_A_KERNEL", math.inf)
    monkeypatch.setattr(order, "GROWTH", 0.5)
    monkeypatch.setattr(frontier, "TINY", math.inf)


@files(CASES)
def test_recorded_pieces_are_still_those_pieces(path):
    contents, run = checkpoint.read(path), sw.Run()
    assert f"format-{contents.header.format}" == path.parent.name
    assert any(contents.counts.values())
    assert len(contents.counts) < contents.header.pieces or contents.header.split == "whole"
    *_, job = remake(CASES[path.stem][0], contents, {}, run, path)
    assert {piece: sum(job.count(piece, run)) for piece in contents.counts} == contents.counts


@files(name for name in CASES if name not in ("queens-21", "long-table"))
def test_an_audit_finds_the_same_pieces_when_a_fresh_choice_would_differ(path, later_release):
    contents, run = checkpoint.read(path), sw.Run()
    backend, model, job = remake(CASES[path.stem][0], contents, {}, run, path)
    assert job_for(model, backend, run).split != job.split
    assert {piece: sum(job.count(piece, run)) for piece in contents.counts} == contents.counts


def resume(path, folder, **more):
    """The file must keep what it had, in its own format, and end up whole."""
    problem, options = QUICK[path.stem]
    copy = Path(shutil.copy(path, folder))
    if path.stem.startswith("whole"):
        copy.write_bytes(checkpoint.read(path).header.line())
    before = copy.read_bytes()
    result = sw.count(problem, checkpoint=copy, **options, **more)
    assert copy.read_bytes().startswith(before)
    contents = checkpoint.read(copy)
    assert (result.exact, len(contents.counts)) == (True, contents.header.pieces)
    return result.count


@files(QUICK)
def test_resuming_gives_the_count(path, tmp_path):
    assert resume(path, tmp_path) == true_count(path.stem)


@pytest.mark.parametrize("name", HOLDING)
def test_format_3_resumes_after_any_change_to_the_lowering(name, tmp_path, monkeypatch):
    def doubled(model):
        """With twice as many solutions, at other positions."""
        return model.replace(variables=[sw.cp.variable("coin", [0, 1]), *model.variables])

    expected, lower, terms = true_count(name), api.lower, symmetry.terms
    monkeypatch.setattr(
        api, "lower", lambda *given, **more: replace(old := lower(*given, **more), model=doubled(old.model))
    )
    monkeypatch.setattr(symmetry, "terms", lambda *given: ((w / 2, doubled(model)) for w, model in terms(*given)))
    assert resume(STORED.with_name("format-3") / f"{name}.checkpoint", tmp_path) == expected


@files(SMALL)
@pytest.mark.parametrize("on_workers", [False, True])
def test_resuming_when_a_fresh_choice_would_differ(path, on_workers, tmp_path, later_release):
    with ThreadPoolExecutor(1) as pool:
        assert resume(path, tmp_path, executor=pool if on_workers else None) == true_count(path.stem)


@pytest.mark.parametrize(
    ("name", "change", "words"),
    [
        ("sweeps-ring", {"format": 4}, "up to format 3, not 4; upgrade"),
        ("sweeps-ring", {"lowering": 2}, "lowerings up to version 1, not 2; upgrade"),
        ("sweeps-ring", {"lowering": "1"}, "damaged"),
        ("sweeps-ring", {"split": "cubes: [1]"}, "cannot rebuild"),
        ("sweeps-ring", {"split": "sweeps: [0, 1], [2], 1"}, "cannot rebuild"),
        ("sweeps-ring", {"split": "sweeps: exit()"}, "cannot rebuild"),
        ("sweeps-ring", {"split": "halves: [0, 1, 2, 3, 4], [0], None"}, "cannot rebuild"),
        ("sweeps-ring", {"split": "openings: 0"}, "cannot rebuild"),
        ("sweeps-ring", {"split": "prefixes: [0, 0]", "pieces": 100}, "cannot rebuild"),
        ("sweeps-ring", {"split": "prefixes: [99]"}, "cannot rebuild"),
        ("prefixes-by-seat", {"split": "sweeps: [0]"}, "cannot rebuild"),
        *((name, {"pieces": 7}, "cannot rebuild") for name in SMALL),
    ],
)
def test_what_this_release_cannot_resume_is_refused_and_kept(name, change, words, tmp_path):
    header = checkpoint.read(STORED.with_name("format-2") / f"{name}.checkpoint").header
    (path := tmp_path / "later").write_bytes(line := replace(header, **change).line())
    problem, options = SMALL[name]
    with pytest.raises(sw.InputError, match=words):
        sw.count(problem, checkpoint=path, **options)
    with pytest.raises(sw.InputError, match=words):
        sw.cross_check(problem, checkpoint=path)
    assert path.read_bytes() == line
