"""FlatZinc as a Model: each builtin against its meaning in plain Python, errors, and garbled files."""

import itertools
import random
from contextlib import suppress

import pytest
from garbling import EFFORT, garbled

import seatwise as sw

NUMBERS = range(-2, 4)


def toward_zero(a, b):
    return abs(a) // abs(b) * (1 if a * b >= 0 else -1)


def power(a, b):
    return a**b if b >= 0 else toward_zero(1, a**-b) if a else None


# Over the integers a, b and c, and the Booleans p and q.
MEANINGS = {
    "int_eq(a, b)": lambda a, b, **_: a == b,
    "int_ne(a, 1)": lambda a, **_: a != 1,
    "int_lt(1, a)": lambda a, **_: a > 1,
    "int_lin_le([2, -3], [a, b], 1)": lambda a, b, **_: 2 * a - 3 * b <= 1,
    "int_lin_eq([1, -1], [a, b], 2)": lambda a, b, **_: a - b == 2,
    "int_lin_ne([1, 1, 1], [a, b, a], 0)": lambda a, b, **_: 2 * a + b != 0,
    "int_plus(a, b, c)": lambda a, b, c, **_: a + b == c,
    "int_abs(a, b)": lambda a, b, **_: abs(a) == b,
    "int_times(a, b, c)": lambda a, b, c, **_: a * b == c,
    "int_div(a, b, c)": lambda a, b, c, **_: b != 0 and toward_zero(a, b) == c,
    "int_mod(a, b, c)": lambda a, b, c, **_: b != 0 and a - b * toward_zero(a, b) == c,
    "int_pow(a, b, c)": lambda a, b, c, **_: power(a, b) == c,
    "int_max(a, 1, c)": lambda a, c, **_: max(a, 1) == c,
    "array_int_minimum(c, [a, b, 2])": lambda a, b, c, **_: min(a, b, 2) == c,
    "array_int_element(a, [3, -1], b)": lambda a, b, **_: (a, b) in [(1, 3), (2, -1)],
    "array_var_int_element(a, [b, 0, a], c)": lambda a, b, c, **_: a > 0 and [b, 0, a][a - 1] == c,
    "set_in(a, {-2, 1, 7})": lambda a, **_: a in (-2, 1),
    "set_in(a, 0..2)": lambda a, **_: 0 <= a <= 2,
    "bool2int(p, a)": lambda p, a, **_: p == a,
    "bool_clause([p], [q])": lambda p, q, **_: p or not q,
    "array_bool_and([p, q])": lambda p, q, **_: p and q,
    "array_bool_xor([p, q, true])": lambda p, q, **_: p == q,
    "bool_lt(p, q)": lambda p, q, **_: p < q,
    "fzn_all_different_int([a, b, 1])": lambda a, b, **_: len({a, b, 1}) == 3,
    "fzn_count_leq([a, b], c, 1)": lambda a, b, c, **_: c in (a, b),
    "fzn_nvalue(c, [a, b, 0])": lambda a, b, c, **_: len({a, b, 0}) == c,
    "seatwise_table([a, b], [1, 2, -1, 0])": lambda a, b, **_: (a, b) in [(1, 2), (-1, 0)],
    "seatwise_circuit([a, b, c], 1)": lambda a, b, c, **_: (a, b, c) in [(2, 3, 1), (3, 1, 2)],
    "fzn_disjunctive([a, b], [2, c])": lambda a, b, c, **_: c == 0 or (c > 0 and (a + 2 <= b or b + c <= a)),
}
DECLARED = "".join(f"var {'-2..3' if name in 'abc' else 'bool'}: {name} :: output_var;\n" for name in "abcpqr")
SAMPLE = """\
% Two squares that differ by a given amount.
predicate fzn_all_different_int(array [int] of var int: x);
array [1..2] of int: signs = [1, -1];
set of int: odd = {1, 3, 5};
var 1..6: a :: output_var;
var 1..6: b;
var int: aa :: var_is_introduced :: is_defined_var;
var int: bb :: var_is_introduced;
var bool: spare :: var_is_introduced;
array [1..2] of var int: pair :: output_array([0..1]) = [b, 7];
constraint int_times(a, a, aa) :: defines_var(aa);
constraint int_times(b, b, bb);
constraint int_lin_le(signs, [bb, aa], -9);
constraint set_in_imp(a, odd, spare);
solve :: int_search([a, b], first_fail, indomain_min, complete) minimize a;
"""


