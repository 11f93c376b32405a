"""The Model: variables, constraints and perhaps an objective."""

import reprlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, groupby
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import InstanceOf, model_serializer, model_validator

from seatwise.models.common.errors import InputError, listing, quote, within
from seatwise.models.core import stored
from seatwise.models.core.constraints.base import Constraint
from seatwise.models.core.constraints.logic import as_constraint, conditions_in
from seatwise.models.core.expression import Expression, flattened
from seatwise.models.core.objective import CostTable, Objective
from seatwise.models.core.terms import Memo, Term, are_alike, is_partial
from seatwise.models.core.variable import Variable
from seatwise.models.problem.base import Problem

SENSES = ("maximize", "minimize")


def _constraint(reader: stored.Reader, value: Any) -> Any:
    if isinstance(value, Constraint):
        return value
    return reader.node(value, "constraint") if isinstance(value, Mapping | str | None) else as_constraint(value)


def _objective(reader: stored.Reader, value: Any) -> Any:
    if isinstance(value, Objective | str | None):
        return value
    if not isinstance(value, Mapping):
        if len(items := list(flattened(value))) != 1:
            raise InputError(f"expected one expression, not {len(items)}; add them up with sum(), or take cp.max")
        return Objective.of(items[0])
    fields = reader.fields(Objective, value)
    if "tables" in fields:
        with within("tables"):
            fields["tables"] = stored.each(
                fields["tables"], lambda table: reader.fields(CostTable, table) if isinstance(table, Mapping) else table
            )
    return fields


class Model(Problem):
    """A constraint problem over finite-domain integers.

    `variables` fixes the order of the variables and declares any that nothing mentions; the rest
    are gathered from the constraints and the objective.
    """

    kind: Literal["model"] = "model"
    variables: tuple[Variable, ...] = ()
    constraints: tuple[InstanceOf[Constraint], ...] = ()
    maximize: Objective | None = None
    minimize: Objective | None = None

    if TYPE_CHECKING:

        def __init__(
            self, *, variables: Any = (), constraints: Any = (), maximize: Any = None, minimize: Any = None
        ) -> None: ...

    @model_validator(mode="wrap")
    @classmethod
    def _resolve_names(cls, data: Any, build: Any) -> Any:
        """Flatten nested lists and arrays, and turn what a file holds into the things themselves."""
        if not isinstance(data, dict):
            return build(data)
        data = dict(data)
        for key, items_of in ("variables", flattened), ("constraints", conditions_in):
            if not isinstance(held := data.get(key), Mapping | str | None):
                with within(key):
                    data[key] = list(items_of(held))
        reader = stored.Reader(data)
        for key in filter(data.__contains__, ("constraints", *SENSES)):
            with within(key):
                data[key] = (
                    _objective(reader, data[key])
                    if key in SENSES
                    else stored.each(data[key], partial(_constraint, reader))
                )
        return build(data)

    @model_validator(mode="after")
    def _gather_variables(self) -> Self:
        if self.maximize and self.minimize:
            raise InputError("give `maximize` or `minimize`, not both", ("minimize",))
        named: dict[str, Variable] = {}
        scopes = map(attrgetter("scope"), (*self.constraints, *self._objectives.values()))
        for variable in chain(self.variables, chain.from_iterable(scopes)):
            first = named.setdefault(variable.name, variable)
            if first is not variable and first != variable:
                raise InputError(f"two variables are named {quote(variable.name)}; rename one")
        vars(self)["variables"] = tuple(named.values())
        return self

    @model_serializer
    def _store(self) -> dict[str, Any]:
        nested = [part.expression for part in self._objectives.values() if part.expression is not None]
        writer = stored.Writer([*self.constraints, *nested], self.variables)
        data = {
            "format": self.format,
            "kind": self.kind,
            "variables": list(map(stored.declaration, self.variables)),
            "constraints": list(map(writer.whole, self.constraints)),
            **{sense: writer.value(objective) for sense, objective in self._objectives.items()},
        }
        return data | writer.shared

    @property
    def _objectives(self) -> dict[str, Objective]:
        return {sense: objective for sense in SENSES if (objective := getattr(self, sense))}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Model):
            return NotImplemented
        return self._outline == other._outline and all(map(are_alike, self.constraints, other.constraints))

    def __hash__(self) -> int:
        return hash(self._outline)

    @property
    def _outline(self) -> tuple[object, ...]:
        return self.variables, len(self.constraints), self.maximize, self.minimize

    def __str__(self) -> str:
        """As it was written: the variables by their domains, each constraint on a line, and the objective."""
        alike = groupby(self.variables, lambda x: x.domain)
        lines = [f"{listing(x.name for x in group)} in {_in_brief(domain)}" for domain, group in alike]
        lines += map(str, self.constraints)
        return "\n".join(lines + [f"{sense} {objective}" for sense, objective in self._objectives.items()])

    @property
    def size(self) -> tuple[int, str]:
        return len(self.variables), "variables"

    @property
    def scored(self) -> bool:
        return self.gain is not None

    @property
    def sense(self) -> int:
        return -1 if self.minimize else 1

    @cached_property
    def position(self) -> dict[str, int]:
        """Where each variable, by name, stands in `variables` and in a backend's solutions."""
        return {variable.name: i for i, variable in enumerate(self.variables)}

    @cached_property
    def gain(self) -> Objective | None:
        """The objective turned so that more is better: what backends maximise."""
        return -self.minimize if self.minimize else self.maximize

    def positions(self, variables: Iterable[Variable]) -> list[int]:
        position = self.position
        return [position[variable.name] for variable in variables]

    def named(self, values: Sequence[int]) -> dict[str, int]:
        """A backend's solution by name, helpers included."""
        return dict(zip(self.position, values, strict=True))

    def restrict(self, domains: Mapping[str, Iterable[int]]) -> "Model":
        """The same model with the named variables kept to the given values."""
        narrowed = {
            x.name: replace(x, domain=[value for value in domains[x.name] if value in x.domain])
            for x in self.variables
            if x.name in domains
        }

        memo: Memo[Term] = {}

        def narrow(x: Variable) -> Variable:
            return narrowed.get(x.name, x)

        return Model(
            variables=tuple(map(narrow, self.variables)),
            constraints=tuple(constraint.map_variables(narrow, memo) for constraint in self.constraints),
            **{sense: objective.map_variables(narrow) for sense, objective in self._objectives.items()},
        )

    def without_objective(self) -> "Model":
        """With the same solutions. Where the objective may have no value, a last constraint asks for one."""
        nested = [Expression.of(o.expression) for o in self._objectives.values() if is_partial(o.expression)]
        needed = [(value == value).replace(source="the objective has a value") for value in nested]
        return Model(variables=self.variables, constraints=(*self.constraints, *needed))


def _in_brief(domain: Sequence[int]) -> str:
    return str(domain) if isinstance(domain, range) else reprlib.repr(list(domain))
