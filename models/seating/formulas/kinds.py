"""The kinds of node that a formula may hold beside those of a Model, by their names in a file."""

from seatwise.models.core.terms import Node
from seatwise.models.seating.formulas import leaves
from seatwise.models.seating.formulas.calls import Tabulated

_FUNCTIONS = leaves.SeatNumber, leaves.SeatAttribute, leaves.GuestTrait, Tabulated
_CONDITIONS = leaves.SeatIs, leaves.SeatAmong, leaves.SeatsRelated, leaves.GuestIs, leaves.GuestAmong

FUNCTIONS: dict[str, type[Node]] = {cls.model_fields["function"].default: cls for cls in _FUNCTIONS}
CONDITIONS: dict[str, type[Node]] = {cls.model_fields["constraint"].default: cls for cls in _CONDITIONS}
