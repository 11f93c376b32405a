"""FlatZinc's grammar, by recursive descent over its tokens."""

import math
import re
from bisect import bisect_right
from typing import Any, NamedTuple

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, quote
from seatwise.models.readers.flatzinc.builtins import member
from seatwise.models.readers.flatzinc.predicates import call_of
from seatwise.models.readers.flatzinc.program import Call, IntegerSet, Numbers, Output, Program, Var

_TOKEN = re.compile(
    r"""[^\W\d]\w* | [-+]?\d\w* (?:\.\d\w*)? (?:(?<=[eE])[-+]\d+)?  # a name; a number
    | :: | \.\. | %.* | "(?:[^"\\]|\\.)*+"? | '[^']*+'? | \S  # signs; a comment; a string; a quoted name""",
    re.VERBOSE,
)
_NAME = re.compile(r"[^\W\d]\w*|'[^']+'")
_END = ""  # the token after the last
_MOST_DIGITS = 100
_ONLY = "Seatwise solves over integers and Booleans"


class _Type(NamedTuple):
    is_variable: bool
    base: str  # int, bool, float or set
    domain: IntegerSet | None = None


def parse(text: str) -> Program:
    parser = _Parser(text)
    try:
        return parser.whole()
    except InputError as error:
        error.line = error.line or parser.line
        raise


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens: list[str] = []
        self._firsts: list[int] = []  # for each line that has tokens, the position of its first
        self._numbers: list[int] = []  # and the line's number
        for number, line in enumerate(text.split("\n"), 1):
            if line and (found := _TOKEN.findall(line)) and found[0][0] != "%":
                self._firsts.append(len(self._tokens))
                self._numbers.append(number)
                self._tokens += found[:-1] if found[-1][0] == "%" else found
        self._tokens += [_END, _END]
        self._at = 0
        self._names: dict[str, Any] = {"false": 0, "true": 1}
        self._operands = 0
        self._program = Program()

    @property
    def line(self) -> int:
        """That of the last token taken."""
        return self._numbers[bisect_right(self._firsts, max(0, self._at - 1)) - 1] if self._numbers else 1

    def whole(self) -> Program:
        while not self._accept("solve"):
            if self._accept("constraint"):
                self._constraint()
            elif self._accept("predicate"):
                while self._tokens[self._at] not in (";", _END):
                    self._at += 1
            elif self._tokens[self._at] == _END:
                raise InputError("the file ends with no `solve` item; check that it was written whole")
            else:
                self._declaration()
            self._expect(";")
        self._goal()
        self._expect(";")
        if (token := self._take()) != _END:
            raise _unexpected(token, "nothing after the `solve` item")
        return self._program

    def _take(self) -> str:
        self._at += 1
        return self._tokens[self._at - 1]

    def _accept(self, token: str) -> bool:
        if found := self._tokens[self._at] == token:
            self._at += 1
        return found

    def _expect(self, wanted: str) -> None:
        if (token := self._take()) != wanted:
            raise _unexpected(token, quote(wanted))

    def _name(self) -> str:
        if not _NAME.fullmatch(token := self._take()):
            raise _unexpected(token, "a name")
        return token

    def _declaration(self) -> None:
        size = self._array_size() if self._accept("array") else None
        kind = self._type()
        self._expect(":")
        name, line = self._name(), self.line
        if name in self._names:
            raise InputError(f"{quote(name)} is declared twice; rename one")
        if kind.is_variable and kind.base == "float":
            raise InputError(f"{quote(name)} is a float variable, and {_ONLY}; scale it to whole numbers")
        if kind.is_variable and kind.base == "set":
            mend = "flatten the model with `minizinc --solver seatwise`, which turns sets into Booleans"
            raise InputError(f"{quote(name)} is a set variable, and {_ONLY}; {mend}")
        notes = self._annotations()
        if self._accept("="):
            value = self._value()
            items = _items_of(name, value, size)
            if kind.is_variable:
                self._keep_within(kind.domain, items, line)
        elif kind.is_variable:
            if len(self._program.variables) + (1 if size is None else size) > limits.VARIABLES:
                raise InputError(f"there are more than {limits.VARIABLES:,} variables; use a smaller instance")
            names = [name] if size is None else [f"{name}[{i + 1}]" for i in range(size)]
            items = tuple([self._variable(own, line, kind.domain, "var_is_introduced" in notes) for own in names])
            value = items[0] if size is None else items
        else:
            raise InputError(f"the parameter {quote(name)} has no value; give it one, or declare it with `var`")
        self._names[name] = value
        if ("output_var" if size is None else "output_array") in notes:
            axes = () if size is None else _axes(notes["output_array"], size)
            self._keep_within(None, items, line)
            self._program.outputs.append(Output(name, axes, kind.base == "bool", items, line))

    def _variable(self, name: str, line: int, domain: IntegerSet | None, is_introduced: bool) -> Var:
        var = Var(name, line, helper=is_introduced)
        if domain is not None:
            var.restrict(domain)
        self._program.variables.append(var)
        return var

    def _keep_within(self, domain: IntegerSet | None, items: tuple[Any, ...], line: int) -> None:
        self._count(len(items))
        if not set(map(type, items)) <= {int, Var}:
            raise InputError(f"expected whole numbers, Booleans or variables, as {_ONLY}")
        if domain is not None:
            self._program.calls += [Call(member, (item, domain), line) for item in items]

    def _count(self, operands: int) -> None:
        """An array may be named any number of times, so a small file could stand for a huge Model."""
        self._operands += operands
        if self._operands > limits.OPERANDS:
            cause = f"with arrays written out, there are more than {limits.OPERANDS:,} operands"
            raise InputError(f"{cause}; use a smaller instance")

    def _array_size(self) -> int:
        self._expect("[")
        positions = self._scalar()
        if not isinstance(positions, range) or positions.start != 1:
            raise InputError("an array's positions are 1..n in FlatZinc; flatten the model with `minizinc -c`")
        self._expect("]")
        self._expect("of")
        return max(0, positions.stop - 1)

    def _type(self) -> _Type:
        is_variable = self._accept("var")
        if is_set := self._accept("set"):
            self._expect("of")
        token = self._tokens[self._at]
        domain: IntegerSet | None = None
        if token in ("int", "bool", "float"):
            base, domain = self._take(), range(2) if token == "bool" else None
        elif not is_variable and not is_set and _NAME.fullmatch(token) and token not in self._names:
            mend = "if this is a MiniZinc model, flatten it with `minizinc -c --solver seatwise`"
            raise InputError(f"expected a declaration, `constraint` or `solve`, not {quote(self._take())}; {mend}")
        elif isinstance(values := self._scalar(), range | frozenset):
            base, domain = "int", values
        elif isinstance(values, float):
            base = "float"
        else:
            raise _unexpected(token, "a type, such as `int`, `bool` or `1..9`")
        return _Type(is_variable, "set" if is_set else base, domain)

    def _constraint(self) -> None:
        name, line = self._name(), self.line
        self._expect("(")
        arguments = [self._value()]
        while self._accept(","):
            arguments.append(self._value())
        self._expect(")")
        self._annotations()
        try:
            call, operands = call_of(name, arguments, line)
        except InputError as error:
            error.line = line
            raise
        self._count(operands)
        self._program.calls.append(call)

    def _goal(self) -> None:
        self._annotations()
        self._program.goal = goal = self._take()
        if goal in ("minimize", "maximize"):
            self._program.objective = self._scalar()
            self._keep_within(None, (self._program.objective,), self.line)
        elif goal != "satisfy":
            raise _unexpected(goal, "`satisfy`, `minimize` or `maximize`")

    def _annotations(self) -> dict[str, Any]:
        """By name. Only `output_array` has its argument read: the rest is advice on how to search."""
        notes: dict[str, Any] = {}
        while self._accept("::"):
            name = self._take() if self._tokens[self._at].startswith('"') else self._name()
            notes[name] = None
            if name == "output_array":
                self._expect("(")
                notes[name] = self._value()
                self._expect(")")
            elif self._accept("("):
                self._skip_to_closing_bracket()
        return notes

    def _skip_to_closing_bracket(self) -> None:
        depth = 1
        while depth:
            if (token := self._take()) in (";", _END):
                raise _unexpected(token, "')'")
            depth += (token == "(") - (token == ")")
            if depth > limits.NESTING:
                raise InputError(f"an annotation is nested more than {limits.NESTING} deep; leave it out")

    def _value(self) -> Any:
        if not self._accept("["):
            return self._scalar()
        items = []
        while not self._accept("]"):
            items.append(self._scalar())
            if self._tokens[self._at] != "]":
                self._expect(",")
        return Numbers(items) if set(map(type, items)) <= {int} else tuple(items)

    def _scalar(self) -> Any:
        """Anything but an array written in place. A range or a set of floats is read as one float."""
        token = self._take()
        if (value := self._names.get(token)) is not None:
            return self._item_of(token, value) if self._tokens[self._at] == "[" else value
        if token == "{":
            return self._set()
        number = _number(token)
        if not self._accept(".."):
            return number
        last = _number(self._take())
        return range(number, last + 1) if isinstance(number, int) and isinstance(last, int) else 0.0

    def _set(self) -> frozenset[int] | float:
        numbers = []
        while not self._accept("}"):
            numbers.append(_number(self._take()))
            if self._tokens[self._at] != "}":
                self._expect(",")
        whole = [number for number in numbers if isinstance(number, int)]
        return frozenset(whole) if len(whole) == len(numbers) else 0.0

    def _item_of(self, name: str, array: Any) -> Any:
        self._expect("[")
        position = _number(self._take())
        if not isinstance(array, tuple) or not isinstance(position, int) or not 1 <= position <= len(array):
            raise InputError(f"{quote(name)} has no item {position}; mend the index")
        self._expect("]")
        return array[position - 1]


