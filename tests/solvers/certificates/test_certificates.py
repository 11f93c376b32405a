"""What is certified is true and verifies, and nothing else verifies."""

import json
import zipfile
from random import Random

import pytest
from oracles import brute_force, random_model, random_queens, random_seating

import seatwise as sw
from seatwise import cp
from seatwise.cli import main
from seatwise.models.common import limits
from seatwise.solvers.certificates import certify
from seatwise.solvers.certificates.arguments import ARGUMENTS, Crowd

NAMES = [f"G{number}" for number in range(41)]
TABLES = {"tables": [{"seats": 10, "count": 5}]}
NO_ROOM = sw.Queens(n=7, attacks=["diagonal", "knight"])
BENCH = sw.Seating(layout={"grid": [1, 4]}, guests=NAMES[:4], rules=[sw.Apart(who=NAMES[:3], weight=1)])


def seating(layout, *rules):
    return sw.Seating(layout=layout, guests=NAMES, rules=rules)


COUNTED = {
    "full": seating({"grid": [5, 8]}),
    "confined": seating({"grid": [8, 10]}, sw.Place(who=NAMES, at={"row": list("ABCD")})),
    "party": seating(TABLES, sw.Together(who=NAMES[:11], via="table")),
    "foes": seating(TABLES, sw.Apart(who=NAMES[:6], via="table")),
    "quota": seating(TABLES, sw.Quota(who=NAMES[:11], per="table", max=2)),
    "neighbours": seating({"grid": [1, 41]}, sw.Apart(who=NAMES[:7], others=NAMES[:-1])),
    "rows": sw.Queens(board=["." * 19 + "#" * 11] * 20 + ["." * 30] * 10),
    "values": sw.Model(constraints=[cp.all_different(cp.array("x", 30, range(29)))]),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "proof.zip"


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewrite(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def edited(content, **changes):
    return json.dumps(json.loads(content) | changes).encode()


def refusal(problem, path, members):
    rewrite(path, members)
    found = sw.verify(problem, path)
    assert not found and found.score is None
    return found.reason


@pytest.mark.parametrize("maker", [random_seating, random_model, lambda seed, scored: random_queens(seed)])
def test_the_claim_is_that_of_brute_force_and_verifies(maker, path):
    for seed in range(50):
        problem = maker(seed, scored=seed % 2)
        scores = [verdict.score for verdict in brute_force(problem).values()]
        status = "impossible" if not scores else "optimal" if problem.scored else "solved"
        best = max(scores, key=lambda score: problem.sense * score) if status == "optimal" else None
        found, checked = sw.certify(problem, path), sw.verify(sw.parse(problem.to_dict()), path)
        assert (found.status, found.score) == (status, best), seed
        assert (checked.ok, checked.claim, checked.score, checked.evidence) == (True, status, best, found.evidence), (
            seed
        )


@pytest.mark.parametrize(("problem", "status"), [(BENCH, "optimal"), (sw.Queens(n=8), "solved")])
def test_cadical_finds_what_auto_misses(problem, status, path, monkeypatch):
    monkeypatch.setattr(certify._Certifier, "_ask_auto", lambda *_: None)
    assert sw.certify(problem, path).status == sw.verify(problem, path).claim == status


def test_no_counting_argument_holds_of_a_room_that_has_a_solution():
    held = set()
    for seed in range(400):
        problem, rng = random_seating(seed), Random(seed)
        names = problem.roster.names
        crowds = [Crowd(problem, rng.sample(names, rng.randint(1, len(names)))) for _ in range(4) if names]
        holding = {name for name, argument in ARGUMENTS.items() for crowd in crowds if any(argument(crowd))}
        assert not holding or not brute_force(problem), seed
        held |= holding
    assert len(held) >= 4


def test_a_group_that_may_stay_empty_needs_nobody():
    for or_empty in False, True:
        problem = seating(TABLES, sw.Quota(who=NAMES[:4], per="table", min=2, or_empty=or_empty))
        assert any(ARGUMENTS["quota"](Crowd(problem, NAMES[:4]))) != or_empty


@pytest.mark.parametrize("name", COUNTED)
def test_counting_needs_no_search_and_no_seat_may_be_left_out(name, path, monkeypatch):
    monkeypatch.delattr(certify, "solve_within")
    problem = COUNTED[name]
    assert sw.certify(problem, path).status == sw.verify(problem, path).claim == "impossible"
    members = members_of(path)
    assert sw.verify(problem, path).ok and set(members) == {"manifest.json", "witness.json"}
    witness = json.loads(members["witness.json"])
    (witness["seats"][0] if "seats" in witness else witness["values"]).pop()
    assert "witness.json: these" in refusal(problem, path, members | {"witness.json": json.dumps(witness)})


def test_a_damaged_proof_is_refused(path):
    assert sw.certify(NO_ROOM, path).status == "impossible"
    members = members_of(path)
    lines = [line for line in members["proof.drat"].splitlines(True) if not line.startswith(b"d")]

    def verifies(proof):
        rewrite(path, members | {"proof.drat": b"".join(proof)})
        return sw.verify(NO_ROOM, path).ok

    for place in reversed(range(len(lines))):
        if verifies(shorter := lines[:place] + lines[place + 1 :]):
            lines = shorter
    assert verifies(lines) and len(lines) > 3 and lines[-1] == b"0\n"
    assert not verifies(lines[1:]) and not verifies(lines[:-1]) and not verifies([b"".join(lines)[:-9]])
    flipped = lines[0][1:] if lines[0].startswith(b"-") else b"-" + lines[0]
    assert not verifies([flipped, *lines[1:]])


def test_the_formula_in_the_file_is_not_trusted(path):
    sw.certify(sw.Queens(n=4), path)
    manifest = edited(members_of(path)["manifest.json"], claim="impossible", refutation="proof", encoding=1)
    forged = {"manifest.json": manifest, "formula.cnf": "p cnf 1 2\n1 0\n-1 0\n", "proof.drat": "0\n"}
    assert "formula.cnf is not the formula" in refusal(sw.Queens(n=4), path, forged)
    true_formula = b"".join(certify.Formula(sw.Queens(n=4), None, sw.Run()).dimacs())
    assert "line 1 does not follow" in refusal(sw.Queens(n=4), path, forged | {"formula.cnf": true_formula})


def test_a_certificate_made_in_python_holds_of_the_saved_problem(path, tmp_path):
    x, y, z = (cp.variable(name, range(20)) for name in "xyz")
    twice = (x * y == z + 400) | (x + y == z + 40)
    model = sw.Model(constraints=[twice, twice])
    assert sw.certify(model, path, workers=1).status == "impossible"
    model.save(tmp_path / "model.yaml")
    assert sw.verify(sw.load(tmp_path / "model.yaml"), path)


def test_a_worse_plan_is_not_optimal(path):
    assert sw.certify(BENCH, path).score == -1
    members = members_of(path)
    members["solution.json"] = edited(
        members["solution.json"], solution=dict(zip(BENCH.room.seats, NAMES, strict=False))
    )
    assert "claims the score -1, but shows the score -2" in refusal(BENCH, path, members)
    members["manifest.json"] = edited(members["manifest.json"], score=-2)
    members["formula.cnf"] = b"".join(certify.Formula(BENCH, -2, sw.Run()).dimacs())
    assert "proof.drat: line" in refusal(BENCH, path, members)
    members["manifest.json"] = edited(members["manifest.json"], refutation="witness")
    assert "add up to more" in refusal(
        BENCH, path, members | {"witness.json": '{"witness": "ceiling", "points": [-2]}'}
    )


def test_other_problems_formats_and_sizes(path, monkeypatch):
    sw.certify(NO_ROOM, path)
    members = members_of(path)
    assert "another problem" in refusal(sw.Queens(n=3), path, members)
    for newer in {"format": 2}, {"encoding": 2}:
        manifest = edited(members["manifest.json"], **newer)
        assert "upgrade Seatwise" in refusal(NO_ROOM, path, members | {"manifest.json": manifest})
    assert "limit of 20 MB" in refusal(NO_ROOM, path, {"manifest.json": b" " * (limits.FILE_BYTES + 1)})
    with pytest.raises(sw.InputError, match="cannot be read"):
        sw.verify(NO_ROOM, path.with_name("none.zip"))


def damaged(content, rng):
    place, size = rng.randrange(len(content)), rng.choice((1, 1, 4, 40))
    ends = [rng.randbytes(size) + content[place + size :], content[place + size :], b"", b"[9" * size + content[place:]]
    return content[:place] + rng.choice(ends)


@pytest.mark.parametrize("problem", [NO_ROOM, BENCH, COUNTED["party"], COUNTED["rows"]])
def test_seeded_damage_is_refused_clearly_or_changes_nothing(problem, path):
    true = sw.certify(problem, path)
    whole, members, refused = path.read_bytes(), members_of(path), 0
    for seed in range(150):
        rng = Random(seed)
        if seed % 2:
            path.write_bytes(damaged(whole, rng))
        else:
            name = rng.choice(sorted(members))
            rewrite(path, members | {name: damaged(members[name], rng), "../outside": ""})
        found = sw.verify(problem, path)
        assert (found.claim, found.score) == (true.status, true.score) if found else found.reason, seed
        refused += not found
    assert refused > 100 and list(path.parent.iterdir()) == [path] and not path.parent.with_name("outside").exists()


def test_out_of_time_is_unknown_and_writes_nothing(path):
    found = sw.certify(NO_ROOM, path, time_limit=0)
    assert (found.status, path.exists()) == ("unknown", False) and "time ran out" in found.reason


def test_a_best_solution_without_a_proof_is_only_solved(path, monkeypatch):
    monkeypatch.setattr(limits, "PROOF_BYTES", -1)
    found = sw.certify(BENCH, path)
    assert (found.status, sw.verify(BENCH, path).claim) == ("solved", "solved") and "not proved best" in found.reason


def test_the_commands(path, capsys):
    assert main(["certify", "queens", "--n", "3", "-o", str(path), "--time-limit", "0"]) == 3
    assert main(["certify", "queens", "--n", "3", "-o", str(path.with_suffix(".yaml"))]) == 2
    assert main(["certify", "queens", "--n", "3", "-o", str(path)]) == 0
    assert main(["verify", "queens", str(path)]) == 1
    assert "refused" in capsys.readouterr().out
    assert main(["verify", "queens", str(path), "--n", "3", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["claim"] == "impossible"
