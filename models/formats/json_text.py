"""Reading and writing JSON. Numbers are read as they were typed, since they may be names."""

import json
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, NoReturn

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, Where
from seatwise.models.formats.outline import fits_a_line, repeated, too_deep, too_many

_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_TOKEN = re.compile(rf'{_STRING}|[\[\]{{}},:]|[^\s\[\]{{}},:"]+', re.DOTALL)
_NOT_NUMBERS = ("NaN", "Infinity", "-Infinity")


class JsonDocument:
    """The standard parser knows no positions, so the text is walked again when a fault needs its line."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._check_size()
        try:
            self.data: object = json.loads(
                text,
                parse_int=str,
                parse_float=str,
                parse_constant=self._refuse_constant,
                object_pairs_hook=self._mapping,
            )
        except json.JSONDecodeError as error:
            cause = f"this is not valid JSON ({error.msg.lower()}, column {error.colno})"
            raise InputError(f"{cause}; check the commas, quotes and brackets", line=error.lineno) from None

    def line_of(self, where: Where) -> int | None:
        """The line of the value at these keys, or of the nearest one that holds it."""
        found = (token for path, token in self._values() if path == where[: len(path)])
        *_, deepest = found
        return self._line(deepest)

    def _check_size(self) -> None:
        bare = re.sub(_STRING, "", self._text, count=2 * limits.NODES, flags=re.DOTALL)
        if sum(map(bare.count, ",:[")) > limits.NODES:
            raise too_many()
        depths = accumulate(1 if bracket in "[{" else -1 for bracket in re.sub(r"[^\[\]{}]+", "", bare))
        if any(depth > limits.NESTING for depth in depths):
            deep = (self._line(token) for path, token in self._values() if len(path) >= limits.NESTING)
            raise too_deep(next(deep, None))

    def _mapping(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        mapping = dict(pairs)
        if len(mapping) < len(pairs):
            seen = set()
            for path, token in self._values():
                if path in seen:
                    raise repeated(str(path[-1]), self._line(token))
                seen.add(path)
        return mapping

    def _refuse_constant(self, name: str) -> NoReturn:
        line = next((self._line(token) for _, token in self._values() if token[0] in _NOT_NUMBERS), None)
        raise InputError(f"{name} is not JSON; write null for a blank, or put it in quotes", line=line)

    def _values(self) -> Iterator[tuple[Where, re.Match[str]]]:
        """The keys that lead to each value, and its first token."""
        path: list[str | int | None] = []  # None where a key is due
        for token in _TOKEN.finditer(self._text):
            word = token[0]
            if word in "]}":
                del path[-1:]
            elif word == "," and path:
                path[-1] = path[-1] + 1 if isinstance(path[-1], int) else None
            elif path and path[-1] is None:
                path[-1] = _key(word)
            elif word != ":":
                yield tuple(step for step in path if step is not None), token
                if word in "[{":
                    path.append(0 if word == "[" else None)

    def _line(self, token: re.Match[str]) -> int:
        return self._text.count("\n", 0, token.start()) + 1


def _key(token: str) -> str:
    try:
        return str(json.loads(token))
    except ValueError:
        return token


def json_text(data: object) -> str:
    return _written(data, 0) + "\n"


def _written(value: Any, depth: int) -> str:
    if fits_a_line(value, depth):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, dict):
        ends = "{}"
        items = [f"{_written(key, 0)}: {_written(item, depth + 1)}" for key, item in value.items()]
    else:
        ends, items = "[]", [_written(item, depth + 1) for item in value]
    margin = "\n" + "  " * depth
    return ends[0] + ",".join(f"{margin}  {item}" for item in items) + margin + ends[1]
