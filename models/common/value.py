"""The immutable pydantic base of everything a user declares."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from seatwise.models.common.errors import InputError, listing, quote, unknown
from seatwise.models.common.fields import is_list


class Value(BaseModel):
    """Frozen, strict about keys, and raising InputError rather than pydantic's own error."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    if not TYPE_CHECKING:  # type checkers keep the signature that the fields give

        def __init__(self, /, **fields):
            try:
                self.__pydantic_validator__.validate_python(fields, self_instance=self)
            except ValidationError as error:
                raise _first_fault(error) from None

        # Nested values are still built by pydantic alone, which is faster and keeps their place.
        __init__.__pydantic_base_init__ = True

    @model_validator(mode="before")
    @classmethod
    def _know_every_key(cls, data: Any) -> Any:
        if isinstance(data, dict) and cls.model_config["extra"] == "forbid":
            for key in data:
                if key not in cls.__pydantic_fields__:
                    raise unknown("key", key, cls.__pydantic_fields__, (str(key),))
        return data

    @classmethod
    def _parse(cls, data: object) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise _first_fault(error) from None

    def replace(self, /, **changes: Any) -> Self:
        """A validated copy with some fields changed."""
        fields = {name: getattr(self, name) for name in self.__pydantic_fields__}
        return type(self)(**{**fields, **(self.model_extra or {}), **changes})

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        # pydantic's own copy would keep what was derived from the old fields.
        return self.replace(**(update or {}))


T = TypeVar("T")
Tagged = TypeVar("Tagged", bound=Value)


def parse_tagged(data: object, tag: str, classes: Mapping[str, type[Tagged]]) -> Tagged:
    """Build the class that the mapping's `tag` key names."""
    if type(data) in classes.values():
        return cast(Tagged, data)
    return tagged_class(data, tag, classes)._parse(dict(cast(Mapping[str, Any], data)))


def tagged_class(data: object, tag: str, classes: Mapping[str, type[T]]) -> type[T]:
    choices = listing(classes, 16, "or")
    if not isinstance(data, Mapping):
        raise InputError(f"expected keys and values, with `{tag}` one of {choices}, not {quote(data)}")
    if tag not in data:
        for key in data:
            if f"did you mean {tag!r}" in (error := unknown("key", key, [tag], (str(key),))).cause:
                raise error
        raise InputError(f"`{tag}` is missing; add it, with one of {choices}")
    if not isinstance(data[tag], str) or data[tag] not in classes:
        raise unknown(tag, data[tag], classes, (tag,))
    return classes[data[tag]]


def _first_fault(error: ValidationError) -> InputError:
    fault = error.errors(include_url=False)[0]
    where, given = tuple(fault["loc"]), fault["input"]
    if isinstance(inner := fault.get("ctx", {}).get("error"), InputError):
        inner.where = inner.where if inner.file else where + inner.where
        return inner
    match fault["type"]:
        case "missing" if is_list(given):
            return InputError(f"{quote(given)} is too short; add the missing item", where[:-1])
        case "missing":
            return InputError(f"`{where[-1]}` is missing; add it", where[:-1])
        case "tuple_type" | "list_type":
            cause = "expected a list"
        case "model_type" | "dict_type":
            cause = "expected keys and values"
        case "too_long" | "too_short":
            return InputError(fault["msg"].replace("Tuple", "the list").replace(" after validation", ""), where)
        case _:
            cause = fault["msg"].replace("Input should be", "expected").split(", unable")[0]
    return InputError(f"{cause}, not {quote(given)}", where)
