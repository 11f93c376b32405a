"""The Models, splits and clauses that checkpoints of formats 1 and 2 and certificates of encoding 1 depend on.

Release 0.1.0 made the digests: for each constraint, function and rule, and on both sides of each size threshold, which
the pin's name gives. If one fails, users' files would no longer open. Never renew them: see CONTRIBUTING.md.
"""

import hashlib
import json

from oracles import STORED

import seatwise as sw
from seatwise.models.problem.digest import digest
from seatwise.solvers.certificates.formula import Formula
from seatwise.solvers.count import symmetry
from seatwise.solvers.counting.prefixes import SearchJob
from seatwise.solvers.lowering import lower

PINS = [json.loads(line) for line in (STORED.with_name("lowering-1") / "pins.jsonl").read_text().splitlines()]


def changes(pin):
    """The fields of a pin that now come out otherwise."""
    problem = sw.parse(pin["problem"])
    model = lower(problem, "count").model
    found = {
        "digest": digest(problem),
        "model": digest(model),
        "by_seat": digest(lower(problem, "count", by_seat=True).model),
        **dict(zip(("split", "pieces"), SearchJob(model).split, strict=True)),
    }
    if "classes" in pin:
        found["classes"] = digest(next(symmetry.terms(problem, sw.Run()))[1])
    if "clauses" in pin:
        clauses = Formula(problem, pin["to_beat"], sw.Run()).clauses()
        found["clauses"] = hashlib.sha256(b"".join(clauses)).hexdigest()[:16]
    return [field for field, value in found.items() if value != pin[field]]


def test_models_splits_and_clauses_are_unchanged():
    assert len(PINS) == 342
    assert {pin["name"]: changed for pin in PINS if (changed := changes(pin))} == {}
