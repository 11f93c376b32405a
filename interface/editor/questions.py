"""What the editor asks and offers, in plain words. Each answer is something for it to do."""

import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from seatwise.editor import changes, forms, tables
from seatwise.editor.changes import Change
from seatwise.editor.draft import Draft, SeatingDraft
from seatwise.models.common.errors import InputError, NoSuchGuests, counted, listing, quote
from seatwise.models.common.fields import FrozenDict, fold
from seatwise.models.formats.doubts import Choice, Doubt, DoubtError
from seatwise.models.seating import Seating
from seatwise.models.seating.rounds import round_title
from seatwise.pictures.kinds import rule_in_words

MOST_ASKED = 4  # questions of one kind at a time


class Mend(NamedTuple):
    after: str | None = None  # the last round that has passed


class Respelling(NamedTuple):
    old: str
    new: str


class OpenSavedPlan(NamedTuple):
    pass


class NoTables(InputError):
    """A problem that has only its guests so far."""

    def __init__(self, guests: Seating) -> None:
        super().__init__("the problem has no `layout` yet; choose its tables in the editor")
        self.guests = guests


Answer = Change | Draft | Respelling | Mend | OpenSavedPlan


class Question(NamedTuple):
    title: str
    text: str
    answers: Mapping[str, Answer] = FrozenDict()  # by label
    is_alarming: bool = False


def on_fault(fault: InputError) -> Iterator[Question]:
    """All that keeps the problem from being read."""
    if isinstance(fault, DoubtError):
        yield from map(_on_doubt, fault.doubts[:MOST_ASKED])
    elif isinstance(fault, NoTables):
        text = f"The list has {counted(fault.guests.roster.headcount, 'guest')}. You can change every table afterwards."
        yield Question("Which tables?", text, dict(tables.first_tables(fault.guests)))
    elif isinstance(fault, NoSuchGuests) and fault.name:
        answers = {"Mark them absent": changes.unlisted(fault.name)}
        text = f"A rule names {quote(fault.name)}, who is not on the list."
        if _rule_of(fault) is None:
            text += f" If the name was corrected, correct it in {Path(fault.file or '').name} too."
        else:
            near = _spellings(fault.name, fault.known)
            answers |= {f"It is spelt {name} now": changes.respelt(fault.name, name) for name in near}
        yield Question("Has a guest cancelled?", text, answers)
    else:
        text = f"{_briefly(fault)}\nThe editor reads it again as soon as it is saved."
        answers = {} if (number := _rule_of(fault)) is None else {"Remove that rule": changes.without_rule(number)}
        yield Question("The problem cannot be read", text, answers, is_alarming=True)


def _rule_of(fault: InputError) -> int | None:
    match fault.where:
        case ("rules", int(number), *_):
            return number
    return None


def in_words(refusal: Exception) -> str:
    """For someone who sees a form, and not the file."""
    if not isinstance(refusal, InputError):
        return str(refusal)
    cause = refusal.cause.partition(" (if they")[0] if isinstance(refusal, NoSuchGuests) else refusal.cause
    if label := forms.label_of(refusal):
        return _sentence(f"{label}: {cause}")
    return _sentence(cause) if refusal.line or not refusal.file else f"{_briefly(refusal)}."


def on_tables(fault: InputError, problem: Seating, file: str | None) -> str:
    """Why tables cannot be changed so. A rule or a sheet that names them is to blame, and not the form."""
    cause = fault.cause.partition("; ")[0]
    if (number := _rule_of(fault)) is not None:
        rule = rule_in_words(problem.rules[number])
        return _sentence(f"that does not fit rule {number} ({rule}): {cause}. Change or remove that rule first")
    if fault.file and Path(fault.file).name != file:
        return _sentence(f"that does not fit {Path(fault.file).name}, which the editor does not change: {cause}")
    return in_words(fault)


def _briefly(error: InputError) -> str:
    """Without the folder."""
    return str(InputError(error.cause, error.where, error.file and Path(error.file).name, error.line))


def _on_doubt(doubt: Doubt) -> Question:
    answers = {}
    for choice in doubt.choices:
        value = f": {_value_in_words(choice)}" if choice.is_one_of_several else ""
        answers[_capitalised(choice.meaning) + value] = Change("", choice.apply)
    where = _briefly(doubt.place.error("")).removesuffix(": ")
    return Question(where or "The guest list", _sentence(doubt.text), answers)


def _value_in_words(choice: Choice) -> str:
    def words(value: Any) -> str:
        if isinstance(value, dict):
            return listing(f"{key} is {words(item)}" for key, item in value.items())
        return listing(map(words, value)) if isinstance(value, list) else quote(value)

    return words(choice.value)


def _sentence(text: str) -> str:
    return _capitalised(text) + ("" if text.endswith(("?", ".")) else ".")


def _capitalised(text: str) -> str:
    return (text[:1].upper() + text[1:]).replace("`", "")


def _spellings(name: str, names: Sequence[str]) -> list[str]:
    by_fold = {fold(it): it for it in names}
    return [by_fold[it] for it in difflib.get_close_matches(fold(name), by_fold, 3, 0.6)]


def on_strays(draft: Draft) -> Iterator[Question]:
    """Whether a name that has left the list is that of a guest who has no seat."""
    if not draft.strays or not isinstance(draft, SeatingDraft):
        return
    rounds = (draft.of_round(name) for name in draft.problem.rounds or [""])
    waiting = list(dict.fromkeys(name for own in rounds for name in own.verdict.unseated))
    gone = {
        it.name: it for it in draft.strays if it.seat not in draft.held and it.name not in draft.problem.roster.index
    }
    like = {name: _spellings(name, waiting) for name in sorted(gone)}  # a host comes before those named after them
    if not any(like.values()) and len(waiting) <= 2:
        like = dict.fromkeys(like, waiting)
    for name, near in [it for it in like.items() if it[1]][:MOST_ASKED]:
        kept = "the seat and the pin" if gone[name].is_pinned else "the seat"
        answers: dict[str, Answer] = {f"Yes, {new} keeps {kept}": Respelling(name, new) for new in near}
        answers["No"] = replace(draft, strays=tuple(it for it in draft.strays if it.name != name))
        text = f"{quote(name)} sat on {gone[name].seat}, and is no longer on the list. Is that the same person?"
        yield Question("Was a name corrected?", text, answers)


def on_impossible(problem: Any, reason: str, rules: Sequence[int]) -> Question:
    answers = {}
    if isinstance(problem, Seating):
        if problem.roster.headcount > len(problem.room.seats) and tables.declared(problem):
            answers["Add a table"] = tables.added(problem, forms.table_fields(forms.table_form(problem, None)))
        for number in rules[:MOST_ASKED]:
            if forms.takes_weight(problem.rules[number].rule):
                answers[f"Make rule {number} a wish"] = changes.with_fields(number, {"weight": 1})
    text = _capitalised(re.sub(r"rules\[(\d+)\]", r"rule \1", reason))
    return Question("No plan can meet every rule", text, answers, is_alarming=True)


def on_broken(draft: Draft, shown: str) -> Question:
    answers = {"Mend with the fewest moves": Mend()}
    if shown and (position := draft.problem.rounds.index(shown)):
        answers[f"Mend only {round_title(shown)} and later"] = Mend(draft.problem.rounds[position - 1])
    return Question("The plan breaks a rule", "", answers)


def on_saved_plan(name: str) -> Question:
    text = "Your plan is kept. At your next move, the other one is put aside in a copy."
    return Question(f"Something else has written {name}", text, {"Open that plan instead": OpenSavedPlan()})
