"""How a sheet is named: its path, and the options for reading it."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field

from seatwise.models.common.errors import InputError, quote
from seatwise.models.common.fields import WHOLE, Text, Texts
from seatwise.models.common.value import Value
from seatwise.models.formats.disk import as_file_name


def _as_separator(value: object) -> str:
    separator = "\t" if value in ("tab", "\\t") else value
    if not isinstance(separator, str) or len(separator) != 1 or separator in '"\r\n':
        raise InputError(f"expected one character in quotes, or the word tab, not {quote(value)}")
    return separator


Separator = Annotated[str, BeforeValidator(_as_separator)]


class SheetFile(Value):
    """A CSV or TSV file, or a workbook. The options are needed only where the file is ambiguous."""

    file: Annotated[str, BeforeValidator(as_file_name)]
    encoding: Text | None = Field(default=None, description="Such as utf-8, cp1252 or cp949.")
    separator: Separator | None = Field(default=None, description="One character, or tab.")
    sheet: Texts | None = Field(default=None, description="The name of the worksheet; for a list, also several.")
    header_row: Annotated[int, Field(ge=1), WHOLE] | None = Field(default=None, description="From 1.")

    @classmethod
    def named(cls, source: Any) -> Self:
        """From a path, or from `file` and options."""
        return cls._parse(dict(source) if isinstance(source, Mapping) else {"file": source})

    def mend(self, option: str, value: str) -> str:
        """How the user would set an option."""
        return f"in place of the file's name write {{file: ..., {option}: {value}}}"


class ListFile(SheetFile):
    """A sheet that a problem names, with a row for each guest, seat or pair."""

    hidden: Literal["read", "skip"] | None = Field(default=None, description="For hidden and filtered rows.")
    struck: Literal["read", "skip"] | None = Field(default=None, description="For rows that are struck through.")
    quoted_lines: Literal["rows", "cell"] | None = Field(default=None, description="For quotes round several lines.")
    skip: Texts = Field(default=(), description="Rows to leave out, by their name or their first words.")
    keep: Texts = Field(default=(), description="Rows and names that are right as they are.")


class TraitFile(ListFile):
    """A list whose columns are traits."""

    lists: Texts = Field(default=(), description="The columns whose cells hold several values.")
    list_separator: Separator | None = Field(default=None, description="Any of , ; | if left out.")
    ignore: Texts = Field(default=(), description="Columns that are plain traits, and raise no doubt.")
