"""The printed views hold every name and nothing private. test_on_paper.py prints them."""

import html
import random
import re
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import pytest
from oracles import random_seating
from parties import CLASS, WEDDING, plan

import seatwise as sw
from seatwise.pictures import VIEWS, page, svg
from seatwise.pictures.areas import areas_of
from seatwise.pictures.handout import Handout
from seatwise.pictures.views.chart import chart
from seatwise.pictures.views.desks import desks
from seatwise.pictures.views.lists import by_name, by_place
from seatwise.pictures.views.parts import LANDSCAPE, PORTRAIT

FOR_GUESTS = [None, "chart", "list", "tables", "cards"]
both_forms = pytest.mark.parametrize("form", [page, svg])


def seated(layout, guests, rules=(), **printing):
    problem = sw.Seating(layout=layout, guests=guests, rules=rules, print=printing)
    names = [guest.name for guest in problem.guests for _ in range(guest.copies)]
    return sw.check(problem, dict(zip(problem.room.seats, names, strict=False))).solution


def handout(solution):
    return Handout.of(solution.problem, solution)


def texts(source):
    return [html.unescape(text) for text in re.findall(">([^<]+)<", re.sub("<style>.*</style>", "", source))]


def lettering(drawing):
    """Each line of text, with its place on the page and its size."""

    def walk(element, x, y, scale):
        if step := re.fullmatch(r"translate\((\S+) (\S+?)\)(?:scale\((\S+)\))?", element.get("transform", "")):
            x, y, scale = x + scale * float(step[1]), y + scale * float(step[2]), scale * float(step[3] or 1)
        if element.tag == "text":
            right, down, size = (scale * float(element.get(key)) for key in ("x", "y", "font-size"))
            yield element.text, x + right, y + down, size
        for child in element:
            yield from walk(child, x, y, scale)

    return list(walk(ElementTree.fromstring(f"<g>{drawing.body}</g>"), 0, 0, 1))


def positions(solution):
    (only,) = chart(handout(solution), [PORTRAIT])
    return {words: (x, y) for words, x, y, _ in lettering(only.drawing)}


def private_party(medical="epilepsy", rules=None):
    guests = [{"name": "Orla", "medical": medical, "meal": "fish"}, {"name": "Piet", "phone": "555"}, "Runa"]
    secret = [
        sw.Place(who={"medical": medical}, at="A1"),
        sw.Place(who="Piet", at="A2"),
        sw.Apart(who=["Piet", "Runa"], weight=1),
        sw.Affinity(pairs=[("Orla", "Piet", 77)]),
    ]
    printing = {"show": "meal", "sort_by": "medical"}
    return sw.Seating(layout={"grid": [1, 3]}, guests=guests, rules=secret if rules is None else rules, print=printing)


@pytest.fixture(scope="module")
def answers():
    problem = private_party()
    result = sw.solve(problem, backend="python-constraint")
    repair = sw.repair(problem, {"A2": "Orla", "A1": "Piet"}, backend="python-constraint")
    sample = sw.Sample(problem=problem, status="solved", solutions=(result.solution,), uniform=True, stats=result.stats)
    return [result, result.solution, repair, sample]


@both_forms
@pytest.mark.parametrize("view", FOR_GUESTS)
def test_what_guests_see_does_not_depend_on_rules_scores_or_private_traits(answers, form, view):
    innocent = sw.check(private_party("hay fever", rules=[]), answers[1]).solution
    for answer in answers:
        assert form(answer, view=view) == form(innocent, view=view)
    source = form(innocent, view=view)
    assert {"Orla", "Piet", "Runa"} <= {*texts(source)}
    assert not re.search("hay fever|medical|phone|score|rule|wish|unmet", source)
    assert ("fish" in source) == (view in ("tables", "cards"))


