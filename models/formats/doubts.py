"""Doubts: whatever could change who is seated is either certain, or is asked.

A reader calls `doubt` and goes on with the likeliest reading, so that all doubts are raised together as one error.
Every question, and every answer to it, is in `QUESTIONS`.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, NamedTuple

from seatwise.models.common.errors import InputError, Where, counted
from seatwise.models.formats.notes import tell
from seatwise.models.formats.yaml_text import yaml_line


class _Answer(NamedTuple):
    key: str
    value: str  # as it stands; or `{fact}`, which may be left out; or `{*facts}`, for an answer for each
    meaning: str


def _question(text: str, *answers: tuple[str, str, str]) -> tuple[str, list[_Answer]]:
    return text, [_Answer(*answer) for answer in answers]


_IGNORE = ("ignore", "{ignore}", "it has no say in who comes")
_AS_TYPED = ("ignore", "{ignore}", "take the column as it is")
_SPLIT = ("lists", "{lists}", "its cells hold several values")

QUESTIONS = {
    # On any sheet.
    "sheets": _question(
        "the sheets {titles} could each be meant. Which should be read?",
        ("sheet", "{*each}", "only this one"),
        ("sheet", "{every}", "all of them, as one list"),
    ),
    "separator": _question("which character separates the cells?", ("separator", "{*each}", "that one")),
    "quotes": _question(
        "quotation marks make one row of rows {spans}, which look like rows of their own. Delete any stray mark",
        ("quoted_lines", "{rows}", "each line is a row"),
        ("quoted_lines", "{cell}", "it is one cell of several lines"),
    ),
    "hidden": _question(
        "{rows} hidden, by a filter or by hand. Should that count?",
        ("hidden", "skip", "leave hidden rows out"),
        ("hidden", "read", "read them like the others"),
    ),
    "struck": _question(
        "{rows} struck through. Should that count?",
        ("struck", "skip", "leave such rows out"),
        ("struck", "read", "read them like the others"),
    ),
    "caption": _question(
        "{text} looks like {what}. Is it one?",
        ("skip", "{label}", "yes, leave the row out"),
        ("keep", "{label}", "no, read it like the others"),
    ),
    # On the columns of a guest list.
    "names": _question(
        "{problem}. Where are the guests' names?",
        ("plus_column", "{companions}", "in the first two, and this holds their companions"),
        ("name_column", "{*each}", "in this column alone"),
    ),
    "replies": _question(
        "the column {title} looks like replies ({cells}), but is not used. Who comes?",
        ("where", "{accepting}", "those who said yes"),
        ("where", "{not_declining}", "all but those who said no"),
        ("where", "{*each}", "those who said that"),
        _IGNORE,
    ),
    "heads": _question(
        "the column {title} looks like head counts ({cells}), but is not used. Does a row stand for a whole party?",
        ("heads_column", "{columns}", "yes, seat that many"),
        _IGNORE,
    ),
    "companions": _question(
        "the column {title} looks like companions ({cells}), but is not used. Do they get seats?",
        ("plus_column", "{columns}", "yes, seat them too"),
        _IGNORE,
    ),
    "left out": _question(
        "those whose {title} is {cells} would be left out. Do they come?",
        ("where", "{coming}", "yes, they come"),
        ("where", "{staying}", "no, they do not"),
    ),
    "let in": _question(
        "those whose {title} is {cells} would get seats. Do they come?",
        ("where", "{staying}", "no, they do not"),
        ("ignore", "{ignore}", "yes, they come"),
    ),
    # On the values of a trait that `where` or a rule reads.
    "list": _question("{cell} is read as one value of {title}, so it is not {part}. Is it several?", _SPLIT, _AS_TYPED),
    "not a number": _question("`min` and `max` miss any {title} that is no number: {cells}. Correct those", _AS_TYPED),
    "values": _question(
        "{first} and {second} look like one value of {title}, but count as two. If they are one, write them alike",
        _AS_TYPED,
    ),
    # On who is who.
    "namesakes": _question(
        "two guests{differing} are named {name}, in {rows}. Is that one person?",
        ("duplicates", "last", "yes, and the latest row counts"),
        ("duplicates", "number", "no, add (2) to the second name"),
        ("duplicates_by", "{by}", "no, add this column's value to both names"),
    ),
    "addresses": _question(
        "{name} has different addresses under {title}, in {rows}. Is that one person?",
        ("duplicates_by", "{by}", "no, seat each; the address becomes part of the name, on charts too"),
        ("ignore", "{ignore}", "yes, and the latest row counts"),
    ),
    "times": _question(
        "{titles} cannot tell which of {rows} is the latest for {name}. Correct the times",
        ("dates", "{*orders}", "that is how the dates are written"),
        ("ignore", "{ignore}", "the lowest row is the latest"),
    ),
    "lookalikes": _question(
        "{first} and {second} look like one person. If they are, spell them alike",
        ("keep", "{name}", "they are two people"),
    ),
    "couples": _question(
        "a name that looks like several people would get one seat: {who}. Give each a row, or add head counts",
        ("keep", "{names}", "one seat is right"),
    ),
    "party size": _question(
        "the head count of {host} is {heads}, but the companions make a party of {size}. Correct one of the two",
        ("keep", "{name}", "seat them all"),
    ),
    "declined companion": _question(
        "{host} brings {companion}, who does not come according to {row}. If they come, correct that row or rename one",
        ("keep", "{name}", "they do not come"),
    ),
    "shared companion": _question(
        "{companion} is named as a companion in {rows}. If that is one person, name them once",
        ("keep", "{name}", "they are different people"),
    ),
    "same place": _question(
        "seats {first} and {second} have the same x and y. Move one, or add a column `room`",
        ("keep", "{names}", "that is meant"),
    ),
    # On names elsewhere.
    "absent": _question(
        "{name} is absent, but is not on the list. Is it {near}, who would still get a seat?",
        ("absent", "{*each}", "yes"),
        ("unlisted", "{name_only}", "no, it is somebody whose row is gone"),
    ),
    "earlier plan": _question(
        "{name} is in this plan, but is not on the list. If it is {near}, correct the plan",
        ("unlisted", "{name_only}", "it is somebody whose row is gone"),
    ),
    "renumbered": _question(
        "the plan has {name}, but the list has fewer of that name, so numbers may have shifted. Whose row is gone?",
        ("unlisted", "{*each}", "that one's; the others keep their names and seats"),
    ),
}
_OF_THE_PROBLEM = ("absent", "unlisted")  # the other keys are options of a sheet
_ADDED_TO = ("ignore", "keep", "skip", "lists", "unlisted")  # lists, to which each answer adds
_MOST_SHOWN = 30


class Place(NamedTuple):
    file: str | None = None
    row: int | None = None
    sheet: str | None = None  # only if several are read

    def error(self, cause: str, where: Where = ()) -> InputError:
        file = f"sheet {self.sheet!r} of {self.file}" if self.sheet else self.file
        return InputError(cause, where, file, self.row)

    def note(self, remark: str) -> None:
        tell(str(self.error(remark)))

    def __str__(self) -> str:
        return f"row {self.row}" + (f" of {self.sheet!r}" if self.sheet else "")


class Choice(NamedTuple):
    """One way to settle a doubt: `key: value`, under the keys `at` of the problem."""

    meaning: str
    key: str
    value: Any
    at: Where | None  # None for a file that no problem names, whose options are flags
    is_one_of_several: bool = False  # with this meaning, so that only the value tells it

    @property
    def line(self) -> str:
        """To paste."""
        if self.at is None:
            return f"--{self.key.replace('_', '-')} {self.value!r}"
        return yaml_line({self.key: self.value})[1:-1]

    def apply(self, problem: dict[str, Any]) -> None:
        """Write it into the keys and values of a problem's file."""
        holder: Any = problem
        for step in self.at or ():
            if not isinstance(holder[step], dict | list):
                holder[step] = {"file": holder[step]}
            holder = holder[step]
        holder[self.key] = _joined(self.key, holder.get(self.key), self.value)


