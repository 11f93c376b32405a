"""A backend from another package, found through its entry point."""

import json
import sys
import time

import pytest

import seatwise as sw
from seatwise import cp
from seatwise.cli import main

PLUG_IN = """
from dataclasses import dataclass
from itertools import product

import seatwise as sw


@dataclass
class Exhaustive(sw.Backend):
    name = "exhaustive"
    backwards: bool = False

    def solutions(self, model, run):
        for values in product(*(x.domain[:: -1 if self.backwards else 1] for x in model.variables)):
            run.check()
            if all(c.holds([values[i] for i in model.positions(c.scope)]) for c in model.constraints):
                yield values
"""


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    """What pip leaves of a package: its module, and its metadata beside it."""
    (tmp_path / "exhaustive_search.py").write_text(PLUG_IN)
    metadata = tmp_path / "exhaustive_search-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: exhaustive-search\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text("[seatwise.backends]\nexhaustive = exhaustive_search:Exhaustive\n")
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("exhaustive_search", None)


def test_it_is_found_by_name_and_takes_options():
    four = sw.Queens(n=4)
    assert sw.solve(four, backend="exhaustive").solution == [1, 3, 0, 2]
    assert sw.solve(four, backend=sw.backend("exhaustive", backwards=True)).solution == [2, 0, 3, 1]
    assert sw.cross_check(four, backends=["exhaustive", "textbook"]).status == "agree"


def test_slips_get_suggestions():
    with pytest.raises(sw.InputError, match="did you mean 'exhaustive'"):
        sw.backend("exhaustiv")
    with pytest.raises(sw.InputError, match="did you mean 'backwards'"):
        sw.backend("exhaustive", backward=True)


def test_the_command_line_finds_it(capsys):
    assert main(["count", "queens", "--n", "5", "--backend", "exhaustive", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["count"], answer["stats"]["backend"]) == (10, "exhaustive")
    assert main(["solve", "queens", "--n", "4", "--backend", "exhaustive:backwards=true", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["solution"] == [2, 0, 3, 1]
    assert main(["solve", "queens", "--backend", "exhaustive:backward=true"]) == 2
    assert "did you mean 'backwards'" in capsys.readouterr().err
    assert main(["cross-check", "queens", "--n", "4", "--backends", "textbook,exhaustive:backwards=true"]) == 0
    assert main(["compare", "queens", "--n", "4", "--backends", "exhaustive:backwards=true", "textbook"]) == 0


class Quitter(sw.Backend):
    """Returns when its time is up, where it should raise OutOfTime."""

    name = "quitter"

    def solutions(self, model, run):
        while run.remaining:
            time.sleep(0.005)
        yield from ()


@pytest.mark.parametrize("up_to_symmetry", [False, True])
def test_giving_up_quietly_is_not_an_exact_count(up_to_symmetry):
    assert not sw.count(sw.Queens(n=8), backend=Quitter(), time_limit=0.05, up_to_symmetry=up_to_symmetry).exact


def test_giving_up_quietly_records_no_piece(tmp_path):
    path = tmp_path / "queens.checkpoint"
    assert not sw.count(sw.Queens(n=8), backend=Quitter(), time_limit=0.3, checkpoint=path).exact
    assert len(path.read_text().splitlines()) == 1


def test_giving_up_quietly_neither_agrees_nor_disagrees():
    report = sw.cross_check(sw.Queens(n=5), backends=["textbook", Quitter()], time_limit=0.5)
    assert report.status == "inconclusive"


class Thrifty(sw.Backend):
    """Yields one list again and again, as backtrackers do."""

    plans = "an attribute of its own"

    def solutions(self, model, run):
        values = []
        for values[:] in sw.backend("textbook").solutions(model, run):
            yield values


def test_a_backend_may_reuse_its_list():
    x, y = cp.variables("x y", range(5))
    result = sw.solve(sw.Model(constraints=[x + y >= 3], minimize=x + y), backend=Thrifty())
    assert (result.status, result.score) == ("optimal", 3)
    assert sw.solve(sw.ferry(level=1), backend=Thrifty()).status == "solved"
