"""How a problem names its guest list, and says how to read it."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from seatwise.models.common.fields import FrozenDict, Text, Texts
from seatwise.models.formats.sheet_options import TraitFile
from seatwise.models.seating.selectors import SelectorField


class GuestList(TraitFile):
    """A CSV or TSV file, or a workbook, of guests."""

    name_column: Texts | None = Field(default=None, description="One column, or several to join with spaces.")
    traits: Texts | None = Field(default=None, description="The columns to read as traits; all if left out.")
    duplicates: Literal["error", "number", "copies", "last"] = Field(
        default="error",
        description="Rows with one name: call the second 'Ann (2)', make them copies, or keep the latest.",
    )
    duplicates_by: Text | None = Field(default=None, description="The column that tells namesakes apart: 'Ann (Oak)'.")
    dates: Literal["day_first", "month_first"] | None = Field(default=None, description="How to read 03/04/2026.")
    where: SelectorField | None = Field(default=None, description="The rows of those who come; the others are absent.")
    heads_column: Texts = Field(default=(), description="The size of each row's party; several columns add up.")
    plus_column: Texts = Field(default=(), description="Companions: a number, yes or no, or their names.")
    companions_share: Texts = Field(default=(), description="The traits that companions take from their host.")
    companion_traits: Annotated[dict[Text, Text], AfterValidator(FrozenDict)] = Field(
        default_factory=FrozenDict, description="For a trait, the column that holds the companions' value."
    )
