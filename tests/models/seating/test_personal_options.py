"""Named guests, needs and earlier plans as users give them, and what is said when they go wrong."""

import jsonschema
import pytest

import seatwise as sw
from seatwise.models.storage.problems import linked_files
from seatwise.models.storage.schema import schema

PAIRS = {"tables": [{"seats": 2, "shape": "open", "count": 2}]}
NAMES = ["Ann", "Bo", "Cy", "Di"]
FIRST = {"T1.1": "Ann", "T1.2": "Bo", "T2.1": "Cy", "T2.2": "Di"}
ROUND = "kind: seating\nlayout: {tables: [{seats: 2, shape: open, count: 2}]}\nguests: [Ann, Bo, Cy, Di]\nrules:\n"


def dinner(*rules, guests=NAMES, **fields):
    return sw.Seating(layout=PAIRS, guests=guests, rules=rules, **fields)


def faults(problem, solution):
    return [violation.message for violation in sw.check(problem, solution).violations]


@pytest.mark.parametrize("suffix", ["json", "yaml", "csv", "xlsx"])
def test_plans_are_found_beside_the_problem_and_saved_inside_it(tmp_path, suffix):
    sw.save_solution(dinner(), FIRST, plan := tmp_path / f"first.{suffix}")
    rules = f"- {{rule: apart, met: &all [{plan.name}, {{file: {plan.name}}}]}}\n- {{rule: apart, met: *all}}\n"
    rules += f"- {{rule: apart, met: {plan.name}}}\n- {{rule: place, who: Ann, not_at: {{plan: {plan.name}}}}}\n"
    (file := tmp_path / "second.yaml").write_text(ROUND + rules)
    problem = sw.load(file)
    assert linked_files(file) == [plan] * 4
    assert problem.rules[2:] == (sw.Apart(met=[FIRST]), sw.Place(who="Ann", not_at={"plan": FIRST}))
    problem.save(tmp_path / "whole.yaml")
    plan.unlink()
    assert sw.load(tmp_path / "whole.yaml") == problem


def test_a_plan_may_be_a_result_a_solution_or_a_path(tmp_path):
    result = sw.solve(dinner(sw.Place(at={"plan": FIRST})))
    sw.save_solution(dinner(), result.solution, path := tmp_path / "first.csv")
    for plan in (result, result.solution, {"format": 1, "solution": FIRST}, path, str(path)):
        assert dinner(sw.Apart(met=[plan])) == dinner({"rule": "apart", "met": plan}) == dinner(sw.Apart(met=[FIRST]))
        assert dinner(sw.Place(at={"plan": plan})) == result.problem


def test_a_seat_may_be_called_file():
    rule = sw.Place(at={"plan": {"solution": {"file": "Ann"}}})
    problem = sw.Seating(layout={"seats": ["file", "edit"], "edges": []}, guests=["Ann"], rules=[rule])
    assert list(sw.solutions(sw.parse(problem.to_dict()))) == [{"file": "Ann"}]


def test_names_that_are_gone_are_passed_over(tmp_path):
    sw.save_solution(dinner(), FIRST, path := tmp_path / "first.csv")
    problem = dinner(sw.Apart(met=[path]), guests=["Ann", "Cy", "Eve"], absent=["Bo"])
    assert faults(problem, {"T1.1": "Ann", "T1.2": "Eve", "T2.1": "Cy"}) == []
    assert f"{path}: ignored 1 name not on the list: Di" in problem.notes


def test_a_plan_finds_a_namesake_who_is_the_last_one_left():
    guests = [{"name": "Ann", "house": "Oak"}, "Bo"]
    problem = dinner(sw.Apart(met=[{"T1.1": "Ann (Oak)", "T1.2": "Bo"}]), guests=guests, duplicates_by="house")
    said = "Ann (T2.1) and Bo (T2.2) have met before, and should sit apart"
    assert faults(problem, {"T2.1": "Ann", "T2.2": "Bo"}) == [said]


@pytest.mark.parametrize("cell", [["Bo", "Cy"], "Bo, Cy", " bo ;CY;", "Bo|Cy\nEve", "Roe, Di"])
def test_cells_are_read_as_people_type_them(cell):
    guests = [{"name": "Ann", "pals": cell}, "Bo", "Cy", "Roe, Di"]
    problem = dinner(sw.Near(named_in="pals"), guests=guests, absent=["Eve"])
    beside = {s["T1.2"] for s in sw.solutions(problem) if s["T1.1"] == "Ann"}
    assert beside == ({cell} if cell == "Roe, Di" else {"Bo", "Cy"})


def test_a_guest_whose_friends_are_all_absent_sits_anywhere():
    guests = [{"name": "Ann", "pals": "Bo"}, {"name": "Bo", "pals": "Ann"}, "Cy"]
    assert sw.check(dinner(sw.Near(named_in="pals"), guests=guests, absent=["Bo"]), {"T1.1": "Ann", "T2.1": "Cy"}).ok


def test_behind_holds_one_way():
    def plans(rule):
        return list(sw.solutions(sw.Seating(layout={"grid": [2, 1]}, guests=["Ann", "Bo"], rules=[rule])))

    assert plans(sw.Near(who="Ann", others="Bo", via="behind")) == [{"A1": "Bo", "B1": "Ann"}]
    assert plans(sw.Apart(who="Ann", others="Bo", via="behind")) == [{"A1": "Ann", "B1": "Bo"}]


