"""Problem files: what they mean, where their faults are, and that saving loses nothing."""

import json
import random
import tracemalloc

import jsonschema
import pytest
import yaml
from oracles import ROOT, STORED, brute_force, random_model, random_queens, random_seating

import seatwise as sw
from seatwise.models.common import limits
from seatwise.models.formats import yaml_text
from seatwise.models.storage.schema import schema

STARTERS = sorted((ROOT / "interface" / "cli" / "starters").glob("*.yaml"))
BENCH = "kind: seating\nlayout: {ring: 9}\n"
DINNER = """\
kind: seating
layout: {grid: [2, 2]}
guests:
  - {name: Ann, team: red}
  - name: Bob
    team: blue
rules:
  - rule: apart
    who:
      - Ann
      - Bob
  - {rule: share, traits: team, via: around}
  - {rule: place, who: {team: red}, at: A1}
"""


@pytest.fixture
def load(tmp_path):
    def load(text, name="problem.yaml"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return sw.load(tmp_path / name)

    return load


@pytest.fixture
def fault(load):
    def fault(*arguments):
        with pytest.raises(sw.InputError) as caught:
            load(*arguments)
        return caught.value

    return fault


@pytest.mark.parametrize("parser", [yaml_text._PARSER, yaml.BaseLoader])
def test_scalars_stay_as_typed(load, monkeypatch, parser):
    monkeypatch.setattr(yaml_text, "_PARSER", parser)
    names = ["No", "007", "12:30", "1.10", "off", "2026-01-02", "Null", "1e3"]
    text = BENCH + "guests:\n" + "".join(f"  - name: {name}\n" for name in names)
    problem = load(text + "  - {name: 'null', a: null, b: ~, c: , d: '~'}\nrules:\n")
    assert problem.roster.names == [*names, "null"]
    assert problem.guests[-1].traits == {"a": None, "b": None, "c": None, "d": "~"}


def test_json_numbers_stay_as_typed(load):
    text = '{"kind": "seating", "layout": {"ring": 2.0}, "guests": [{"name": 1.10, "t": 1e3, "u": null}]}'
    assert load(text, "p.JSON").guests == (sw.Guest(name="1.10", t="1e3", u=None),)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1254"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(load, encoding, line_end):
    text = "kind: seating\nlayout:\n  map: |\n    .#\n    ..\nguests: [Ayşe Yılmaz, Çağla]\n"
    problem = load(text.replace("\n", line_end).encode(encoding))
    assert (problem.roster.names, problem.room.seats) == (["Ayşe Yılmaz", "Çağla"], ("A1", "B1", "B2"))


def test_aliases_and_merges(load):
    problem = load(BENCH + "guests:\n  - &a {name: Ann, team: &t red}\n  - {<<: *a, name: Bo, hat: *t}\n")
    assert problem.guests[1] == sw.Guest(name="Bo", team="red", hat="red")


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("      - Bob", "      - Bobb", 11, "unknown guest 'Bobb'; did you mean 'Bob'?"),
        ("      - Bob", "       - Bob", 11, "indent the two alike"),
        ("who:\n      - Ann\n      - Bob", "who: #3", 9, "in quotes if it starts with #"),
        ("traits: team", "traits: taem", 12, "did you mean 'team'?"),
        ("via: around", "via: arund", 12, "did you mean 'around'?"),
        ("via: around", "via: table", 12, "this layout has no `table`"),
        ("at: A1", "at: A11", 13, "did you mean 'A1'?"),
        ("{team: red}, at", "{team: rde}, at", 13, "did you mean 'red'?"),
        ("rule: apart", "rule: appart", 8, "did you mean 'apart'?"),
        ("    who:", "    woh:", 9, "did you mean 'who'?"),
        ("rules:", "rulez:", 7, "did you mean 'rules'?"),
        ("kind:", "knid:", 1, "did you mean 'kind'?"),
        ("name: Bob", "name: Ann", 5, "two guests are named 'Ann'"),
        ("[2, 2]", "[2, two]", 2, "expected a whole number, not 'two'"),
        ("    team: blue", "    name: Bo", 6, "the key 'name' is given twice"),
        ("    team: blue", "\tteam: blue", 6, "indent with spaces"),
        ("name: Ann,", "name: Lee, Ann,", 4, "quote text that has a comma"),
        ("name: Bob", 'name: "Bob', 5, "not valid YAML"),
        ("name: Bob", "name: *Bob", 5, "put the text in quotes"),
        ("name: Bob", "name: !!python/name:os.getcwd ''", 5, "as a tag"),
        ("name: Bob", "name: B\x07b", 5, "control character"),
        ("kind: seating", "kind:\xa0seating", 2, "no-break spaces"),
        ("rules:", "---\nrules:", 7, "second document"),
        ("kind: seating", "kind: cinema\nformat: 2", 2, "upgrade Seatwise"),
    ],
)
def test_a_fault_has_its_line_and_mend(fault, old, new, line, words):
    error = fault(DINNER.replace(old, new))
    assert words in error.cause
    assert f"problem.yaml, line {line}" in str(error)