@both_forms
def test_the_report_is_full(answers, form):
    verdict = sw.check(answers[0].problem, answers[1])
    for source in (form(answer, view="report") for answer in (verdict, *answers)):
        for part in ("score 76", "should sit apart", "medical: epilepsy"):
            assert part in source
        assert "phone" not in source
    assert "Orla: A2 → A1" in form(answers[2], view="report")
    assert "epilepsy" not in form(verdict, view="chart")
    broken = sw.check(verdict.problem, {"A3": "Orla"})
    assert all(violation.message in texts(form(broken, view="report")) for violation in broken.violations)


@both_forms
def test_a_result_without_a_solution_keeps_its_reason_for_the_report(answers, form):
    result = replace(answers[0], status="impossible", solution=None, reason="those with epilepsy have no seat")
    assert "there is no solution" in form(result)
    assert "epilepsy" not in form(result)
    assert "epilepsy" in form(result, view="report")


@both_forms
@pytest.mark.parametrize("view", VIEWS)
def test_an_unfinished_plan_says_so(form, view):
    assert "1 guest without a seat" in form(seated({"ring": 2}, ["Ann", "Bo", "Cy"]), view=view)


@both_forms
def test_the_ferry_shows_its_traits(form):
    ferry = sw.ferry(level=1)
    solution = seated(ferry.layout, ferry.guests, ferry.rules)
    assert 'href="#sw-hair-bald-tuft"' in form(solution)
    assert "hair: bald tuft; eyes: sunglasses; nose: blue; feet: bicycle" in form(solution)
    assert "propeller" in form(solution, view="tables")


def listed(guests, **printing):
    (listing,) = by_name([handout(seated({"grid": [8, 8]}, guests, **printing))])
    return [(block.heading, name) for block in listing.blocks for name, _ in block.rows]


def test_the_list_runs_from_a_to_z():
    names = ["Émile Quill", "G2", "G10", "Łucja Birch", "Mab Sedge", "Øyvind Fenwick", "piet Marl", "Zed Marl"]
    assert [name for _, name in listed(names[::-1])] == names
    letters = {name: letter for letter, name in listed([*names, *(f"A{i}" for i in range(40)), "Йозеф", "김민준"])}
    assert [letters[name] for name in (*names, "Йозеф", "김민준")] == [*"EGGLMOPZЙ", ""]


def test_the_list_can_go_by_surname():
    names = ["Zed Ash", "Zed Ash +1", "Birch, Tom", "Al Cole Jr.", "Bo van Dyk", "Madonna", "Ann Oak (Ash)"]
    assert [name for _, name in listed(names[::-1], sort_by="surname")] == names
    guests = [{"name": "Gabriel García Márquez", "Surname": "García Márquez"}, "Ann Lee"]
    assert [name for _, name in listed(guests[::-1], sort_by="surname")] == ["Gabriel García Márquez", "Ann Lee"]


def test_the_letters_of_the_list_do_not_give_a_private_trait_away():
    guests = [{"name": f"G{i}", "set": ["Low", "High", None][i % 3]} for i in range(48)]
    assert listed(guests, sort_by="set")[::16] == [("", "G1"), ("", "G0"), ("", "G2")]
    assert listed(guests, sort_by="set", show="set")[::16] == [("H", "G1"), ("L", "G0"), ("", "G2")]


def test_tables_have_their_totals():
    guests = [
        {"name": "Ann", "meal": "Fish", "avoids": ["nuts", "egg"]},
        {"name": "Child", "copies": 2, "meal": "fish", "avoids": "egg"},
        {"name": "Bo", "meal": "beef"},
        {"name": "Cy", "meal": "fish"},
    ]
    layout = {"tables": [{"seats": 4, "name": "Top"}, {"seats": 2, "shape": "open"}, {"seats": 2}]}
    (listing,) = by_place(handout(seated(layout, guests, show=["meal", "avoids"])))
    top, second = listing.blocks
    assert (top.heading, top.rows[0], second.rows) == (
        "Top",
        ("1", "Ann", "Fish", "nuts, egg"),
        [("", "Cy", "fish", "")],
    )
    totals = [line.replace("\xa0", " ") for line in (*top.totals, *listing.notes)]
    assert totals[:3] == ["4 guests", "meal: beef ×1, fish ×3", "avoids: egg ×3, nuts ×1, blank ×1"]
    assert totals[3].startswith("In all: 5 guests · meal: beef ×1, fish ×4")


