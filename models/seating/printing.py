"""What a seating's printed pages say. None of it bears on who sits where."""

from typing import Annotated

from pydantic import AfterValidator, Field

from seatwise.models.common.errors import InputError, unknown, within
from seatwise.models.common.fields import Text, Texts, fold
from seatwise.models.common.value import Value
from seatwise.models.seating.guests import Roster

LONGEST_TITLE = 200  # characters; it heads every page
SURNAME = "surname"  # read from the name, where there is no such trait


def _short(title: str) -> str:
    if len(title) > LONGEST_TITLE:
        raise InputError(f"a title has at most {LONGEST_TITLE} characters; shorten it")
    return title


class Printing(Value):
    """What the printed pages say."""

    title: Annotated[Text, AfterValidator(_short)] | None = None
    show: Texts = Field(default=(), description="The traits that may be printed, for caterers and on place cards.")
    sort_by: Text | None = Field(default=None, description="The trait that orders the list, or `surname`.")
    turned: bool = Field(default=False, description="Draw the chart as seen from the front.")

    def resolve(self, roster: Roster) -> None:
        """Refuse a trait that no guest has."""
        for position, trait in enumerate(self.show):
            with within("show", position):
                roster.trait(trait)
        orders = dict.fromkeys([*roster.values, "name", SURNAME])
        if self.sort_by and fold(self.sort_by) not in orders:
            cause = unknown("trait", self.sort_by, orders).cause
            raise InputError(f"{cause} (`{SURNAME}` needs no trait: it is read from the name)", ("sort_by",))
