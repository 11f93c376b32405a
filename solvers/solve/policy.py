"""Every number that steers `auto`, in `solve` and in `repair`."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Policy:
    # Seconds
    first_try: float = 0.15  # for the backtracker alone, or the annealer
    search_per_guest: float = 0.001  # more for the backtracker, as merely building a large model takes a while
    anneal_per_guest: float = 0.01  # more for the annealer
    polish_per_guest: float = 0.1  # for the annealer after CP-SAT, if the time is short
    short_bounds: float = 0.5  # the most for a quick plan and a bound, in a room that may be proved
    first_listed: float = 2.0  # for the backtracker to begin a list
    whole_first: float = 5.0  # to place everyone, before `partial` leaves some out
    short_proof: float = 1.0  # to show how many fit, before that
    proof_per_guest: float = 0.005  # more for it
    stand_in: float = 2.0  # for CP-SAT to count or sample while a kernel compiles
    patience: float = 30.0  # for a better score, when no time limit is given
    patience_past_provable: float = 10.0
    repair_step: float = 10.0  # for each short cut of a repair, and for its ties, when no time limit is given
    head_start_per_boolean: float = 4e-6
    longest_head_start: float = 10.0

    # Shares of the time that is left
    try_share: float = 0.5  # the most for a try that may well fail: annealing, a head start, or placing everyone
    short_share: float = 0.2  # the most for the short proof
    proof_share: float = 0.85  # for CP-SAT, before the annealer tries to improve its plan
    polish_share: float = 0.65  # the most for the annealer after CP-SAT
    bounds_share: float = 0.2  # the most for a quick plan and a bound
    quick_share: float = 0.3  # of that, for the plan
    anneal_share: float = 0.8  # for the annealer, before CP-SAT looks for a bound

    # Sizes
    exhaustible: int = 12  # guests; with more, a quick plan and a bound go before the backtracker
    provable: int = 40  # guests; with more, an optimum is seldom proved
    searchable: int = 64  # guests; with more, the annealer finds a plan sooner than the backtracker
    boundable: int = 300  # guests; with more, CP-SAT does not get as far as a bound
    packable: int = 1000  # guests; the same, where `partial` has no score
    few_booleans: int = 20_000  # with more, CP-SAT is no stand-in for a backtracker that is still compiling
    many_booleans: int = 250_000  # building more for CP-SAT slows the backtracker beside it


POLICY = Policy()
