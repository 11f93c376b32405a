"""The `order` option of the backends that can take their variables in a given order."""

from collections.abc import Iterable, Mapping, Set

from seatwise.models.common.errors import InputError, quote, unknown
from seatwise.models.common.fields import is_list
from seatwise.models.core import Model

Order = Iterable[str | int]


def as_order(order: Order | None) -> tuple[str, ...] | None:
    """The option as a backend keeps it."""
    if order is None:
        return None
    if not is_list(order) or isinstance(order, Set | Mapping):
        raise InputError(f"expected a list of seats, rows or variables, not {quote(order)}", ("order",))
    return tuple(map(str, order))


def positions(model: Model, order: Order | None) -> list[int]:
    """Every variable's position in the Model: those that are listed, and then the rest as they come."""
    names = {x.name: i for i, x in enumerate(model.variables) if not x.helper}
    # A number is a position, such as a row of queens, unless numbers are names, as around a ring.
    numbers = {} if any(map(str.isdecimal, names)) else {str(i): i for i in names.values()}
    listed: dict[int, None] = {}
    for name in map(str, order or ()):
        if (position := names.get(name, numbers.get(name))) is None:
            if name.isdecimal() and numbers:
                raise InputError(f"there is no number {name}; use 0 to {max(numbers.values())}", ("order",))
            raise unknown("seat or variable", name, names, ("order",))
        if position in listed:
            raise InputError(f"{quote(name)} comes twice; list it once", ("order",))
        listed[position] = None
    return _with_helpers(model, list(listed | dict.fromkeys(names.values())))


def _with_helpers(model: Model, decisions: list[int]) -> list[int]:
    """Each helper goes right after the variables of its first constraint, the one that defines it."""
    if len(decisions) == len(model.variables):
        return decisions
    turn = {position: number for number, position in enumerate(decisions)}
    for constraint in model.constraints:
        scope = model.positions(constraint.scope)
        latest = max((turn[x] for x in scope if x in turn), default=len(decisions))
        for x in scope:
            turn.setdefault(x, latest)
    every = range(len(model.variables))
    return sorted(every, key=lambda x: (turn.get(x, len(decisions)), model.variables[x].helper))
