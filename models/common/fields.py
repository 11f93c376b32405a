"""Field types shared by every kind of problem: text, whole numbers and text pictures."""

import math
import numbers
import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, NoReturn, TypeVar

from pydantic import BeforeValidator

from seatwise.models.common.errors import InputError, quote

K = TypeVar("K")
V = TypeVar("V")
_HUGE = 10**30  # far past every limit; Python refuses even to print much longer numbers


class FrozenDict(dict[K, V]):
    """A dict that cannot change, so that it can be hashed and shared."""

    def _refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError("this mapping cannot be changed; copy it with dict() first")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),), vars(self) or None


def is_list(value: object) -> bool:
    return not isinstance(value, (str, bytes, Mapping)) and isinstance(value, Iterable)


def names_a_file(value: object) -> bool:
    """A path, or a mapping of `file` and options, where a list could also stand."""
    return isinstance(value, str | os.PathLike | Mapping)


def is_blank(value: object) -> bool:
    """Null, empty, or the NaN that a DataFrame puts in an empty cell."""
    if isinstance(value, str):
        return not value.strip()
    return value is None or (isinstance(value, float) and math.isnan(value))


class Shown(str):
    """A number as a workbook shows it, such as 50%, which remembers the number that is stored."""

    stored: str

    @classmethod
    def of(cls, text: str, stored: str) -> "Shown":
        shown = cls(text)
        shown.stored = stored
        return shown


def as_stored(text: str) -> str:
    return text.stored if isinstance(text, Shown) else text


def as_text(value: object) -> str:
    """A name or a trait value: trimmed text in one normal form, whatever type its source gave it."""
    if type(value) is str and value.isascii() and (trimmed := value.strip()):
        return trimmed
    if isinstance(value, Shown):
        return value
    if is_blank(value):
        raise InputError("this is blank; write some text here")
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str | numbers.Real):
        raise InputError(f"expected text, not {quote(value)}")
    text = str(as_integer(value) if isinstance(value, int) else value).strip()
    if text.isascii():
        return text
    if re.search("[\ud800-\udfff]", text):
        raise InputError(f"{quote(text)} holds half of a character; type it again")
    return unicodedata.normalize("NFC", text)


def fold(text: str) -> str:
    """The form in which trait names and values are compared."""
    return text.lower() if text.isascii() else unicodedata.normalize("NFC", text.casefold())


def tidy(cell: str) -> str:
    """With each run of spaces and line breaks as one space."""
    if isinstance(cell, Shown):
        return cell
    return unicodedata.normalize("NFC", " ".join(cell.split()))


def as_texts(value: Any) -> tuple[str, ...]:
    """One text or several."""
    if isinstance(value, set | frozenset):
        return tuple(sorted(map(as_text, value)))
    return tuple(map(as_text, value)) if is_list(value) else (as_text(value),)


def as_integer(value: object) -> int:
    if type(value) is int and -_HUGE < value < _HUGE:
        return value
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        if abs(int(value)) >= _HUGE:
            raise InputError(f"expected a number of ordinary size, not {quote(value)}")
        return int(value)
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, str) and (digits := re.fullmatch(r"\s*([-+]?\d{1,30})(\.0*)?\s*", as_stored(value))):
        return int(digits[1])
    raise InputError(f"expected a whole number, not {quote(value)}")


def as_number(value: Any) -> float:
    try:
        if not isinstance(value, bool) and abs(number := float(value)) < 1e12:
            return number
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"expected a number of ordinary size, not {quote(value)}")


def as_picture(value: Any) -> tuple[str, ...]:
    """The rows of a text picture, given as one string or as a string per row."""
    if isinstance(value, str):
        value = re.split(r"\r\n|\r|\n", value.rstrip().lstrip("\r\n"))
    value = tuple(value) if is_list(value) else (value,)
    if not all(isinstance(row, str) for row in value):
        raise InputError("a picture is one multi-line string or a list of strings, one per row")
    rows = tuple(unicodedata.normalize("NFC", row) for row in value)
    for number, row in enumerate(rows):
        for character in set(row):
            if unicodedata.category(character).startswith("C"):
                raise InputError(f"row {number + 1} holds {quote(character)}; remove it", (number,))
    return rows


# The validators accept more than the stored type, and the JSON Schema says so.
Scalar = str | float | bool
Text = Annotated[str, BeforeValidator(as_text, json_schema_input_type=Scalar)]
Texts = Annotated[tuple[str, ...], BeforeValidator(as_texts, json_schema_input_type=Scalar | list[Scalar])]
Number = Annotated[float, BeforeValidator(as_number)]
Picture = Annotated[tuple[str, ...], BeforeValidator(as_picture, json_schema_input_type=str | list[str])]
WHOLE = BeforeValidator(as_integer)  # goes after any bounds, which the schema then keeps
