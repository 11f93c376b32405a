"""Runs the notebooks, checks what is stored in them, and tries the replay in JupyterLab."""

import re
import shutil
import tempfile
from functools import cache

import pytest
from browser import chromium, lab, run_cell  # noqa: F401
from oracles import ROOT

nbclient = pytest.importorskip("nbclient")
nbformat = pytest.importorskip("nbformat")

pytestmark = pytest.mark.system

FOLDER = ROOT / "notebooks"
every_notebook = pytest.mark.parametrize("path", sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def findings(cell):
    """What a cell shows that does not depend on the machine: printed text, plain values and verdicts."""
    printed = "".join(output.text for output in cell.outputs if output.get("name") == "stdout")
    shown = [output.data for output in cell.outputs if output.output_type == "execute_result"]
    values = [data["text/plain"] for data in shown if len(data) == 1]
    return printed, values, [re.findall("[✓✕] [^<]+</b>", data.get("text/html", "")) for data in shown]


@cache
def after_a_run(path):
    """As JupyterLab saves it, which is without the state of any widget."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(FOLDER / "guests.csv", folder)
        return nbclient.execute(nbformat.read(path, 4), cwd=folder, timeout=300, store_widget_state=False)


@every_notebook
def test_it_runs_and_finds_what_is_stored(path):
    stored, fresh = nbformat.read(path, 4), after_a_run(path)
    for before, after in zip(code_cells(stored), code_cells(fresh), strict=True):
        if "time_limit" not in before.source:  # how far such a cell gets depends on the machine
            assert findings(after) == findings(before), before.source


@every_notebook
def test_it_reopens_with_no_widget_missing(path, lab):  # noqa: F811
    page = lab.open(after_a_run(path))
    page.evaluate("jupyterapp.shell.currentWidget.content.viewModel.windowingActive = false")
    page.locator(".jp-OutputArea-output").first.wait_for()
    assert "Error displaying widget" not in page.locator(".jp-Notebook").inner_text()
    page.close()


@every_notebook
def test_it_links_to_nothing_that_jupyter_does_not_serve(path):
    assert "](../" not in path.read_text(encoding="utf-8")


@every_notebook
def test_it_is_stored_after_one_clean_run(path):
    cells = code_cells(nbformat.read(path, 4))
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    outputs = [output for cell in cells for output in cell.outputs]
    assert len(outputs) > len(cells) / 2
    assert not [output for output in outputs if output.output_type == "error" or output.get("name") == "stderr"]
    assert path.stat().st_size < 400_000


def test_stop_ends_the_ferrys_counts_and_run_all():
    ferry = nbformat.read(FOLDER / "2-ferry.ipynb", 4)
    first, *rest = code_cells(ferry)
    (counts,) = (cell for cell in rest if "sw.count(" in cell.source)
    # Stop is pressed from within the search, so that no machine is too quick for it.
    press = """
import signal

class Stopped(sw.Backend):
    name = "stopped"

    def solutions(self, model, run):
        signal.raise_signal(signal.SIGINT)
        yield from sw.backend("textbook").solutions(model, run)

count = sw.count
sw.count = lambda problem: count(problem, backend=Stopped())
"""
    ferry.cells = [first, nbformat.v4.new_code_cell(press), counts]
    with pytest.raises(nbclient.exceptions.CellExecutionError) as stop:
        nbclient.execute(ferry, timeout=300)
    assert stop.value.ename == "KeyboardInterrupt"


def test_running_again_overwrites_nothing(tmp_path):
    shutil.copy(FOLDER / "guests.csv", tmp_path)
    (tmp_path / "plan.xlsx").write_text("seat,name\nT1.1,Noor\n")
    (tmp_path / "supper.json").write_text('{"solution": {"T1.1": "Max"}, "pinned": ["T1.1"]}')
    (tmp_path / "chart-1.html").write_text("mine")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    nbclient.execute(nbformat.read(FOLDER / "3-your-own-layout.ipynb", 4), cwd=tmp_path, timeout=300)
    assert {path: path.read_bytes() for path in before} == before
    assert "Noor" in (tmp_path / "chart-2.html").read_text("utf-8")


def test_the_replay_is_a_still_when_untrusted_and_has_a_slider_once_run(lab):  # noqa: F811
    from playwright.sync_api import expect

    import seatwise as sw

    source = "import seatwise as sw\nsw.replay(sw.Queens(n=4))"
    saved = nbformat.v4.new_output("display_data", {"text/html": sw.replay(sw.Queens(n=4))._repr_html_()})
    page = lab.open(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source, outputs=[saved])]))
    output = page.locator(".jp-OutputArea")
    expect(output).to_contain_text("Run this cell")
    expect(output.locator("img")).to_be_visible()

    slider = run_cell(page, 0).get_by_role("slider")
    expect(output).to_contain_text("step 12 of 12")
    solved = output.locator("img").get_attribute("src")
    slider.fill("2")
    slider.press("ArrowRight")
    expect(output).to_contain_text("Dead end: take back a queen on row 1, column 2.")
    assert output.locator("img").get_attribute("src") != solved
    assert output.locator("img").evaluate("image => image.decode().then(() => image.naturalWidth)") > 100
    output.get_by_role("button", name="Play").click()
    expect(output).to_contain_text("Solved.")
