"""`seatwise count queens --batch`."""

import io
import json

import pytest

from seatwise.cli import main


@pytest.fixture
def judge(monkeypatch, capsys):
    def run(text, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO(text))
        return main(["count", *(arguments or ["queens"]), "--batch"]), *capsys.readouterr()

    return run


@pytest.mark.parametrize("text", ["4\n8\n1\n3\n8\n", "\ufeff4\r\n8 \r\n\r\n1\r\n3\r\n8"])
def test_the_judge_s_format(judge, text):
    assert judge(text, "queens", "--backend", "textbook") == (0, "#1 92\n#2 1\n#3 0\n#4 92\n", "")


def test_it_takes_the_other_flags(judge):
    status, out, _ = judge("1\n8", "queens", "--up-to-symmetry", "--json")
    assert (status, [case["count"] for case in json.loads(out)]) == (0, [12])
    status, out, _ = judge("2\n20\n4", "queens", "--backend", "textbook", "--time-limit", "0.2")
    assert (status, out.splitlines()[1]) == (3, "#2 2")
    assert out.startswith("#1 at least ")


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        ("", (), "standard input: it is empty"),
        ("2\n8\n", (), "line 1: the number of cases is 2, but 1 follow"),
        ("2\n8\neight\n", (), "line 3: expected a whole number, not 'eight'"),
        ("2\n8\n0\n", (), "line 3, n: "),
        ("1\n8\n", ("ferry",), "only for the built-in `queens`"),
        ("1\n8\n", ("queens", "--n", "4"), "leave out --n"),
    ],
)
def test_bad_input_is_refused_before_anything_is_printed(judge, text, arguments, message):
    status, out, error = judge(text, *arguments)
    assert (status, out) == (2, "")
    assert message in error