def _number(token: str) -> int | float:
    if len(token) <= _MOST_DIGITS and token[-1:].isalnum() and token.lstrip("+-")[0].isdigit():
        try:
            return int(token, 0 if "x" in token or "o" in token else 10)
        except ValueError:
            if re.fullmatch(r"[-+]?\d+(\.\d+)?([eE][-+]?\d+)?", token):
                return float(token)
    if _NAME.fullmatch(token):
        raise InputError(f"{quote(token)} is not declared; declare it before it is used")
    raise _unexpected(token, f"a number of at most {_MOST_DIGITS} digits" if token[1:].isdigit() else "a value")


def _unexpected(token: str, wanted: str) -> InputError:
    if token == _END:
        return InputError(f"expected {wanted}, but the file ends; check that it was written whole")
    return InputError(f"expected {wanted}, not {quote(token)}")


def _items_of(name: str, value: Any, size: int | None) -> tuple[Any, ...]:
    if size is None and not isinstance(value, tuple):
        return (value,)
    if isinstance(value, tuple) and len(value) == size:
        return value
    wanted = "one value" if size is None else f"an array of length {size}"
    raise InputError(f"{quote(name)} is declared as {wanted}, and is given something else; make them match")


def _axes(ranges: Any, size: int) -> tuple[range, ...]:
    if isinstance(ranges, tuple) and 0 < len(ranges) <= limits.NESTING:
        axes = tuple(range(1, 1) if axis == frozenset() else axis for axis in ranges)
        if all(isinstance(axis, range) for axis in axes) and math.prod(max(0, a.stop - a.start) for a in axes) == size:
            return axes
    raise InputError(f"`output_array` takes a range for each axis, whose lengths multiply to {size}")