@pytest.mark.parametrize(
    ("layout", "headings"),
    [
        ({"grid": [2, 13]}, [["Row A", "Row B"]]),
        ({"ring": 26}, [[""]]),
        ({"rooms": {"Hall": {"grid": [2, 10]}, "Lab": {"ring": 6}}}, [["Hall · Row A", "Hall · Row B"], ["Lab"]]),
        ({"rooms": {name: {"grid": [3, 3]} for name in "XYZ"}}, [["X", "Y", "Z"]]),
    ],
)
def test_a_block_is_a_table_a_row_or_a_room(layout, headings):
    guests = [{"name": f"G{i}", "number": i} for i in range(26)]
    listings = list(by_place(handout(seated(layout, guests, show="number"))))
    assert [[block.heading for block in listing.blocks] for listing in listings] == headings
    assert all(len(block.totals) == 1 for listing in listings for block in listing.blocks)  # a number has none


@pytest.mark.parametrize("layout", [{"grid": [2, 2]}, {"ring": 4}, {"tables": [{"seats": 4, "shape": "long"}]}])
def test_turned_is_half_a_turn_and_no_mirror(layout):
    names = ["Ann", "Bob", "Cy", "Dee"]
    plain, turned = (positions(seated(layout, names, turned=turned)) for turned in (False, True))
    for a, b in combinations(names, 2):
        for axis in (0, 1):
            assert plain[a][axis] - plain[b][axis] == pytest.approx(turned[b][axis] - turned[a][axis], abs=1)
    assert page(seated(layout, names), turned=True) == page(seated(layout, names, turned=True))


@pytest.mark.parametrize("size", [6, 7, 18, 40])
def test_a_round_table_runs_clockwise_in_every_form(size):
    names = [f"G{i}" for i in range(size)]
    at = positions(seated({"ring": size}, names))
    ring = [complex(*at[name]) for name in names]
    ring = [point - sum(ring) / size for point in ring]
    assert all((after / before).imag > 0 for before, after in zip(ring, [*ring[1:], ring[0]], strict=True))


@pytest.mark.parametrize(
    "layout",
    [
        WEDDING,
        CLASS,
        {"grid": [1, 60]},
        {"grid": [60, 1]},
        {"grid": [14, 14], "stagger": True},
        {"ring": 400},
        {"tables": [{"seats": n, "shape": s} for n in (2, 20, 60) for s in ("row", "round", "long", "open")]},
        {"tables": [{"seats": 400, "shape": "open"}]},
        {"seats": list("abcde"), "edges": [["a", "b"], ["b", "c"], ["c", "a"]]},
        sw.Layout.from_positions([(i * 1.3 % 17, i * 0.11) for i in range(90)]),
        {"rooms": {f"Room {i}": {"grid": [1, 2]} if i % 2 else {"ring": 3} for i in range(40)}},
    ],
)
def test_a_chart_has_every_name_on_its_paper_and_each_table_on_one_page(layout):
    room = sw.Seating(layout=layout, guests=()).room
    solution = plan(layout, len(room.seats), title="A title that goes on. " * 9)
    page_of = {}
    for number, (drawing, paper, _) in enumerate(chart(handout(solution), [PORTRAIT, LANDSCAPE])):
        assert drawing.width <= paper.width and round(drawing.height) <= paper.height
        lines = lettering(drawing)
        assert all(0 <= x <= drawing.width and 0 <= y <= drawing.height and size >= 12 for _, x, y, size in lines)
        assert not any("…" in words for words, *_ in lines)
        page_of |= dict.fromkeys(texts(drawing.body), number)
    assert page_of.keys() >= {*solution.values()}
    for table in room.tables:
        assert len(table.seats) > 100 or len({page_of[solution[room.seats[seat]]] for seat in table.seats}) == 1