@pytest.fixture
def load(tmp_path):
    def loaded(text):
        (tmp_path / "model.fzn").write_bytes(text if isinstance(text, bytes) else text.encode())
        return sw.load(tmp_path / "model.fzn")

    return loaded


@pytest.mark.parametrize("call", MEANINGS)
def test_a_predicate_required_reified_and_half_reified(load, call):
    name, arguments = call.removesuffix(")").split("(")
    rows = [dict(zip("abcpqr", row, strict=True)) for row in itertools.product(*[NUMBERS] * 3, *[(0, 1)] * 3)]
    for written, fits in (
        (call, lambda holds, r: holds),
        (f"{name}_reif({arguments}, r)", lambda holds, r: holds == r),
        (f"{name}_imp({arguments}, r)", lambda holds, r: holds >= r),
    ):
        found = sw.solutions(load(f"{DECLARED}constraint {written};\nsolve satisfy;"))
        expected = [tuple(row.values()) for row in rows if fits(bool(MEANINGS[call](**row)), row["r"])]
        assert sorted(tuple(solution[x] for x in "abcpqr") for solution in found) == expected, written


def test_introduced_variables_never_multiply_a_count(load):
    model = load(SAMPLE)
    assert sw.count(model).count == sum(a * a - b * b >= 9 for a in range(1, 7) for b in range(1, 7))
    best = sw.solve(model)
    assert (best.status, best.score, best.solution["pair[1]"]) == ("optimal", 4, 7)


def test_a_file_as_editors_save_it(load):
    crlf = SAMPLE.replace("\n", "\r\n")
    assert load(crlf) == load(crlf.encode("utf-8-sig")) == load(SAMPLE.encode("utf-16")) == load(SAMPLE)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("var 0.0..1.0: f;", "'f' is a float variable"),
        ("var set of 1..3: s;", "'s' is a set variable"),
        ("var int: free;", "'free' has no bounds"),
        ("var 1..2: a;", "declared twice"),
        ("constraint int_eq(a, z);", "'z' is not declared"),
        ("constraint int_eq(a);", "takes 2 arguments"),
        ("constraint my_own(a);", "unknown constraint"),
        ("constraint int_lin_eq([1], [a, a], 0);", "differ in length"),
        ("array [1..2000000] of var 0..1: many;", "more than 1,000,000 variables"),
    ],
)
def test_an_error_has_its_line(load, line, message):
    with pytest.raises(sw.InputError, match=message) as caught:
        load(f"var 1..2: a;\n{line}\nsolve satisfy;\n")
    assert caught.value.line == 2 and str(caught.value.file).endswith("model.fzn")


@pytest.mark.filterwarnings("ignore:.*the encoding was guessed")
def test_garbled_files(load):
    tokens, accepted = SAMPLE.replace("(", " ( ").replace(",", " , ").replace(";", " ; ").split(" "), 0
    for seed in range(400 * EFFORT):
        rng, changed = random.Random(seed), list(tokens)
        changed[rng.randrange(len(tokens))] = rng.choice([*tokens, "", "0", "-1", str(10**30), "[]", "{}", "2..1"])
        with suppress(sw.InputError):
            model = load(garbled(SAMPLE.encode(), rng) if seed % 2 else " ".join(changed))
            accepted += sw.parse(model.to_dict()) == model
    assert accepted > 20


def test_it_is_not_written(load, tmp_path):
    with pytest.raises(sw.InputError, match="yaml"):
        load(SAMPLE).save(tmp_path / "copy.fzn")
