"""What a checkpoint of format 1 is keyed on, for every rule and viewpoint. A change here orphans users' files."""

import json

import pytest
from oracles import STORED

import seatwise as sw
from seatwise.models.problem.digest import digest
from seatwise.solvers.count import symmetry
from seatwise.solvers.counting.prefixes import SearchJob
from seatwise.solvers.lowering import lower

PINNED = [json.loads(line) for line in (STORED / "digests.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("pinned", PINNED, ids=lambda pinned: pinned["digest"][:8])
def test_problems_count_models_and_splits_are_unchanged(pinned):
    problem = sw.parse(pinned["problem"])
    model = lower(problem, "count").model
    job = SearchJob(model)
    found = {
        "problem": problem.to_dict(),
        "digest": digest(problem),
        "model": digest(model),
        "by_seat": digest(lower(problem, "count", by_seat=True).model),
        "split": job.fingerprint,
        "pieces": job.pieces,
    }
    if not isinstance(problem, sw.Model):
        found["classes"] = digest(next(symmetry.terms(problem, sw.Run()))[1])
    assert found == pinned
