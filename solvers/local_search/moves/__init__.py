"""The moves. Each is a step that proposes some shifts, or none, and the terms then price them under every rule.

So a move needs to know no rule, and a poor one can waste time but cannot make a plan wrong.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import inlined
from seatwise.solvers.jit.references import by_reference
from seatwise.solvers.local_search.encoding import Encoding
from seatwise.solvers.local_search.moves import exchanges, lin_kernighan, lines, meetings, rounds, tabulated
from seatwise.solvers.local_search.state import TRIES, State, ints, spend
from seatwise.solvers.local_search.terms import Terms

STEPS_PER_SHARE = 100
STEPS_PER_PROPOSAL = 12


class Move(NamedTuple):
    propose: Callable[[State, Any], None]  # given the state and its own workspace
    prepare: Callable[[Encoding, Terms, State], tuple[int, Any]]  # its share of the work, or 0, and that workspace


MOVES = (
    Move(exchanges.exchange_units, exchanges.for_units),
    Move(exchanges.exchange_parties, exchanges.for_parties),
    Move(exchanges.merge_tables, exchanges.for_spare_tables),
    Move(tabulated.swap, tabulated.for_affinities),
    Move(lines.reverse_run, lines.for_lines),
    Move(lines.two_opt, lines.for_lines),
    Move(lines.or_opt, lines.for_lines),
    Move(lines.slide, lines.for_orders),
    Move(lin_kernighan.kick_and_mend, lin_kernighan.for_one_line),
    Move(meetings.swap, meetings.for_meetings),
    Move(rounds.trade_itineraries, rounds.for_itineraries),
    Move(rounds.settle_at_one_place, rounds.for_stays),
    Move(rounds.swap_tables, rounds.for_tables),
)


@by_reference
class Moves(NamedTuple):
    workspaces: tuple[Any, ...]  # by move
    rota: Ints  # the moves that have a share
    allowance: Ints  # by move: steps of work for each turn
    credit: Ints  # by move: steps left
    turn: Ints  # one number: a position in `rota`


def prepare(encoding: Encoding, terms: Terms, state: State) -> Moves:
    shares, workspaces = zip(*(move.prepare(encoding, terms, state) for move in MOVES), strict=True)
    return Moves(workspaces, np.flatnonzero(shares), STEPS_PER_SHARE * ints(shares), ints([0] * len(MOVES)), ints([0]))


def _dispatcher(number: int) -> Callable[[int, tuple[Any, ...], State], None]:
    """A chain of `if`s over MOVES from that number on, since a kernel cannot index a list of functions."""
    move = MOVES[number].propose
    if number == len(MOVES) - 1:
        return inlined(lambda _, workspaces, state: move(state, workspaces[number]))
    later = _dispatcher(number + 1)

    @inlined
    def dispatch(chosen: int, workspaces: tuple[Any, ...], state: State) -> None:
        if chosen == number:
            move(state, workspaces[number])
        else:
            later(chosen, workspaces, state)

    return dispatch


_dispatch = _dispatcher(0)


@inlined
def propose(moves: Moves, state: State) -> int:
    """The moves take turns, each until it has spent its share, so a dear one is tried seldom. Returns which it was."""
    chosen = moves.rota[moves.turn[0]]
    while moves.credit[chosen] <= 0:
        moves.credit[chosen] += moves.allowance[chosen]
        moves.turn[0] = moves.turn[0] + 1 if moves.turn[0] + 1 < len(moves.rota) else 0
        chosen = moves.rota[moves.turn[0]]
        state.effort[TRIES] += 1  # so that a cooling ends even where nothing can move
    _dispatch(chosen, moves.workspaces, state)
    spend(state, STEPS_PER_PROPOSAL)
    return int(chosen)
