"""The seating rules. Each judges a plan directly, with no help from any solver."""

from seatwise.models.seating.rules.across_rounds import RoundsRule, Stay, Visit
from seatwise.models.seating.rules.balance import Balance
from seatwise.models.seating.rules.base import NO_MAXIMUM, BoundedRule, PlanRule
from seatwise.models.seating.rules.choice import Choice
from seatwise.models.seating.rules.meet import Meet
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
    "Choice",
    "Differ",
    "Meet",
    "Near",
    "OfOnePlan",
    "OfRounds",
    "Order",
    "Place",
    "PlanRule",
    "Quota",
    "Require",
    "Reward",
    "RoundsRule",
    "Rule",
    "Share",
    "Stay",
    "Together",
    "Visit",
]

OfOnePlan = (
    Share
    | Differ
    | Apart
    | Together
    | Near
    | Place
    | Quota
    | Balance
    | Order
    | Allowed
    | Affinity
    | Require
    | Reward
    | Choice
)
OfRounds = Meet | Visit | Stay
Rule = OfOnePlan | OfRounds
RULES: dict[str, type[Rule]] = {cls.model_fields["rule"].default: cls for cls in Rule.__args__}
