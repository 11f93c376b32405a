"""MiniZinc itself as the client. Each global constraint is held to MiniZinc's own decomposition of it."""

import json
import os
import shutil
import subprocess

import pytest

from seatwise.cli import main
from seatwise.cli.flatzinc import main as solver

pytestmark = [pytest.mark.system, pytest.mark.skipif(not shutil.which("minizinc"), reason="needs minizinc")]

# Over x, of three values from 0 to 3 at the indices 1 to 3, y at the indices 0 to 2, and n.
GLOBALS = [
    "all_different(x)",
    "alldifferent_except_0(x)",
    "count(x, 1) = n",
    "count_geq(x, n, 1)",
    "count_lt(x, 2, n)",
    "among(n, x, {0, 2})",
    "nvalue(n, x)",
    "global_cardinality_low_up(x, [1, 2], [1, 0], [2, 1])",
    "increasing(x)",
    "strictly_decreasing(x)",
    "lex_less(x, [n, 1])",
    "lex_lesseq(x, [n, 1, 2])",
    "table(x, [| 1, 2, 3 | 0, 0, 1 |])",
    "regular(x, 2, 2, [| 1, 2 | 1, 0 |], 1, {2})",
    "circuit(x)",
    "subcircuit(x)",
    "inverse(x, y)",
    "disjunctive(x, [1, n, 2])",
    "disjunctive_strict(x, [1, n, 2])",
    "cumulative(x, [2, n, 2], [1, 2, 2], 3)",
]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(folder))
        assert main(["minizinc", "--install"]) == 0
    return folder


@pytest.fixture
def minizinc(home, tmp_path):
    def printed(model, *flags):
        (tmp_path / "model.mzn").write_text(f'include "globals.mzn";\n{model}')
        command = ["minizinc", "--solver", "seatwise", "model.mzn", *flags]
        done = subprocess.run(command, cwd=tmp_path, env=os.environ | {"HOME": str(home)}, capture_output=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode()

    return printed


@pytest.mark.parametrize("call", GLOBALS)
def test_a_global_constraint_stays_whole_and_means_what_minizinc_means(minizinc, call, tmp_path, capsys):
    second = "array [0..2] of var 0..3: y;" * ("y" in call.partition("(")[2])
    model = f"array [1..3] of var 0..3: x; var 0..2: n; {second} constraint {call}; solve satisfy;"
    found = []
    for library in [], ["-G", "std"]:
        minizinc(model, "-c", *library)
        assert solver(["-a", str(flat := tmp_path / "model.fzn")]) == 0
        found.append(sorted(capsys.readouterr().out.split("----------\n")))
        assert library or "constraint fzn_" in flat.read_text() or "constraint seatwise_" in flat.read_text()
    assert found[0] == found[1] and len(found[0]) > 1


def test_all_solutions_with_data(minizinc):
    queens = """int: n; array [1..n] of var 1..n: q;
    constraint all_different(q) /\\ forall(s in {-1, 1})(all_different([q[i] + s * i | i in 1..n]));"""
    assert minizinc(queens, "-a", "-D", "n = 6").count("----------") == 4
    assert minizinc(queens, "-D", "n = 3") == "=====UNSATISFIABLE=====\n"


def test_an_optimum_with_sets_and_optional_tasks(minizinc):
    model = """var set of 1..3: done; array [1..3] of var opt 0..4: start; array [1..3] of int: length = [3, 2, 4];
    constraint disjunctive(start, length);
    constraint forall(i in 1..3)(i in done <-> occurs(start[i]) /\\ deopt(start[i]) + length[i] <= 6);
    solve :: int_search([card(done)], input_order, indomain_min) maximize sum(i in done)(length[i]);"""
    solution, verdict = minizinc(model, "--output-mode", "json", "--output-objective").split("----------\n")
    assert (json.loads(solution)["_objective"], verdict) == (6, "==========\n")


def test_floats_are_refused_by_name(minizinc):
    with pytest.raises(AssertionError, match="'weight' is a float variable"):
        minizinc("var 0.0..1.0: weight; solve maximize weight;")
