"""The seating rules. Each judges a plan directly, with no help from any solver."""

from seatwise.models.seating.rules.balance import Balance
from seatwise.models.seating.rules.base import NO_MAXIMUM, BoundedRule
from seatwise.models.seating.rules.neighbours import Near, Together
from seatwise.models.seating.rules.order import Order
from seatwise.models.seating.rules.own import Require, Reward
from seatwise.models.seating.rules.pairs import Affinity, Allowed, Apart, Differ, Share
from seatwise.models.seating.rules.places import Place
from seatwise.models.seating.rules.quota import Quota

__all__ = [
    "NO_MAXIMUM",
    "RULES",
    "Affinity",
    "Allowed",
    "Apart",
    "Balance",
    "BoundedRule",
    "Differ",
    "Near",
    "Order",
    "Place",
    "Quota",
    "Require",
    "Reward",
    "Rule",
    "Share",
    "Together",
]

Rule = (
    Share | Differ | Apart | Together | Near | Place | Quota | Balance | Order | Allowed | Affinity | Require | Reward
)
RULES: dict[str, type[Rule]] = {cls.model_fields["rule"].default: cls for cls in Rule.__args__}
