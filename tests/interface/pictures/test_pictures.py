"""Pictures say what is true, hold any text as text, and stay small."""

import base64
import math
import random
import re
import subprocess
import sys
from dataclasses import replace
from html.parser import HTMLParser
from itertools import combinations, product
from xml.etree import ElementTree

import pytest
from oracles import random_model, random_queens, random_seating

import seatwise as sw
from seatwise import cp, pictures
from seatwise.models.checker.queens import attacks
from seatwise.models.common.display import Displayable
from seatwise.models.storage.ferry import TRAITS
from seatwise.pictures import glyphs
from seatwise.pictures.board import attacked
from seatwise.pictures.contents import sheet_of
from seatwise.pictures.kinds import drawn, size_of
from seatwise.pictures.lettering import width_of, wrap
from seatwise.pictures.scene import Scene
from seatwise.pictures.shapes import Box
from seatwise.solvers.cross_check.results import Difference

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = [
    "<script>alert(1)</script>",
    '"><img src=x onerror=alert(1)>',
    "]]>&amp;",
    "a\x00b\x1b[31m\uffff",
    "two\nlines",
    "\u202eevil",
    "김민준",
    "مريم",
    "W" * 5000,
]


class Html(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = [], []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text.append(data)

    def images(self):
        sources = (attributes["src"] for tag, attributes in self.tags if tag == "img")
        return [ElementTree.fromstring(base64.b64decode(source.split(",")[1])) for source in sources]


def diagram(value):
    return drawn(sheet_of(value).scenes[0]).body


def words(value):
    return [element.text for element in ElementTree.fromstring(f"<g>{diagram(value)}</g>").iter("text")]


def shown(value):
    return " ".join(Html(value._repr_html_()).text)


def in_order(problem):
    names = [guest.name for guest in problem.guests for _ in range(guest.copies)]
    return sw.check(problem, dict(zip(problem.room.seats, names, strict=False)))


def centres(layout, guests=()):
    boxes = drawn(Scene(sw.Seating(layout=layout, guests=guests))).seats
    return {seat: box.centre for seat, box in boxes.items()}


@pytest.mark.parametrize("seed", range(60))
def test_every_form_of_random_problems_and_verdicts_is_well_formed(seed):
    rng = random.Random(seed)
    seating, queens, model = random_seating(seed, scored=True), random_queens(seed), random_model(seed, True)
    verdicts = [
        in_order(seating),
        sw.check(queens, [rng.choice([None, -1, *range(queens.n)]) for _ in range(queens.n)]),
        sw.check(model, {x.name: rng.randrange(3) for x in model.variables}),
    ]
    for value in [seating.layout, *(part for v in verdicts for part in (v, v.problem, v.solution))]:
        assert ElementTree.fromstring(pictures.svg(value)).tag == f"{SVG}svg"
        assert len(Html(value._repr_html_()).images()) == 1
        assert pictures.page(value).startswith("<!doctype html>")
    for verdict in verdicts:
        assert verdict.status.title() in shown(verdict)
        assert all(violation.message in shown(verdict) for violation in verdict.violations[:12])


@pytest.mark.parametrize("names", [["Al"], ["Bartholomew Featherstonehaugh"]])
@pytest.mark.parametrize(
    "layout",
    [
        {"grid": [3, 4], "stagger": True},
        {"map": ["a.#b", " ..b"]},
        *({"ring": size} for size in (1, 2, 3, 7, 12, 20, 21, 60)),
        {"tables": [{"seats": n, "shape": s} for n in (2, 6, 10, 30) for s in ("round", "long", "open")]},
        {"seats": list("abcde"), "edges": [["a", "b"], ["b", "c"], ["c", "a"]]},
        {"seats": ["a"], "edges": []},
        sw.Layout.from_positions([(0, 0), (0, 0), (1e-9, 0), (1, 0), (2, 0.5), (3, 0), (1e11, 5)]),
    ],
)
def test_seats_neither_overlap_nor_leave_the_picture(layout, names):
    drawing = drawn(Scene(sw.Seating(layout=layout, guests=names)))
    boxes = [*drawing.seats.values(), *drawing.waiting.values()]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(0 <= x <= drawing.width - w and 0 <= y <= drawing.height - h for x, y, w, h in boxes)
    assert drawing.width < 2500


def test_seats_stand_where_they_are_in_the_room():
    at = centres({"grid": [2, 2], "stagger": True})
    assert at["B1"][0] == (at["A1"][0] + at["A2"][0]) / 2
    assert at["B1"][1] > at["A1"][1] == at["A2"][1]
    at = centres({"tables": [{"seats": 6, "shape": "long"}]})
    assert at["T1.1"][0] == at["T1.4"][0] < at["T1.2"][0]
    at = centres(sw.Layout.from_positions([(0, 0), (3, 0), (0, 4)]))
    assert math.dist(at["2"], at["3"]) / math.dist(at["1"], at["2"]) == pytest.approx(5 / 3)


def test_a_link_shows_the_value_that_neighbours_share():
    guests = [
        {"name": "Ann", "hobby": ["Golf", "Chess"]},
        {"name": "Bob", "hobby": ["chess", "opera"]},
        {"name": "Cy", "hobby": ["darts", "golf"]},
    ]
    problem = sw.Seating(layout={"grid": [1, 3]}, guests=guests, rules=[sw.Share()])
    assert {"Golf", "Chess", "opera", "darts"} & {*words(in_order(problem))} == {"Chess"}


def test_the_ferry_has_a_glyph_for_each_value_and_its_links_use_them():
    assert {trait: tuple(values) for trait, values in glyphs.key()} == TRAITS
    ferry = sw.ferry(level=1)
    a, b = next(pair for pair in combinations(ferry.guests, 2) if pair[0]["nose"] == pair[1]["nose"])
    beside, apart = (sw.check(ferry, {"A1": a.name, seat: b.name}) for seat in ("A2", "A3"))
    glyph = f'"#sw-nose-{a["nose"]}"'
    assert diagram(beside).count(glyph) == diagram(apart).count(glyph) + 1


def test_a_violation_is_dashed_and_numbered_on_both_seats():
    problem = sw.Seating(layout={"grid": [1, 3]}, guests=["Ann", "Bob"], rules=[sw.Apart()])
    (image,) = Html(in_order(problem)._repr_html_()).images()
    assert [e.tag for e in image.iter() if e.get("class") == "broken"] == [
        f"{SVG}{t}" for t in ("path", "rect", "rect")
    ]
    assert [e.text for e in image.iter(f"{SVG}text")].count("1") == 2
    assert 'class="broken"' not in diagram(sw.check(problem, {"A1": "Ann", "A3": "Bob"}))


@pytest.mark.parametrize("seed", range(40))
def test_the_squares_drawn_as_attacked_are_those_that_the_checker_refuses(seed):
    problem = random_queens(seed)
    squares = set(product(range(problem.n), repeat=2))
    for queen in squares:
        refused = {s for s in squares - {queen} if s[0] == queen[0] or any(attacks(problem, sorted([queen, s])))}
        assert attacked(problem, queen) == refused


@pytest.mark.parametrize("name", AWKWARD, ids=range(len(AWKWARD)))
def test_any_name_stays_text(name):
    def problem(text):
        return sw.Seating(
            layout={"seats": [text, "b", "c"], "edges": [[text, "b"]]},
            guests=[{"name": text, text: text}, {"name": "Bob", text: text}, {"name": f"{text}2"}],
            rules=[sw.Share(), sw.Differ(), sw.Apart(who=[text, "Bob"])],
        )

    def values(text):
        seating = problem(text)
        model = sw.Model(variables=[cp.variable(text, range(2))])
        return seating, sw.check(seating, {text: text, "b": "Bob"}), sw.check(model, {text: 5})

    for value, tame in zip(values(name), values("Ann"), strict=True):
        for form in (pictures.svg, pictures.page, pictures.notebook_html):
            source = form(value)
            assert {tag for tag, _ in Html(source).tags} <= {"use", "details", "summary", *dict(Html(form(tame)).tags)}
            assert not any(key.startswith("on") for _, attributes in Html(source).tags for key in attributes)
            assert not re.search("[\x00-\x09\x0b-\x1f\u202e\uffff]", source)
            Html(source).images()  # which parses them
        assert float(Html(pictures.notebook_html(value)).images()[0].get("width")) < 700
    if name.isprintable():
        assert name in Html(pictures.page(values(name)[1])).text


def test_wrapped_lines_fit_and_a_cut_is_shown():
    assert wrap("Ann Bartholomew-Smythe", 92, 9, 2) == ["Ann Bartholomew-", "Smythe"]
    for name in AWKWARD:
        assert all(width_of(line, 12) <= 60 for line in wrap(name, 60, 12, 2))
    assert wrap("W" * 99, 60, 12, 2)[1].endswith("…")


def test_the_page_lists_guests_by_name_and_needs_nothing_else():
    guests = ["Zoe", "émile", "G10", "G2", {"name": "Child", "copies": 2}, "Flo"]
    layout = {"tables": [{"seats": 2}, {"seats": 4, "shape": "open"}]}
    page = Html(pictures.page(in_order(sw.Seating(layout=layout, guests=guests))))
    start = page.text.index("Child", next(i for i, text in enumerate(page.text) if text.startswith("By name")))
    listed = ["Child", "T2", "émile", "T1.2", "Flo", "no seat", "G2", "T2", "G10", "T2", "Zoe", "T1.1"]
    assert page.text[start : start + 12] == listed
    assert all("src" not in given and given.get("href", "#")[0] == "#" for _, given in page.tags)


def test_a_wedding_of_200_shows_every_name_at_a_readable_size():
    names = [f"Guest Number {i}" for i in range(200)]
    verdict = in_order(sw.Seating(layout={"tables": [{"seats": 10, "count": 20}]}, guests=names))
    (image,) = Html(verdict._repr_html_()).images()
    scale = min(1, 960 / float(image.get("width")))
    sizes = [float(e.get("font-size")) for e in image.iter(f"{SVG}text") if e.text.startswith("Guest")]
    assert len(sizes) == 200
    assert scale * min(sizes) >= 10


def test_very_large_problems_make_small_outputs():
    guests = [{"name": f"G{i}", "team": i // 7} for i in range(2000)]
    hall = in_order(sw.Seating(layout={"grid": [40, 50]}, guests=guests, rules=[sw.Differ()]))
    blocked = sw.Queens(board=["".join("#."[(r + c) % 3 > 0] for c in range(300)) for r in range(300)])
    crowd = sw.Seating(layout={"ring": 3}, guests=guests)
    for value in (hall, hall.problem, crowd, sw.check(sw.Queens(n=1000), range(1000)), blocked):
        assert len(value._repr_html_()) < 200_000
    assert len(hall.problem._repr_mimebundle_()["text/plain"]) < 6000
    assert ">G1999<" in pictures.svg(hall)  # a file still names everyone


def test_a_result_tells_its_score_bound_unmet_wishes_and_who_is_left_out():
    rules = [sw.Affinity(pairs=[("Ann", "Bob", 5), ("Ann", "Cy", 2)])]
    problem = sw.Seating(layout={"grid": [1, 2]}, guests=["Ann", "Bob", "Cy"], rules=rules)
    result = sw.solve(problem, partial=True, backend="python-constraint")
    for part in ("Optimal", "score 5", "1 left out", "Ann and Cy are not together (2 points)"):
        assert part in shown(result)
    assert "+5" in words(sw.check(problem, result.solution, partial=True))
    assert "within 2 (40%) of the best possible" in shown(replace(result, status="solved", bound=7))


def test_a_count_that_is_not_exact_says_so():
    result = sw.count(sw.Queens(n=4), backend="python-constraint")
    assert sheet_of(result).title == "2 solutions"
    assert sheet_of(replace(result, exact=False)).title == "At least 2 solutions"
    assert sheet_of(replace(result, count=10**5000)).title == "About 1.000000e+5000 solutions"


def starred(value):
    """The seats, squares or guests that the picture outlines as the ones to look at."""
    drawing = drawn(sheet_of(value).scenes[0])
    stars = [e for e in ElementTree.fromstring(f"<g>{drawing.body}</g>").iter("rect") if e.get("class") == "picked"]
    outlines = [Box(*(float(star.get(key)) for key in Box._fields)) for star in stars]
    boxes = {**drawing.seats, **drawing.waiting}
    return {name for name, box in boxes.items() if any(math.dist(box.centre, o.centre) < 1 for o in outlines)}


def test_advice_points_at_what_it_speaks_of():
    rules = [sw.Place(who="Cy", not_at="A2"), sw.Apart(who=["Ann", "Bob"])]
    bench = sw.Seating(layout={"grid": [1, 3]}, guests=["Ann", "Bob", "Cy"], rules=rules)
    explanation = sw.explain(bench)
    assert starred(explanation) >= set(explanation.guests) != set()
    assert explanation.reason in shown(explanation)
    assert "place: Cy, not at A2" in shown(explanation)

    bench = bench.replace(rules=rules[1:])
    assert starred(sw.hint(bench, {"A1": "Ann", "A2": "Cy"})) == {"A3", "Bob"}
    assert "Cannot be completed" in shown(sw.hint(bench, {"A2": "Ann"}))
    repair = sw.repair(bench, {"A1": "Ann", "A2": "Bob", "A3": "Cy"})
    assert starred(repair) == {"A2", "A3"}
    assert "Bob: A2 → A3" in shown(repair)

    assert starred(sw.hint(sw.Queens(n=4), [1, 3, 0])) == {"r3c2"}
    assert starred(sw.repair(sw.Queens(n=4), [1, 3, 0, 0])) == {"r3c2"}
    assert starred(sw.explain(sw.Queens(board=["Q...", "....", "....", "...."]))) == {"r0c0"}


@pytest.mark.parametrize("seed", range(12))
def test_every_answer_to_a_random_problem_can_be_drawn(seed):
    for problem in (random_seating(seed, scored=True), random_queens(seed), random_model(seed, True)):
        for answer in (sw.solve(problem), sw.explain(problem), sw.hint(problem), sw.repair(problem, {})):
            assert size_of(problem) in shown(answer)
            assert words(answer) or not sheet_of(answer).scenes[0].solution
            assert size_of(problem) in pictures.page(answer, view="report")


def test_a_sample_shows_its_first_solutions_and_whether_it_is_uniform():
    sample = sw.sample(sw.Queens(n=5), 9, seed=1)
    assert len(Html(sample._repr_html_()).images()) == 4
    assert "not uniform" not in shown(sample)
    assert "not uniform" in shown(replace(sample, uniform=False))


def test_a_cross_check_shows_what_was_compared_and_any_witness():
    report = sw.cross_check(sw.Queens(n=4), backends=["backtracker", "python-constraint"])
    assert "Agree" in shown(report)
    assert all(str(comparison) in shown(report) for comparison in report.comparisons)
    for witness, images in (([0, 1, 2, 3], 1), ("unreadable", 0)):
        wrong = Difference(message="an invalid solution", backends=("mine",), witness=witness)
        faulty = replace(report, status="disagree", differences=(wrong,))
        assert "an invalid solution" in shown(faulty)
        assert len(Html(faulty._repr_html_()).images()) == images


def test_variables_with_two_indices_stand_in_a_grid():
    model = sw.Model(variables=cp.variables([f"r{r}c{c}" for r in range(2) for c in range(3)], range(9)))
    body = ElementTree.fromstring(pictures.svg(model))
    y = {e.text: e.get("y") for e in body.iter(f"{SVG}text")}
    assert y["r0c0"] == y["r0c2"] != y["r1c0"] == y["r1c2"]


def test_every_public_result_has_a_picture():
    classes = [value for value in vars(sw).values() if isinstance(value, type) and issubclass(value, Displayable)]
    assert [cls for cls in classes if sheet_of.dispatch(cls) is sheet_of.dispatch(object)] == [sw.Problem]


def test_draw_saves_by_suffix_and_refuses_the_rest(tmp_path):
    board = sw.Queens(n=4)
    sw.draw(board, tmp_path / "a.SVG")
    sw.draw(board, tmp_path / "a.html")
    assert (tmp_path / "a.SVG").read_text("utf-8") == pictures.svg(board)
    assert (tmp_path / "a.html").read_text("utf-8") == pictures.page(board)
    with pytest.raises(sw.InputError, match=r"a\.png: .* \.svg or \.html"):
        sw.draw(board, tmp_path / "a.png")
    with pytest.raises(sw.InputError, match="has no picture"):
        sw.draw({"A1": "Ann"}, tmp_path / "b.svg")
    assert len(list(tmp_path.iterdir())) == 2


def test_nothing_that_draws_is_imported_until_it_is_needed():
    code = "import sys, seatwise; print({'seatwise.pictures.contents', 'anywidget', 'igraph'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_verdict_holds_no_trait_that_the_rules_do_not_read():
    guests = [{"name": name, "party": "Ash", "phone": "555 0101"} for name in ("Ann", "Bo")]
    page = diagram(in_order(sw.Seating(layout={"ring": 3}, guests=guests, rules=[sw.Together(by="party")])))
    assert "party: Ash" in page
    assert "555 0101" not in page


def test_a_link_is_not_drawn_through_the_seats_between():
    friends = sw.Affinity(pairs=[("Ann", "Bo", 3), ("Ann", "Cy", 5)], via="row")
    bench = sw.Seating(layout={"grid": [1, 3]}, guests=["Ann", "Bo", "Cy"], rules=[friends])
    picture = diagram(sw.check(bench, {"A1": "Ann", "A2": "Bo", "A3": "Cy"}))
    assert re.findall(r">(\+\d)<", picture) == ["+3"]
