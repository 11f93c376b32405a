"""The formula that a proof refutes: that the problem has a solution, or one that beats a score."""

import json
from collections.abc import Iterator
from typing import Any

from seatwise.models.problem.base import Problem
from seatwise.models.seating import Seating
from seatwise.models.storage.problems import parse
from seatwise.solvers.lowering import lower
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.transform.clauses.cnf import TRUE
from seatwise.solvers.transform.clauses.encoder import Encoder
from seatwise.solvers.transform.clauses.integers import Assignment
from seatwise.solvers.transform.clauses.sums import within
from seatwise.solvers.transform.decompose import decompose

# Stored proofs name these very clauses. Whatever changes them, in the lowering, the decomposition or the encoder,
# takes a new number and must still be able to make the old ones.
ENCODING = 1
_PIECE = 200_000  # literals


class Formula:
    def __init__(self, problem: Problem, to_beat: int | None, run: Run) -> None:
        # The clauses depend on which parts are one object, and a verifier may have only the problem's file.
        self.problem = problem = parse(problem.to_dict())
        self._sought = "a solution" if to_beat is None else f"a solution that scores better than {to_beat}"
        by_seat = not (isinstance(problem, Seating) and problem.room.open_tables)
        self._lowered = lower(problem, "list" if to_beat is None else "whole", by_seat=by_seat, run=run)
        flat = decompose(self._lowered.model, frozenset(), run)
        self._encoder = Encoder(flat, run)
        self.cnf = self._encoder.cnf
        if to_beat is not None and flat.gain is not None:
            self.cnf.add(within(self.cnf, self._encoder.loss(flat.gain), None, -problem.sense * to_beat - 1))
        self._size = self.cnf.literals.count(0)

    @property
    def refutation(self) -> str:
        """What a proof of it shows, in a sentence."""
        return f"a proof refutes the {self._size:,} clauses that describe {self._sought}"

    def decode(self, assignment: Assignment) -> Any:
        return self._lowered.decode(self._encoder.values(assignment)[: len(self._lowered.model.variables)])

    def dimacs(self) -> Iterator[bytes]:
        yield "".join(f"c {line}\n" for line in self._comments()).encode()
        yield self.header()
        yield from self.clauses()

    def header(self) -> bytes:
        return b"p cnf %d %d\n" % (self.cnf.variables, self._size)

    def clauses(self) -> Iterator[bytes]:
        literals, start = self.cnf.literals, 0
        while start < len(literals):
            end = literals.index(0, min(start + _PIECE, len(literals) - 1)) + 1
            yield (" ".join(map(str, literals[start:end])) + " ").replace(" 0 ", " 0\n").encode()
            start = end

    def _comments(self) -> Iterator[str]:
        yield f"Seatwise, encoding {ENCODING}: the clauses that describe {self._sought}."
        if isinstance(self.problem, Seating):
            yield "A seat's value is a guest, or one past the last if it is empty."
            yield "A guest's value is a place: the open tables and the other seats count from 0, in the layout's order."
            names = self.problem.unrolled.roster.names
            yield from (f"guest {guest} is {json.dumps(name)}" for guest, name in enumerate(names))
        yield f"{TRUE} is true. A variable that is not named below is a function of those that are."
        for name, integer in self._encoder.integers.items():
            yield from (f"{literal} {json.dumps(name)} {meaning}" for literal, meaning in integer.legend())