@pytest.mark.parametrize(
    ("last", "words"),
    [
        ('"n": 4}', "given twice"),
        ('"board": NaN}', "NaN is not JSON"),
        ('"attacks": ["king", "kinght"]}', "did you mean 'knight'?"),
        ("'attacks': []}", "not valid JSON"),
    ],
)
def test_faults_in_json(fault, last, words):
    error = fault('{\n\t"kind": "queens",\n\t"n": 4, "$schema": "[\\"{,",\n\t' + last, "p.json")
    assert (error.line, words in error.cause) == (4, True)


@pytest.mark.parametrize(
    "picture",
    ["\n  ..\n  #.", " ..", " #.", " >\n  ..\n  ..", "\n  - ..\n  - '..'", "\n  - '..'\n  - #.", ' "..\n  .."'],
)
def test_pictures_that_yaml_would_mangle(fault, picture):
    assert "`|` block" in fault(f"kind: queens\nn: 2\nboard:{picture}\n").cause
    indented = picture.replace("\n", "\n  ")
    assert "`|` block" in fault(f"kind: seating\nguests: []\nlayout:\n  map:{indented}\n").cause


@pytest.mark.parametrize("picture", [" |\n  #.\n  .Q", " ['#.', '.Q']", ' "#.\\n.Q"', " '#.\n\n  .Q'"])
def test_pictures_that_yaml_keeps(load, picture):
    assert load(f"kind: queens\nboard:{picture}\n").board == ("#.", ".Q")


def test_a_faulty_row_has_its_own_line(fault):
    assert fault("kind: queens\nboard: |\n  ...\n  .x.\n  ...\n").line == 4
    assert fault("kind: seating\nguests: []\nlayout:\n  map: |\n     ..\n    #..\n").line == 6
    assert fault("kind: seating\nguests: []\nlayout:\n  map: |\n     #a#\n    #b#\n").line == 6


def _alias_bomb():
    levels = (f"l{i}: &l{i} [{', '.join([f'*l{i - 1}'] * 9)}]\n" for i in range(1, 12))
    return "l0: &l0 [x, x]\n" + "".join(levels)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        pytest.param(_alias_bomb(), "p.yaml", id="aliases"),
        pytest.param(f"a: &a {'x' * 10**5}\nb: [{'*a, ' * 999}]", "p.yaml", id="aliased text"),
        pytest.param(
            "l0: &l0 []\n" + "".join(f"l{i + 1}: &l{i + 1} [*l{i}]\n" for i in range(99)), "p.yaml", id="chain"
        ),
        pytest.param("[" * 10**5, "p.yaml", id="deep YAML"),
        pytest.param("[" * 10**5, "p.json", id="deep JSON"),
        pytest.param("[" + "0," * limits.NODES + "0]", "p.json", id="long JSON"),
        pytest.param("[" + "0," * limits.NODES + "0,0]", "p.yaml", id="long YAML"),
        pytest.param(" " * (limits.FILE_BYTES + 1), "p.yaml", id="large"),
    ],
)
def test_limits_are_met_in_little_memory(fault, text, name):
    tracemalloc.start()
    try:
        assert "limit" in fault(text, name).cause
        assert tracemalloc.get_traced_memory()[1] < 3 * limits.FILE_BYTES
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "text",
    [
        "kind: queens\nn: 10001",
        "kind: seating\nguests: []\nlayout: {grid: [10000, 10000]}",
        "kind: seating\nguests: []\nlayout: {tables: [{seats: 10000, count: 10000}]}",
        BENCH + "guests: [{name: a, copies: 100000}, b]",
        "kind: model\nvariables: [{name: x, domain: {min: 0, max: 100000000000000000}}]",
    ],
)
def test_sizes_past_the_limits(fault, text):
    assert "000" in fault(text).cause


