"""Runs the examples in the manual, and holds its lists and links to the truth."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from oracles import ROOT, STORED

import seatwise as sw
from seatwise.cli import _parsers, main

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
RELEASED = sorted(STORED.glob("manual/*.txt"))  # the examples of the first release, which must keep working


def exit_status(line):
    """Only a pipe or a redirection gets a process of its own, which costs a second."""
    if line.startswith("seatwise ") and not {"|", "<", ">"} & set(words := shlex.split(line, comments=True)):
        return main(words[1:])
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(line, shell=True, env=os.environ | {"PATH": path}).returncode


def run_commands(block):
    for line in block.replace("\\\n", " ").splitlines():
        if re.match(r"(.*\| *)?seatwise ", line):
            expected = re.search(r"# exit (\d)", line)
            assert exit_status(line) == int(expected[1] if expected else 0), line


@pytest.mark.parametrize(
    "page",
    [*(p for p in PAGES if "```" in p.read_text()), *(pytest.param(p, marks=pytest.mark.system) for p in RELEASED)],
    ids=lambda page: page.name,
)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if page in RELEASED:  # which had no extra `proofs`, and so three backends on the panel
        monkeypatch.setitem(sys.modules, "pysat", None)
    blocks = re.findall(r"^```(\w*)([^\n]*)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    for _, info, block in blocks:
        if title := re.search(r'title="(.+?)"', info):
            Path(title[1]).write_text(block)
    namespace = {"__name__": "__main__"}
    for language, info, block in blocks:
        if language == "python" and "no-run" not in info:
            exec(compile(block, page.name, "exec"), namespace)
        elif language == "sh" and "no-run" not in info:
            run_commands(block)


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES + sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda page: page.name)
def test_links(page):
    links = re.findall(r"\]\((?!https?:)([\w./#-]+)\)", prose(page))
    assert [link for link in links if not leads_somewhere(link, page)] == []


def test_the_pages_that_code_names_exist():
    patterns = "interface/**/*.py", "models/**/*.py", "solvers/**/*.py", "benchmarks/**/*.py", "notebooks/*.ipynb"
    text = "".join(file.read_text() for pattern in patterns for file in ROOT.glob(pattern))
    named = set(re.findall(r"docs/[\w-]+\.md(?:#[\w-]+)?", text))
    assert named
    assert [link for link in named if not leads_somewhere(link, ROOT / "README.md")] == []


def test_the_readme_lists_every_page():
    listed = re.findall(r"\]\(docs/([\w-]+\.md)\)", (ROOT / "README.md").read_text())
    assert set(listed) == {page.name for page in ROOT.glob("docs/*.md")}


def test_the_public_names_are_those_listed():
    listed = (ROOT / "docs" / "api.md").read_text()
    assert set(re.findall(r"`sw\.(\w+)", listed)) == set(sw.__all__)
    assert set(re.findall(r"`cp\.(\w+)", listed)) == set(sw.cp.__all__)


def test_every_command_and_flag_is_listed():
    listed = set(re.findall(r"`(?:seatwise )?([\w-]+)", (ROOT / "docs" / "command-line.md").read_text()))
    for name, command in _parsers()[1].items():
        assert name in listed
        spellings = [action.option_strings for action in command._actions if action.dest != "help"]
        assert [flags for flags in spellings if flags and listed.isdisjoint(flags)] == []
