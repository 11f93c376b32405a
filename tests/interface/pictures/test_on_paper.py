"""Each view, printed to PDF by a real Chromium and read back with Poppler."""

import re
import shutil
import subprocess
import unicodedata
from functools import cache

import pytest
from browser import chromium  # noqa: F401
from parties import CLASS, EXAM, WEDDING, plan

from seatwise.pictures import VIEWS, page

pytestmark = [pytest.mark.system, pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler-utils")]
PARTIES = {"wedding": (WEDDING, 120), "class": (CLASS, 30), "exam": (EXAM, 600)}
# Lines of text that touch another or leave their picture, in the fonts that the browser really uses.
CLASHES = """() => [...document.querySelectorAll("svg")].flatMap(svg => {
    const frame = svg.getBoundingClientRect();
    const lines = [...svg.querySelectorAll("text")].map(text => [text.textContent, text.getBoundingClientRect()]);
    const shared = (a, b, low, high) => Math.min(a[high], b[high]) - Math.max(a[low], b[low]);
    const touch = (a, b) => shared(a, b, "left", "right") > 0 && shared(a, b, "top", "bottom") > a.height / 4;
    const leaves = a => a.left < frame.left || a.right > frame.right || a.bottom > frame.bottom;
    return lines.filter(([, a]) => leaves(a) || lines.some(([, b]) => a !== b && touch(a, b))).map(([words]) => words);
})"""


@pytest.fixture(scope="module")
def tab(chromium):  # noqa: F811
    return chromium.new_page()


@cache
def solution_of(party):
    return plan(*PARTIES[party], title=party)


def squeezed(text):
    return "".join(unicodedata.normalize("NFKC", text).split())


def poppler(*command):
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("party", PARTIES)
def test_every_name_is_whole_and_at_least_9_pt_and_no_table_is_split(tab, tmp_path, party, view):
    solution, pdf = solution_of(party), tmp_path / "printed.pdf"
    room = solution.problem.room
    tab.set_content(page(solution, view=view))
    if view != "report":  # whose badges sit on the corners of names
        assert tab.evaluate(CLASHES) == []
    for paper in ("A4", "Letter"):
        tab.pdf(path=pdf, format=paper)
        sizes = re.findall(r'<fontspec [^>]*size="(\d+)"', poppler("pdftohtml", "-xml", "-zoom", "3", "-stdout", pdf))
        assert min(map(int, sizes)) >= 3 * 9
        pages = list(map(squeezed, poppler("pdftotext", "-raw", pdf, "-").split("\f")[:-1]))
        assert [name for name in solution.values() if squeezed(name) not in "".join(pages)] == []
        if view in ("chart", "cards"):
            assert len(pages) == tab.locator("svg").count()
        for table in room.tables if view in ("chart", "tables") else ():
            names = [squeezed(solution[room.seats[seat]]) for seat in table.seats]
            assert any(all(name in text for name in names) for text in pages)