def test_a_room_with_a_front_can_only_be_mirrored():
    rule = sw.Apart(who=["Ann", "Bo"], via="behind")
    problem = sw.Seating(layout={"grid": [2, 2]}, guests=NAMES, rules=[rule])
    assert (sw.count(problem).count, sw.count(problem, up_to_symmetry=True).count) == (16, 8)


@pytest.mark.parametrize(
    "rule",
    [
        *({"rule": name, "via": ["row", "behind"]} for name in ("share", "differ", "together")),
        *({"rule": name, "pairs": [], "via": "behind"} for name in ("allowed", "affinity")),
        sw.Require(sw.seat_of("Ann").related("Bo", via="behind")),
    ],
)
def test_other_rules_refuse_behind(rule):
    with pytest.raises(sw.InputError, match="only `near` and `apart`"):
        sw.Seating(layout={"grid": [2, 2]}, guests=NAMES, rules=[rule])


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ({"rule": "near", "named_in": "pals"}, r"rules\[0\].named_in: 'Ann' names the unknown guest 'Boo'.*'Bo'"),
        ({"rule": "near", "same": "pal"}, r"rules\[0\].same: unknown trait"),
        ({"rule": "place", "needs": "pals"}, r"rules\[0\].needs: no seat has the trait 'pals'; call the seats' trait"),
        ({"rule": "apart", "met": [FIRST, {"T3.1": "Bo"}]}, r"rules\[0\].met\[1\]: .*'T3.1', which the layout lacks"),
        ({"rule": "apart", "met": [7]}, r"rules\[0\].met\[0\]: expected a plan's file"),
        ({"rule": "apart", "met": [None]}, "there is no solution here"),
        ({"rule": "apart", "met": ["nowhere.csv"]}, "^nowhere.csv: cannot be read"),
        ({"rule": "place", "at": {"plan": FIRST, "table": "T1"}}, r"rules\[0\].at: `plan` stands alone"),
    ],
)
def test_faults_are_placed_and_named(rule, said):
    with pytest.raises(sw.InputError, match=said):
        dinner(rule, guests=[{"name": "Ann", "pals": "Boo"}, "Bo"])


def test_a_fault_of_the_layout_is_not_blamed_on_a_rule_that_names_a_file():
    with pytest.raises(sw.InputError, match=r"^layout"):
        sw.Seating(layout={"ring": 0}, guests=NAMES, rules=[{"rule": "apart", "met": "first.csv"}])


def test_needs_are_named_when_they_are_not_met():
    layout = {"grid": [1, 2], "traits": [{"at": "A1", "access": ["Power", "ramp"]}, {"at": "A2", "access": "power"}]}
    guests = [{"name": "Ann", "access": ["power", "RAMP"]}, "Bo"]
    problem = sw.Seating(layout=layout, guests=guests, rules=[sw.Place(needs="access")])
    assert list(sw.solutions(problem)) == [{"A1": "Ann", "A2": "Bo"}]
    assert faults(problem, {"A1": "Bo", "A2": "Ann"}) == ["Ann (A2) needs ramp, which that seat lacks"]
    problem = problem.replace(guests=[{"name": "Ann", "access": "power; ramp"}])
    assert any("no seat's access is 'power; ramp'" in note and "`lists: [access]`" in note for note in problem.notes)


def test_an_explanation_does_not_quote_whole_plans():
    found = sw.explain(dinner(sw.Apart(met=[FIRST]), sw.Place(at={"plan": FIRST})))
    assert "(apart, met in 1 earlier plan) and rules[1] (place, at their earlier seat)" in found.reason
    assert set(found.guests) in ({"Ann", "Bo"}, {"Cy", "Di"})


def test_the_schema_knows_the_options():
    is_valid = jsonschema.Draft202012Validator(schema()).is_valid
    rules = [
        {
            "rule": "apart",
            "met": ["a.csv", {"file": "b.xlsx", "sheet": "Two"}, FIRST],
            "same": "paper",
            "via": "behind",
        },
        {"rule": "near", "named_in": "pals", "other": "team"},
        {"rule": "place", "needs": "access", "at": {"plan": FIRST}, "not_at": {"plan": {"file": "a.csv"}}},
    ]
    assert is_valid(dinner().to_dict() | {"rules": rules})
    assert not is_valid(dinner().to_dict() | {"rules": [{"rule": "apart", "met": [7]}]})


def test_needs_find_seats_as_selectors_do_and_none_is_no_need():
    guests = [{"name": name, "table": table} for name, table in zip(NAMES, ["2", "none", "T2", "-"], strict=True)]
    problem = dinner(sw.Place(needs="table"), guests=guests)
    assert list(sw.solutions(problem)) == [{"T1.1": "Bo", "T1.2": "Di", "T2.1": "Ann", "T2.2": "Cy"}]
    assert faults(problem, FIRST) == ["Ann (T1.1) needs 2, which that seat lacks"]


def test_names_may_be_joined_by_and_or_be_none():
    cells = ["Bo and Cy", "none", "Di & Ann", "n/a"]
    guests = [{"name": name, "foes": cell} for name, cell in zip(NAMES, cells, strict=True)]
    assert {plan["T1.1"] + plan["T1.2"] for plan in sw.solutions(dinner(sw.Apart(named_in="foes"), guests=guests))} == {
        "AnnDi",
        "BoCy",
    }
