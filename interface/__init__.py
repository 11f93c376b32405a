"""Say who may sit where; get a seating, an exact count, or the reason there is none."""

from seatwise import cp
from seatwise.editor import edit
from seatwise.models.checker import check
from seatwise.models.checker.helpers import solvers as _helper_solvers
from seatwise.models.common.display import painters as _painters
from seatwise.models.common.errors import InputError
from seatwise.models.core import Model
from seatwise.models.problem.base import Problem
from seatwise.models.problem.verdict import Tally, Verdict, Violation
from seatwise.models.queens import Queens
from seatwise.models.seating import Seating
from seatwise.models.seating.formulas.handles import guest_at, seat_of
from seatwise.models.seating.guests import Guest
from seatwise.models.seating.room.furniture import Fixture, Tables
from seatwise.models.seating.room.layout import Layout, Section
from seatwise.models.seating.rules import (
    Affinity,
    Allowed,
    Apart,
    Balance,
    Choice,
    Differ,
    Meet,
    Near,
    Order,
    Place,
    Quota,
    Require,
    Reward,
    Share,
    Stay,
    Together,
    Visit,
)
from seatwise.models.storage.ferry import ferry
from seatwise.models.storage.problems import load, parse
from seatwise.models.storage.solutions import load_solution, save_solution
from seatwise.pictures import draw
from seatwise.pictures import notebook_html as _notebook_html
from seatwise.replay import replay
from seatwise.solvers.advice.explain import explain
from seatwise.solvers.advice.hint import hint
from seatwise.solvers.advice.results import Explanation, Hint, Move, Repair
from seatwise.solvers.backends import backend
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.certificates.certify import certify
from seatwise.solvers.certificates.results import Certificate, Verification
from seatwise.solvers.certificates.verify import verify
from seatwise.solvers.compare import CompareResult, Trial, compare
from seatwise.solvers.count.api import CountResult, count
from seatwise.solvers.count.sampling import Sample, sample
from seatwise.solvers.cross_check import CrossCheckResult, cross_check
from seatwise.solvers.lowering import to_model
from seatwise.solvers.ordering import BestOrder, best_order
from seatwise.solvers.repair import repair
from seatwise.solvers.runtime.answers import BackendError, Unsupported
from seatwise.solvers.runtime.interrupts import raise_on_interrupt
from seatwise.solvers.runtime.run import OutOfTime, Run, Stats
from seatwise.solvers.solve.api import solutions, solve
from seatwise.solvers.solve.helpers import best_solution as _best_solution
from seatwise.solvers.solve.results import Result

_painters.append(_notebook_html)
_helper_solvers.append(_best_solution)

__all__ = [
    "Affinity",
    "Allowed",
    "Apart",
    "Backend",
    "BackendError",
    "Balance",
    "BestOrder",
    "Certificate",
    "Choice",
    "CompareResult",
    "CountResult",
    "CrossCheckResult",
    "Differ",
    "Explanation",
    "Fixture",
    "Guest",
    "Hint",
    "InputError",
    "Layout",
    "Meet",
    "Model",
    "Move",
    "Near",
    "Order",
    "OutOfTime",
    "Place",
    "Problem",
    "Queens",
    "Quota",
    "Repair",
    "Require",
    "Result",
    "Reward",
    "Run",
    "Sample",
    "Seating",
    "Section",
    "Share",
    "Stats",
    "Stay",
    "Tables",
    "Tally",
    "Together",
    "Trial",
    "Unsupported",
    "Verdict",
    "Verification",
    "Violation",
    "Visit",
    "backend",
    "best_order",
    "certify",
    "check",
    "compare",
    "count",
    "cp",
    "cross_check",
    "draw",
    "edit",
    "explain",
    "ferry",
    "guest_at",
    "hint",
    "load",
    "load_solution",
    "parse",
    "raise_on_interrupt",
    "repair",
    "replay",
    "sample",
    "save_solution",
    "seat_of",
    "solutions",
    "solve",
    "to_model",
    "verify",
]
