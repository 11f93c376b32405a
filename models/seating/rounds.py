"""Rounds: their names, who is at each, and the names of their seats, such as Main/T1.3."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, quote, unknown, within
from seatwise.models.common.fields import FrozenDict, Scalar, as_integer, as_text, as_texts, fold, is_blank, is_list
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.room import Room

SeatOf = Mapping[int, int]  # by guest, in one round


def too_many_rounds() -> InputError:
    return InputError(f"there are more than {limits.ROUNDS} rounds, the limit, with any `earlier` ones; use fewer")


def as_rounds(value: Any) -> tuple[str, ...]:
    """From a number of rounds, or their names."""
    if value is None:
        return ()
    if not is_list(value):
        if isinstance(value, Mapping) or (isinstance(value, str) and not value.strip().lstrip("+-").isdecimal()):
            raise InputError(f"expected a number, or a list of names such as [Starter, Main], not {quote(value)}")
        if (number := as_integer(value)) < 1:
            raise InputError(f"expected 1 round or more, not {number}")
        value = range(1, min(number, limits.ROUNDS + 1) + 1)
    if len(names := as_texts(value)) > limits.ROUNDS:
        raise too_many_rounds()
    for position, name in enumerate(names):
        for other in names[:position]:
            shorter, longer = sorted((f"{fold(name)}/", f"{fold(other)}/"), key=len)
            if longer.startswith(shorter):
                raise InputError(f"{quote(name)} cannot be told from the round {quote(other)}; rename one", (position,))
    return names


def stored_rounds(names: Sequence[str]) -> int | list[str]:
    return len(names) if list(names) == [str(number + 1) for number in range(len(names))] else list(names)


def _as_absences(value: Any) -> Mapping[str, tuple[str, ...]]:
    if not isinstance(value := {} if value is None else value, Mapping):
        raise InputError(f"expected rounds with names, as in {{Dessert: [Ann]}}, not {quote(value)}")
    absences = {}
    for key, names in value.items():
        with within(str(key)):
            absences[as_text(key)] = () if is_blank(names) else as_texts(names)
    return FrozenDict(absences)


Absences = dict[str, Scalar | list[Scalar] | None]
RoundsField = Annotated[
    tuple[str, ...],
    PlainValidator(as_rounds, json_schema_input_type=int | list[Scalar] | None),
    PlainSerializer(stored_rounds),
]
AbsencesField = Annotated[
    Mapping[str, tuple[str, ...]], PlainValidator(_as_absences, json_schema_input_type=Absences | None)
]


def find_round(rounds: Sequence[str], typed: str) -> str | None:
    """In any letter case, and with or without the word `round`."""
    by_fold = {fold(name): name for name in rounds}
    key = fold(" ".join(typed.split()))
    return by_fold.get(fold(typed)) or by_fold.get(key.removeprefix("round").strip()) or by_fold.get(f"round {key}")


def round_named(rounds: Sequence[str], typed: str) -> str:
    if not rounds:
        raise InputError(f"there is no round {quote(typed)}; give the problem `rounds`, or remove this")
    if (name := find_round(rounds, typed)) is None:
        raise unknown("round", typed, rounds)
    return name


def absences_in(typed: Any, rounds: Any) -> dict[str, tuple[str, ...]]:
    """By the rounds' own names, in their order. Neither argument need be validated."""
    try:
        names = as_rounds(rounds)
    except InputError:  # validation says where that fault is
        return {}
    found = dict.fromkeys(names, tuple[str, ...]())
    for key, guests in _as_absences(typed).items():
        with within(key):
            found[round_named(names, key)] += guests
    return {name: guests for name, guests in found.items() if guests}


def round_title(name: str) -> str:
    return f"Round {name}" if name.isdecimal() else name


def in_round(name: str, item: str) -> str:
    """A seat or a guest of one round. The only round of a seating without rounds has no name."""
    return f"{name}/{item}" if name else item


def split_round(rounds: Iterable[str], key: str) -> tuple[str, str] | None:
    """The inverse of `in_round`."""
    heads = ((name, len(name) + 1) for name in rounds)
    return next(((name, key[end:]) for name, end in heads if fold(key[:end]) == f"{fold(name)}/"), None)


def flattened(solution: Mapping[Any, Any]) -> dict[Any, Any]:
    """The plans of all rounds as one, whose seats are named by `in_round`. Any other solution stays as it is."""
    flat: dict[Any, Any] = {}
    for key, value in solution.items():
        flat.update(
            ((in_round(as_text(key), as_text(seat)), name) for seat, name in value.items())
            if isinstance(value, Mapping)
            else [(key, value)]
        )
    return flat


@dataclass(frozen=True)
class Attendance:
    """The rounds that a rule counts, and who is at each. Guests are numbered as in the whole problem."""

    room: Room
    roster: Roster
    rounds: Sequence[str]
    present: Sequence[int]  # by round, a set of guests
    earlier: Sequence[SeatOf]

    @property
    def anyone(self) -> int:
        """Those who are at one round at least."""
        guests = 0
        for present in self.present:
            guests |= present
        return guests
