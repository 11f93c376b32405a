"""The benchmarks' bookkeeping. Nothing here is timed."""

import importlib
import shutil
from itertools import islice

import pytest

import seatwise as sw
from benchmarks import __main__ as runner
from benchmarks import cases, readme, report
from benchmarks.harness import Figure

FAMILIES = {name: family for name, family in vars(cases).items() if isinstance(family, cases.Family)}


@pytest.fixture
def page(tmp_path, monkeypatch):
    monkeypatch.setattr(report, "PAGE", tmp_path / shutil.copy(report.PAGE, tmp_path))
    monkeypatch.setattr(report, "_machine", lambda: "an abacus")
    return report.PAGE


def test_the_readme_has_the_figures_of_the_page():
    assert f"\n{readme.table()}\n" in readme.README.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", runner.SUITES)
def test_a_suite_has_a_method_and_figures(name):
    suite = importlib.import_module(f"benchmarks.suites.{name}")
    assert "\n\n" in suite.__doc__ and callable(suite.figures)


@pytest.mark.parametrize("name", FAMILIES)
def test_a_generator_makes_the_same_valid_problem_each_time(name):
    first, again = (sw.parse(case.model) for _ in range(2) for case in islice(FAMILIES[name].generated(), 1))
    assert first == again


def test_the_first_answer_to_a_generated_case_binds_the_rest():
    case = cases.Case("crew", {})
    for status in "unknown", "solved", "unknown", "solved":
        case.confirm(status)
    with pytest.raises(AssertionError, match="crew: got impossible"):
        case.confirm("impossible")


def test_a_target_is_printed_but_not_written(page):
    before, figure = report.rows(), Figure("juggle", 2, "a seal", 1, "no slower", met=False)
    report.write("circus", "Juggling.\n\nThree balls.", [figure])
    assert report.judged(figure).endswith("no slower: MISSED")
    assert report.rows() == [*before, ("juggle", "2 s", "a seal", "1 s", "**0.5×**")]
    assert "MISSED" not in page.read_text(encoding="utf-8")


def test_the_machine_is_named_once_but_for_sections_measured_elsewhere(page):
    names = [name for name, _, _ in report.SECTION.findall(page.read_text(encoding="utf-8"))]
    report.write(names[0], "A title.", [])
    assert "Unlike the rest, measured on an abacus." in page.read_text(encoding="utf-8")
    for name in names:
        report.write(name, "A title.", [])
    text = page.read_text(encoding="utf-8")
    assert (report.MACHINE.findall(text), text.count("abacus")) == (["an abacus"], 1)