@pytest.mark.parametrize("seed", range(10))
def test_desks_at_any_points_do_not_overlap(seed):
    rng = random.Random(seed)
    (area,) = areas_of(sw.Layout.from_positions([(rng.uniform(0, 5), rng.uniform(0, 3)) for _ in range(12)]))
    spots = desks(area, ["1"] * 12, ["Bartholomew Zimmermann"] * 12, 1, figures=False)
    assert not any(a.box.overlaps(b.box) for a, b in combinations(spots, 2))


@pytest.mark.parametrize("words", range(4, 40, 5))
def test_a_title_of_any_length_leaves_room_for_the_chart(words):
    solution = seated({"grid": [6, 9]}, ["Ann"], title="Word " * words)
    assert all(round(d.height) <= paper.height for d, paper, _ in chart(handout(solution), [PORTRAIT, LANDSCAPE]))


def test_a_class_is_on_one_page():
    assert len(list(chart(handout(plan(CLASS, 30)), [PORTRAIT, LANDSCAPE]))) == 1


@pytest.mark.parametrize(
    "text",
    [
        "</style><script>alert(1)</script>",
        '"}<img src=x onerror=alert(1)>',
        "]]>&amp;",
        "a\x00\n\u202eb",
        "مريم 김민준",
    ],
)
@both_forms
def test_any_text_stays_text(text, form):
    layout = {"rooms": {text: {"tables": [{"seats": 2, "name": text}]}, "b": {"seats": [text], "edges": []}}}
    guests = [{"name": text, text: text}, "Bo", "Cy"]
    source = form(seated(layout, guests, [sw.Differ()], title=text, show=text), view=VIEWS)
    assert not re.search("<script|<img|[\x00-\x09\x0b-\x1f\u202e]", source)
    assert source.count("</style>") == 1
    assert not text.isprintable() or text in texts(source)
    if form is svg:
        ElementTree.fromstring(source)


@pytest.mark.parametrize("layout", [{"grid": [2, 2]}, {"ring": 4}, {"tables": [{"seats": 4, "shape": "open"}]}])
def test_a_name_longer_than_any_page_is_whole_in_the_list(layout):
    solution = seated(layout, ["W" * 3000, "Bo"])
    assert all(drawing.height <= paper.height for drawing, paper, _ in chart(handout(solution), [PORTRAIT]))
    assert "W" * 3000 in texts(page(solution, view="list"))


@pytest.mark.parametrize("seed", range(25))
def test_every_view_of_a_random_plan_names_all_who_are_seated(seed):
    problem = random_seating(seed, scored=True)
    solution = seated(problem.layout, problem.guests, problem.rules)
    for view in VIEWS:
        assert {*solution.values()} <= {*ElementTree.fromstring(svg(solution, view=view)).itertext()}
        assert {*solution.values()} <= {*texts(page(solution, view=view))}


@pytest.mark.parametrize("view", VIEWS)
@both_forms
def test_a_plan_with_nobody_in_it_can_be_drawn(form, view):
    assert "Seating plan" in form(seated({"grid": [2, 2]}, []), view=view)


def test_a_view_that_cannot_be_given_is_refused(tmp_path):
    problem = private_party()
    assert "A3" in texts(page(problem.layout, view="chart"))
    assert "epilepsy" not in page(problem, view="chart")
    for value, options, message in [
        (problem, {"view": "crads"}, "view: unknown view 'crads'; did you mean 'cards'"),
        (problem, {"view": "cards"}, "`cards` needs a solution"),
        (sw.Queens(n=4), {"view": "list"}, "`list` is for a seating"),
        (sw.Queens(n=4), {"turned": True}, "turned: this is for the view `chart`"),
    ]:
        with pytest.raises(sw.InputError, match=message):
            sw.draw(value, tmp_path / "a.html", **options)
    assert not list(tmp_path.iterdir())