@dataclass(frozen=True)
class Doubt:
    kind: str  # in QUESTIONS
    text: str
    place: Place
    choices: tuple[Choice, ...]


class DoubtError(InputError):
    """All that must be settled before a problem can be read."""

    def __init__(self, doubts: Sequence[Doubt]) -> None:
        self.doubts = tuple(doubts)
        super().__init__("\n".join(_lines(self.doubts)), file=doubts[0].place.file, line=doubts[0].place.row)
        self.args = (self.doubts,)

    def __str__(self) -> str:
        return self.cause


_pending: ContextVar[dict[tuple[Place, str], Doubt] | None] = ContextVar("pending", default=None)
_keys: ContextVar[Where | None] = ContextVar("keys", default=None)


@contextmanager
def asking(*keys: str | int) -> Iterator[None]:
    """Gather the block's doubts, whose answers go under these further keys. With none, a problem begins.

    The outermost block raises them, even in place of another error, which may follow from a wrong reading.
    """
    outer = _pending.get()
    pending = {} if outer is None else outer
    gathering, placing = _pending.set(pending), _keys.set((*(_keys.get() or ()), *keys) if keys else ())
    try:
        yield
    except ValueError:  # an InputError, or pydantic's wrapping of one
        if outer is not None or not pending:
            raise
    finally:
        _pending.reset(gathering)
        _keys.reset(placing)
    if outer is None and pending:
        raise DoubtError(list(pending.values()))


