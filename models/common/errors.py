"""The one error that bad input raises, and help in wording it."""

import difflib
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Self

Where = tuple[str | int, ...]
SHEET_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers")


class InputError(ValueError):
    """Bad input: the cause and its mend, with the file, line and key where they are known."""

    def __init__(self, cause: str, where: Where = (), file: str | None = None, line: int | None = None):
        super().__init__(cause)
        self.cause = cause
        self.where = where
        self.file = file
        self.line = line

    def __str__(self) -> str:
        key = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.where)
        unit = "row" if (self.file or "").lower().endswith(SHEET_SUFFIXES) else "line"
        place = [self.file, self.line and f"{unit} {self.line}", key.removeprefix(".")]
        prefix = ", ".join(part for part in place if part)
        message = f"{prefix}: {self.cause}" if prefix else self.cause
        return message.encode(errors="backslashreplace").decode()  # a key may hold half of a character


class NoSuchGuests(InputError):
    """A rule selects guests who are not on the list. They may have cancelled, or be spelt otherwise now."""

    name = ""  # if it names one
    known: Sequence[str] = ()

    def about(self, name: str, known: Sequence[str]) -> Self:
        self.name, self.known = name, known
        return self


@contextmanager
def within(*where: str | int) -> Iterator[None]:
    """Place any InputError from the block under these keys, unless it is in a file that they name."""
    try:
        yield
    except InputError as error:
        if error.file is None:
            error.where = (*where, *error.where)
        raise


def quote(value: object) -> str:
    """A user's value, short and with control characters escaped."""
    try:
        shown = repr(value)
    except (ValueError, RecursionError):  # thousands of digits, or of brackets
        return f"a huge {type(value).__name__}"
    return shown if len(shown) <= 60 else shown[:57] + "..."


def plural(noun: str, number: int) -> str:
    return noun if number == 1 else f"{noun}s"


def counted(number: int, noun: str) -> str:
    """'1 seat', '1,200 seats'"""
    return f"{number:,} {plural(noun, number)}"


def listing(items: Iterable[object], most: int = 8, last: str = "and") -> str:
    """'a, b and c', cut short when long."""
    words = [str(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def needs_extra(need: str, extra: str) -> str:
    """What to say when an optional dependency is missing."""
    return f'{need}; install seatwise[{extra}] as you did Seatwise: in a clone, pip install ".[{extra}]"'


def unknown(what: str, name: object, known: Iterable[str], where: Where = ()) -> InputError:
    """The error for a name that is not among the known ones, with the nearest as a suggestion."""
    by_lower = {choice.lower(): choice for choice in known}
    typed = name if isinstance(name, str) else quote(name)
    parts = re.split(r"\s*[,;&|]\s*(?:and\s+)?|\s+(?:and|or)\s+", typed[:1000].lower())
    if len(parts) > 1 and all(part in by_lower for part in parts):
        mend = f"for several, write a list: [{', '.join(by_lower[part] for part in parts)}]"
    elif nearest := _nearest(typed[:100].lower(), by_lower):
        mend = f"did you mean {listing((quote(by_lower[choice]) for choice in nearest), 4, 'or')}?"
    else:
        mend = f"use {listing(map(quote, by_lower.values()), 12, 'or')}" if by_lower else "there are none"
    return InputError(f"unknown {what} {quote(name)}; {mend}", where)


def _nearest(typed: str, choices: Collection[str]) -> list[str]:
    """Those that hold every word typed, as a full name holds a first name; or else the closest in spelling."""
    if typed in choices:
        return [typed]
    words = set(typed.replace(",", " ").split())
    if holding := [choice for choice in choices if words and words <= set(choice.replace(",", " ").split())]:
        return holding
    opposite = re.sub(r"^(?:not?|non|never)[-_ ]", "", typed)
    return difflib.get_close_matches(typed, [choice for choice in choices if choice != opposite], n=1, cutoff=0.5)
