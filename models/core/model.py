"""The Model: variables, constraints and perhaps an objective."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, PlainValidator, model_serializer, model_validator

from seatwise.models.common.errors import InputError, quote
from seatwise.models.common.value import parse_tagged
from seatwise.models.core import stored
from seatwise.models.core.constraints import CONSTRAINTS, Constraint
from seatwise.models.core.expressions import Expression, as_objective, as_variable
from seatwise.models.core.objective import Objective
from seatwise.models.core.variable import Variable
from seatwise.models.problem.base import Problem


def _declared(value: Any) -> Any:
    return as_variable(value) if isinstance(value, Expression) else value


def _as_constraint(value: object) -> Constraint:
    return parse_tagged(value, "constraint", CONSTRAINTS)


class Model(Problem):
    """A constraint problem over finite-domain integers.

    `variables` fixes the order of the variables and declares any that nothing mentions; the rest
    are gathered from the constraints and the objective.
    """

    kind: Literal["model"] = "model"
    variables: tuple[Annotated[Variable, BeforeValidator(_declared)], ...] = ()
    constraints: tuple[Annotated[Constraint, PlainValidator(_as_constraint)], ...] = ()
    maximize: Annotated[Objective | None, BeforeValidator(as_objective)] = None
    minimize: Annotated[Objective | None, BeforeValidator(as_objective)] = None

    @model_validator(mode="wrap")
    @classmethod
    def _resolve_names(cls, data: Any, build: Any) -> Any:
        return build(stored.resolve(data) if isinstance(data, dict) else data)

    @model_validator(mode="after")
    def _gather_variables(self) -> Self:
        if self.maximize and self.minimize:
            raise InputError("give `maximize` or `minimize`, not both", ("minimize",))
        named: dict[str, Variable] = {}
        parts = (*self.constraints, self.maximize, self.minimize)
        for scope in (self.variables, *(part.scope for part in parts if part is not None)):
            for variable in scope:
                first = named.setdefault(variable.name, variable)
                if first is not variable and first != variable:
                    raise InputError(f"two variables are named {quote(variable.name)}; rename one")
        vars(self)["variables"] = tuple(named.values())
        return self

    @model_serializer
    def _store(self) -> dict[str, Any]:
        header = {"format": self.format, "kind": self.kind}
        objectives = {"maximize": self.maximize, "minimize": self.minimize}
        return header | stored.dump(self.variables, self.constraints, objectives)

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
            x.name: x.replace(domain=[value for value in domains[x.name] if value in x.domain])
            for x in self.variables
            if x.name in domains
        }

        def narrow(part: Any) -> Any:
            if part is None:
                return None
            changes: dict[str, Any] = {"variables": [narrowed.get(x.name, x) for x in part.variables]}
            if total := getattr(part, "total", None):
                changes["total"] = narrowed.get(total.name, total)
            if isinstance(part, Objective):
                changes["tables"] = [narrow(table) for table in part.tables]
            return part.replace(**changes)

        return Model(
            variables=tuple(narrowed.get(x.name, x) for x in self.variables),
            constraints=tuple(map(narrow, self.constraints)),
            maximize=narrow(self.maximize),
            minimize=narrow(self.minimize),
        )
