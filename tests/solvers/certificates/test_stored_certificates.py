"""Certificates of format 1 and encoding 1 keep verifying. If one fails, see `ENCODING`; never renew the files."""

import hashlib
import json

import pytest
from oracles import ROOT

import seatwise as sw
from seatwise.solvers.certificates.formula import Formula

FOLDER = ROOT / "tests" / "data" / "certificates-1"


@pytest.mark.parametrize(
    ("name", "claim", "score"),
    [
        ("board", "impossible", None),
        ("bench", "optimal", -1),
        ("triangle", "optimal", 12),
        ("crowd", "impossible", None),
        ("pigeons", "impossible", None),
        ("content", "optimal", 0),
        ("queens", "solved", None),
    ],
)
def test_a_stored_certificate_verifies(name, claim, score):
    found = sw.verify(sw.load(FOLDER / f"{name}.yaml"), FOLDER / f"{name}.zip")
    assert (found.reason, found.claim, found.score) == (None, claim, score)


def test_the_clauses_of_every_kind_of_rule_and_constraint_stay_as_they_are():
    stored = list(map(json.loads, (FOLDER / "formulas.jsonl").read_text().splitlines()))
    assert len(stored) > 100
    for number, case in enumerate(stored, 1):
        clauses = Formula(sw.parse(case["problem"]), case["to_beat"], sw.Run()).clauses()
        assert hashlib.sha256(b"".join(clauses)).hexdigest()[:16] == case["digest"], f"line {number}"
