"""The base of variables and nodes: frozen, slotted dataclasses, which are quick to build by the million.

A constructor takes each field in the form that it is held in. pydantic reads the annotations only for what comes
from outside: a file, or `replace`.
"""

from collections.abc import Callable, Mapping
from dataclasses import MISSING, dataclass, field, fields
from functools import cache
from typing import Any, ClassVar, Literal, ParamSpec, Self, TypeVar, cast, dataclass_transform

from pydantic import create_model
from pydantic_core import core_schema

from seatwise.models.common.errors import InputError, quote
from seatwise.models.common.value import Value

TAGS = ("constraint", "function")  # the keys by which a file names a node's class
set_slot = object.__setattr__  # for what a frozen record works out about itself


class Record:
    __slots__ = ()

    annotations: ClassVar[dict[str, Any]]  # of its fields, in order
    defaults: ClassVar[dict[str, Any]]

    @property
    def fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.annotations}

    @classmethod
    def tag(cls) -> dict[str, str]:
        """The key and the value that name this class in a file, if any do."""
        return {key: name for key in TAGS if isinstance(name := getattr(cls, key, None), str)}

    @classmethod
    def parse(cls, data: object) -> Self:
        """From keys and values that have not been checked."""
        checked = vars(file_form(cls)._parse(dict(data) if isinstance(data, Mapping) else data))
        return cls(**{name: checked[name] for name in cls.annotations})

    def replace(self, /, **changes: Any) -> Self:
        """A validated copy with some fields changed."""
        return self.parse(self.fields | changes)

    def _convert(self, name: str, convert: Callable[[Any], Any]) -> None:
        """For the constructors that users call, which take lists and expressions too."""
        try:
            if (held := convert(given := getattr(self, name))) is not given:
                set_slot(self, name, held)
        except InputError as error:
            error.where = (name, *error.where)
            raise

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (type(self), self.fields)

    @classmethod
    def _from_field(cls, value: object) -> Self:
        if not isinstance(value, cls):
            raise InputError(f"expected a {cls.__name__.lower()}, not {quote(value)}")
        return value

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        return core_schema.no_info_plain_validator_function(
            cls._from_field, json_schema_input_schema=core_schema.any_schema()
        )


P = ParamSpec("P")
T = TypeVar("T")
R = TypeVar("R", bound=Record)


def _restore(cls: type[R], fields: dict[str, Any]) -> R:
    return cls(**fields)


@dataclass_transform(field_specifiers=(field,))
def record(cls: type[R]) -> type[R]:
    """Slots make the class anew, so its methods cannot call `super()` without arguments."""
    description, cls.__doc__ = cls.__doc__, cls.__name__  # or else dataclass writes one, which is slow
    made: Any = dataclass(frozen=True, slots=True, eq=False, repr=False, match_args=False)(cls)
    given = [own for own in fields(made) if own.init]
    made.__doc__, made.annotations = description, {own.name: own.type for own in given}
    made.defaults = {own.name: own.default for own in given if own.default is not MISSING}
    return made  # type: ignore[no-any-return]


def per_class(function: Callable[P, T]) -> Callable[P, T]:
    """`cache`, which type checkers do not let take a class."""
    return cast(Callable[P, T], cache(function))


@per_class
def file_form(cls: type[Record]) -> type[Value]:
    """The same fields as a pydantic class, which validates them and gives their JSON Schema."""
    tags: dict[str, Any] = {key: (Literal[name], name) for key, name in cls.tag().items()}
    own: dict[str, Any] = {name: (kind, cls.defaults.get(name, ...)) for name, kind in cls.annotations.items()}
    return create_model(cls.__name__, __base__=Value, __doc__=cls.__doc__, **tags, **own)