def doubt(kind: str, place: Place, given: object = None, /, **facts: Any) -> None:
    """Ask a question of the table. `given` has the options so far, which an answer must not undo."""
    text, answers = QUESTIONS[kind]
    choices = []
    for key, value, meaning in answers:
        values = facts.get(value[2:-1], ()) if "*" in value else [facts.get(value[1:-1]) if "{" in value else value]
        at = () if key in _OF_THE_PROBLEM else _keys.get()
        earlier = getattr(given, key, None) if key in _ADDED_TO else None
        choices += [Choice(meaning, key, _joined(key, earlier, _plain(it)), at, "*" in value) for it in values if it]
    found = Doubt(kind, text.format(**facts), place, tuple(choices))
    if (pending := _pending.get()) is None:
        raise DoubtError([found])
    pending.setdefault((place, found.text), found)


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return str(value) if isinstance(value, str) else value


def _joined(key: str, earlier: Any, value: Any) -> Any:
    if key in _ADDED_TO:
        lists = ([part] if isinstance(part, str) else part or () for part in (earlier, value))
        return list(dict.fromkeys(item for items in lists for item in items))
    return {**earlier, **value} if isinstance(earlier, Mapping) and isinstance(value, Mapping) else value


def _lines(doubts: Sequence[Doubt]) -> Iterator[str]:
    yield f"please settle {counted(len(doubts), 'doubt')} first, so that the right people are seated"
    places: dict[Where, Choice] = {}
    repeats: dict[tuple[Where | None, str], list[Any]] = defaultdict(list)
    for found in doubts[:_MOST_SHOWN]:
        yield ""
        yield str(found.place.error(found.text if found.text.endswith("?") else f"{found.text}."))
        width = max((len(choice.line) for choice in found.choices if len(choice.line) < 50), default=0)
        for choice in found.choices:
            yield f"    {choice.line:{width}}  # {choice.meaning}"
            if choice.at is not None:
                places.setdefault(choice.at, choice)
        for choice in {choice.key: choice for choice in reversed(found.choices)}.values():
            repeats[choice.at, choice.key].append(choice.value)
    if len(doubts) > _MOST_SHOWN:
        yield from ("", f"... and {len(doubts) - _MOST_SHOWN:,} more.")
    for at, example in places.items():
        yield ""
        if not at:
            yield "A line of `absent` or `unlisted` goes at the top level of the problem, in place of any such line."
            continue
        name = str(InputError("", at)).removesuffix(": ")
        yield f"For each, paste one line under `{name}`, in place of any with the same key:"
        yield from (f"    {at[-1]}:", "      file: ...  # as before", f"      {example.line}")
    for (under, key), values in repeats.items():
        if len(values) > 1 and key in (*_ADDED_TO, "where"):
            both = Choice("", key, _joined(key, *values[:2]), under)
            yield f"To choose `{key}` more than once, join the lines, as in `{both.line}`."
