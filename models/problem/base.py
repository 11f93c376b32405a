"""The base of every kind of problem, and the version of its file format."""

import os
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import field_validator

from seatwise.models.common.display import Displayable
from seatwise.models.common.errors import InputError, quote
from seatwise.models.common.fields import WHOLE
from seatwise.models.common.value import Value

FORMAT = 1
T = TypeVar("T")


def check_format(version: int) -> int:
    if version != FORMAT:
        raise InputError(f"this release reads format {FORMAT}, not {version}; upgrade Seatwise")
    return version


def for_kind(table: Mapping[type, T], problem: object) -> T:
    """The row for this problem, in a table with one for each kind."""
    for kind, row in table.items():
        if isinstance(problem, kind):
            return row
    raise InputError(f"expected a problem, not {quote(problem)}; make one with load() or parse()")


class Problem(Value, Displayable):
    """A whole problem: queens, a seating or a core Model."""

    format: Annotated[int, WHOLE] = FORMAT

    @field_validator("format")
    @classmethod
    def _is_known(cls, version: int) -> int:
        return check_format(version)

    @property
    def size(self) -> tuple[int, str]:
        """How many things there are to place, and the word for them."""
        raise NotImplementedError

    @property
    def scored(self) -> bool:
        """Whether some solutions are better than others."""
        return False

    @property
    def sense(self) -> int:
        """1 if a higher score is better, and -1 if a lower one is."""
        return 1

    def to_dict(self) -> dict[str, Any]:
        """The problem as its file holds it; `parse` is the inverse."""
        return self.model_dump(mode="json", exclude_none=True)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the problem as .yaml or .json. A file that holds more, such as comments, is first copied."""
        from seatwise.models.storage.problems import save

        save(self, path)
