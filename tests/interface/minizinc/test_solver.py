"""`fzn-seatwise`: the standard flags and the standard output."""

import pytest

from seatwise.cli.flatzinc import main

PAIR = """\
var 1..3: x :: output_var;
var 1..3: y;
var bool: odd;
array [1..2] of var bool: flags :: output_array([1..1, 0..1]) = [odd, true];
constraint int_lt(x, y);
constraint int_ne_reif(x, 2, odd);
"""
ONE, TWO = (f"x = {x};\nflags = array2d(1..1, 0..1, [{odd}, true]);\n" for x, odd in [(1, "true"), (2, "false")])


@pytest.fixture
def answer(tmp_path, capsys):
    def printed(text, *flags, status=0):
        (tmp_path / "model.fzn").write_text(text)
        assert main([*flags, str(tmp_path / "model.fzn")]) == status
        return capsys.readouterr().out.split("----------\n")

    return printed


def test_one_solution_and_all(answer):
    assert answer(PAIR + "solve satisfy;") in ([ONE, ""], [TWO, ""])
    assert sorted(answer(PAIR + "solve satisfy;", "-a", "-f", "-p", "2", "-r", "-7")) == ["==========\n", ONE, TWO]
    assert answer(PAIR + "solve satisfy;", "-n", "1", "-a")[1:] == [""]


def test_an_optimum(answer):
    assert answer(PAIR + "solve maximize x;") == [TWO, "==========\n"]
    assert answer(PAIR + "solve maximize x;", "-i", "--backend", "textbook") == [ONE, TWO, "==========\n"]


def test_verdicts_without_a_solution(answer):
    assert answer(PAIR + "constraint int_lt(y, x);\nsolve satisfy;") == ["=====UNSATISFIABLE=====\n"]
    assert answer(PAIR + "solve", status=2) == ["=====ERROR=====\n"]


def test_a_time_limit_proves_nothing(answer):
    holes = "".join(f"var 1..19: x{i};\n" for i in range(20))
    apart = "".join(f"constraint int_ne(x{i}, x{j});\n" for i in range(20) for j in range(i))
    assert answer(holes + apart + "solve satisfy;", "-t", "50", "--backend", "textbook") == ["=====UNKNOWN=====\n"]


def test_statistics(answer):
    last = answer(PAIR + "solve maximize x;", "-s")[-1]
    assert "%%%mzn-stat: objective=2\n" in last and last.endswith("%%%mzn-stat-end\n")


def test_assumed_bounds_prove_nothing_unless_the_objective_gives_real_ones(answer):
    free = "var int: x :: output_var;\nconstraint int_le(5, x);\n"
    assert answer(free + "solve minimize x;") == ["x = 5;\n", "==========\n"]
    assert "==========" not in answer(free + "solve maximize x;")[-1]