def test_files_that_are_not_problems(fault, tmp_path):
    assert "empty" in fault(" \n").cause
    assert "not a sheet" in fault("name\nAnn\n", "guests.csv").cause
    for path in (tmp_path, tmp_path / "absent.yaml", None):
        with pytest.raises(sw.InputError):
            sw.load(path)


@pytest.fixture(scope="module")
def validator():
    jsonschema.Draft202012Validator.check_schema(schema())
    return jsonschema.Draft202012Validator(schema())


@pytest.mark.parametrize("name", ["saved.yaml", "saved.json"])
def test_random_problems_are_saved_whole(tmp_path, validator, name):
    for seed in range(24):
        for problem in (random_queens(seed), random_seating(seed, seed % 2), random_model(seed, seed % 2)):
            problem.save(tmp_path / name)
            assert sw.load(tmp_path / name) == problem == sw.parse(problem.to_dict())
            validator.validate(yaml.safe_load((tmp_path / name).read_text()))


@pytest.mark.parametrize("name", ["saved.yaml", "saved.json"])
def test_any_text_is_saved(tmp_path, name):
    rng = random.Random(0)
    pieces = [*"a ,:#-?'\"\\[]{}&*!|>%@`\n\r\t\0\x1b\x85\xa0\u2028\ufeff\uffffş김😀~", "null", "<<", "No", "007"]
    texts = {"".join(rng.choices(pieces, k=rng.randint(1, 4))).strip() for _ in range(600)} | {"x y" * 500}
    texts = sorted(texts - {""})
    guests = [{"name": text, text: [text], "blank": None} for text in texts]
    for rows in ([" .", "", "é# "], ["#.", "--"], ["", "."], ["---", "..."]):
        problem = sw.Seating(layout={"map": rows}, guests=guests, rules=[sw.Apart(who=texts)])
        problem.save(tmp_path / name)
        assert sw.load(tmp_path / name) == problem
        guests, texts = guests[:1], texts[:1]


def test_a_saved_file_reads_well(tmp_path):
    sw.Seating(layout={"map": ["#.", ".."]}, guests=["No"], rules=[sw.Apart(via="row")]).save(tmp_path / "p.yaml")
    assert (tmp_path / "p.yaml").read_text() == (
        "format: 1\nkind: seating\nlayout:\n  map: |\n    #.\n    ..\n"
        "guests:\n- {name: 'No'}\nrules:\n- {rule: apart, via: row}\n"
    )


def test_saving_writes_sheets_inline(tmp_path):
    problem = sw.load(STORED / "classroom.yaml")
    problem.save(tmp_path / "alone.json")
    saved = json.loads((tmp_path / "alone.json").read_text("utf-8"))
    assert saved["guests"][1] == {"name": "007", "team": "red", "clubs": ["chess"], "needs": None}
    assert saved["rules"][-1]["pairs"] == [["No", "007", 3], ["No", "NA", -1], ["007", "NA", 5]]


@pytest.mark.parametrize(
    ("name", "count", "best"),
    [("queens.yaml", 3, None), ("classroom.yaml", 12, 6), ("dinner.json", 36, None), ("model.yaml", 6, 11)],
)
def test_format_1_keeps_its_meaning(name, count, best):
    """These files stand for what users have stored. Never edit them."""
    scores = [verdict.score for verdict in brute_force(sw.load(STORED / name)).values()]
    assert (len(scores), None if None in scores else max(scores)) == (count, best)


@pytest.mark.parametrize(
    "path", STARTERS + sorted(set(STORED.glob("*.yaml")) - set(STORED.glob("*-solution.*"))), ids=lambda path: path.name
)
def test_the_schema_accepts_what_files_hold(validator, path):
    validator.validate(yaml.safe_load(path.read_text("utf-8")))


@pytest.mark.parametrize(
    ("old", "new"),
    [("rules:", "rulez:"), ("rule: apart", "rule: appart"), ("traits:", "trait:"), ("[2, 2]", "[2]"),
     ("around", "round"), ("name: Bob", "nom: Bob"), ("kind: seating", "")],
)  # fmt: skip
def test_the_schema_refuses_mistakes(validator, old, new):
    assert validator.is_valid(yaml.safe_load(DINNER))
    assert not validator.is_valid(yaml.safe_load(DINNER.replace(old, new)))
