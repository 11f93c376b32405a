"""Why a domain changed, in one integer: a cause, a detail that the cause gives its own meaning, and flags.

That is all that propagation records. Only if a conflict needs it is the reason turned into atoms.
"""

from seatwise.solvers.jit.decorators import inlined

# A cause is a propagator's number, or one of these.
(
    DECISION,
    CLAUSE,  # the detail is the watch of the atom that was made false
    ARC,  # the detail is the group of arcs
    TAKEN,  # by all-different; the detail is the variable that took the value
    HOLES,  # a bound moved past values that were gone
    FIXING,  # a bound follows from x == v
    BOUNDS_MEET,  # and the reverse
) = range(-7, 0)

# What was inferred, where that is not the change itself.
GUARD_FALSE = 1  # the propagator would have failed
AS_REMOVAL, AS_FIXING = 2, 4  # x != v or x == v, which a variable without bits keeps as bounds

_FLAGS, _DETAIL = 3, 33  # bits


@inlined
def reason_for(cause: int, detail: int) -> int:
    return (cause << _DETAIL | detail) << _FLAGS


@inlined
def cause_of(reason: int) -> int:
    return reason >> _FLAGS + _DETAIL


@inlined
def detail_of(reason: int) -> int:
    return reason >> _FLAGS & (1 << _DETAIL) - 1
