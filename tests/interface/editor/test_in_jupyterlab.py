"""The pictures and the editor as a user meets them: in Chromium, against JupyterLab and a live kernel."""

import io

import pytest
from browser import chromium, command, lab, run_cell  # noqa: F401

import seatwise as sw

nbformat = pytest.importorskip("nbformat")
expect = pytest.importorskip("playwright.sync_api").expect
pytest.importorskip("anywidget")

pytestmark = pytest.mark.system

HTML = "<img src=x onerror=window.ran=1>$x$ & $y$"
BENCH = {
    "kind": "seating",
    "layout": {"grid": [1, 4]},
    "guests": [HTML, "Bob", "Cy", "Di"],
    "rules": [
        {"rule": "apart", "who": [HTML, "Bob"]},
        {"rule": "affinity", "pairs": [["Bob", "Cy", 3], ["Cy", "Di", 1]]},
    ],
}
SAVED, SEATING, QUEENS, READ_SEATING, READ_QUEENS = range(5)


@pytest.fixture(scope="module")
def page(lab):  # noqa: F811
    verdict = sw.check(sw.parse(BENCH), {"A1": HTML, "A2": "Bob"})
    # The script shows whether JupyterLab really did distrust this output.
    html = verdict._repr_html_() + "<script>window.trusted = 1</script>"
    cell = nbformat.v4.new_code_cell
    cells = [
        cell("verdict", outputs=[nbformat.v4.new_output("display_data", {"text/html": html})]),
        cell(f"import seatwise as sw\nbench = sw.edit(sw.parse({BENCH}))\nbench"),
        cell("import seatwise as sw\nboard = sw.edit(sw.Queens(n=4))\nboard"),
        cell("print(list(bench.solution.values()), bench.verdict.score)"),
        cell("print(list(board.solution))"),
    ]
    return lab.open(nbformat.v4.new_notebook(cells=cells))


def brightness(picture):
    image = pytest.importorskip("PIL.Image").open(io.BytesIO(picture.screenshot())).convert("L")
    return image.getpixel((image.width // 2, 4))


def spot(editor, label):
    return editor.get_by_role("button", name=label, exact=True)


def test_a_picture_survives_in_an_untrusted_notebook_and_follows_the_theme(page):
    output = page.locator(".jp-OutputArea").nth(SAVED)
    expect(output).to_contain_text(f"{HTML} (A1) and Bob (A2) should sit apart")
    picture = output.locator("img")
    expect(picture).to_have_count(1)
    assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)") > 400
    assert page.evaluate("[window.trusted, window.ran]") == [None, None]
    assert brightness(picture) > 240

    command(page, "apputils:change-theme", theme="JupyterLab Dark")
    expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    page.locator("#jupyterlab-splash").wait_for(state="detached")
    assert brightness(picture) < 40
    expect(output.locator("mjx-container")).to_have_count(0)


def test_guests_are_seated_swapped_pinned_and_read_back(page):
    editor = run_cell(page, SEATING).locator(".sw-editor")
    status = editor.get_by_role("status")
    expect(editor).to_contain_text("Nothing is being saved")

    spot(editor, f"{HTML}: no seat").drag_to(spot(editor, "A1: empty"))
    expect(spot(editor, f"A1: {HTML}")).to_be_visible()
    spot(editor, "Bob: no seat").click()
    spot(editor, "A2: empty").click()
    expect(editor).to_contain_text(f"{HTML} (A1) and Bob (A2) should sit apart")
    expect(editor).to_contain_text("Broken")

    spot(editor, "Cy: no seat").drag_to(spot(editor, "A3: empty"))
    expect(editor).to_contain_text("score 3")
    spot(editor, "A2: Bob").drag_to(spot(editor, "A3: Cy"))
    expect(spot(editor, "A3: Bob")).to_be_visible()
    expect(editor).to_contain_text("Unfinished")

    spot(editor, f"A1: {HTML}").click()
    spot(editor, "Pin").click()
    spot(editor, "A3: Bob").drag_to(spot(editor, f"A1: {HTML}, pinned"))
    expect(status).to_have_text(f"{HTML} on A1 is pinned.")
    spot(editor, "Hint").click()
    expect(status).to_contain_text("Di on A4")

    spot(editor, "A3: Bob").press("Delete")
    expect(spot(editor, "Bob: no seat")).to_be_visible()
    spot(editor, "Solve around pins").click()
    expect(editor).to_contain_text("score 4")
    expect(run_cell(page, READ_SEATING)).to_contain_text(f"{[HTML, 'Di', 'Cy', 'Bob']} 4")
    expect(editor.locator("img")).to_have_count(1)
    assert page.evaluate("window.ran") is None


def test_queens_are_placed_moved_and_completed(page):
    editor = run_cell(page, QUEENS).locator(".sw-editor")
    spot(editor, "r0c0: empty").click()
    spot(editor, "Solve the rest").click()
    expect(editor.get_by_role("status")).to_contain_text("cannot be completed")
    spot(editor, "r0c0: The queen").drag_to(spot(editor, "r0c1: empty"))
    spot(editor, "Solve the rest").click()
    expect(editor).to_contain_text("Valid")
    expect(run_cell(page, READ_QUEENS)).to_contain_text("[1, 3, 0, 2]")
