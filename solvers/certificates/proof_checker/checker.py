"""Checks a DRAT proof as it is read. Every step must follow by unit propagation, as all of CaDiCaL's do."""

from collections.abc import Iterable

import numpy as np

from seatwise.solvers.certificates.proof_checker import kernel
from seatwise.solvers.certificates.proof_checker.arrays import LINE, POSITION, doubled, empty_state

_FAULTS = {
    kernel.NOT_IMPLIED: "does not follow from the formula and the lines before it",
    kernel.MALFORMED: "is not a clause over the formula's variables",
}


def fault_in_proof(variables: int, formula: Iterable[bytes], proof: Iterable[bytes]) -> str | None:
    """None if the proof refutes the formula. Both come as pieces of text, each of whole lines, with no comments."""
    checker = _Checker(variables)
    checker.read(formula, given=True)
    outcome = checker.read(proof, given=False)
    if outcome in _FAULTS:
        return f"line {checker.state.counters[LINE]:,} {_FAULTS[outcome]}"
    return None if outcome == kernel.REFUTED else "it ends before the empty clause"


class _Checker:
    def __init__(self, variables: int) -> None:
        self.state = empty_state(variables)

    def read(self, pieces: Iterable[bytes], given: bool) -> int:
        self.state.counters[LINE] = 1
        outcomes = (self._read_piece(piece, given) for piece in pieces)
        return next((outcome for outcome in outcomes if outcome != kernel.GO_ON), kernel.GO_ON)

    def _read_piece(self, piece: bytes, given: bool) -> int:
        text = np.frombuffer(piece if piece.endswith(b"\n") else piece + b"\n", np.uint8)
        self.state.counters[POSITION] = 0
        while self.state.counters[POSITION] < len(text):
            match outcome := kernel.check_lines(self.state, text, given):
                case kernel.ARENA_FULL:
                    self.state = self.state._replace(arena=doubled(self.state.arena))
                case kernel.WATCHES_FULL:
                    self.state = self.state._replace(watches=doubled(self.state.watches))
                case _ if outcome != kernel.GO_ON:
                    return outcome
        return kernel.GO_ON
