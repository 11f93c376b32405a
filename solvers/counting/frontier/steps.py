"""Compiles a Network into the steps of a sweep: what each choice tests and changes in a state.

A state is a string of bits that holds all that the placed variables mean for the rest:
- for each all-different, the values that are taken and could still be wanted;
- for each unplaced variable, the choices that its placed neighbours rule out;
- for each other constraint that is half done, the state of its automaton.
Bits are allocated only while they matter, so a state is as wide as the frontier and no wider.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from seatwise.models.common.bits import mask_of, members
from seatwise.models.core import AllDifferent
from seatwise.solvers.counting.frontier.automata import Automata
from seatwise.solvers.counting.frontier.network import Network, TooWide
from seatwise.solvers.jit.bitops import Ints, to_words
from seatwise.solvers.runtime.run import Run

MOST_BITS = 2048
PRESENT = 1  # set in every state, so that a zero word marks an empty row of a hash table


class Step(NamedTuple):
    """The placing of one variable. Arrays have a row, and `moves` a column, for each of its open choices."""

    values: Ints
    blockers: Ints  # a state with any of these bits refuses the choice
    marks: Ints  # the bits that the choice sets
    kept: Ints  # the bits that the step does not clear
    fields: Ints  # for each automaton: its word, shift and mask, and its first row in `moves`
    moves: Ints


@dataclass
class _Draft:
    choices: list[int]
    blockers: list[int]
    marks: list[int]
    dropped: int = 0
    in_use: int = PRESENT  # the bits allocated after this step
    automata: list[tuple[int, int, Ints]] = field(default_factory=list)  # offset, mask, moves


def compile_steps(network: Network, order: Sequence[int], run: Run) -> list[Step]:
    compiler = _Compiler(network, order)
    automata = Automata(network, run)
    for constraint, scope in network.others:
        run.check()
        variables = sorted(set(scope), key=compiler.depth.__getitem__)
        if isinstance(constraint, AllDifferent):
            compiler.all_different(constraint, scope, variables)
        else:
            compiler.automaton(variables, automata.of(constraint, scope, variables))
    for variable in order:
        run.check()
        compiler.tables_into(variable)
    return compiler.steps()


class _Compiler:
    def __init__(self, network: Network, order: Sequence[int]) -> None:
        self.network, self.order = network, order
        self.depth = {variable: depth for depth, variable in enumerate(order)}
        self.drafts = [
            _Draft(choices, [0] * len(choices), [0] * len(choices))
            for choices in (members(network.choices[variable]) for variable in order)
        ]

    def _draft(self, variable: int) -> _Draft:
        return self.drafts[self.depth[variable]]

    def _allocate(self, bits: int, first: int, last: int, in_one_word: bool = False) -> int:
        """The offset of a run of bits that nothing else uses between the steps of two variables."""
        drafts, busy = self.drafts[self.depth[first] : self.depth[last]], PRESENT
        for draft in drafts:
            busy |= draft.in_use
        offset, run = 0, (1 << bits) - 1
        while (clash := busy >> offset & run) or (in_one_word and offset % 64 + bits > 63):
            offset += clash.bit_length() or 1
        if offset + bits > MOST_BITS:
            raise TooWide
        for draft in drafts:
            draft.in_use |= run << offset
        return offset

    def all_different(self, constraint: AllDifferent, scope: list[int], variables: list[int]) -> None:
        shifts: dict[int, list[int]] = {variable: [] for variable in variables}
        for variable, shift in zip(scope, constraint.shifts, strict=True):
            shifts[variable].append(shift)
        bit: dict[int, int] = {}
        takes = []
        for variable in variables:
            draft, domain = self._draft(variable), self.network.domains[variable]
            takes.append([0] * len(draft.choices))
            for row, choice in enumerate(draft.choices):
                sums = [s for shift in shifts[variable] if (s := domain[choice] + shift) not in constraint.exempt]
                takes[-1][row] = mask_of(bit.setdefault(total, len(bit)) for total in sums)
                if len(set(sums)) < len(sums):  # a repeated variable clashes with itself
                    draft.blockers[row] |= PRESENT
        offset = self._allocate(len(bit), variables[0], variables[-1])
        reach = [mask_of(b for taken in set(rows) for b in members(taken)) for rows in takes]
        earlier = accumulate(reach, int.__or__, initial=0)
        later = [*accumulate(reversed(reach), int.__or__, initial=0)][-2::-1]
        for variable, rows, own, before, after in zip(variables, takes, reach, earlier, later, strict=False):
            draft = self._draft(variable)
            draft.dropped |= (own & before & ~after) << offset
            for row, taken in enumerate(rows):
                draft.blockers[row] |= (taken & before) << offset
                draft.marks[row] |= (taken & after) << offset

    def automaton(self, variables: list[int], tables: list[Ints]) -> None:
        bits = (max(map(len, tables)) - 1).bit_length()
        offset = self._allocate(bits, variables[0], variables[-1], in_one_word=True) if bits else 0
        for variable, table in zip(variables, tables, strict=True):
            draft, mask = self._draft(variable), 0 if variable == variables[0] else (1 << bits) - 1
            draft.dropped |= mask << offset
            draft.automata.append((offset, mask, table[:, draft.choices]))

    def tables_into(self, variable: int) -> None:
        """Let the variable's earlier neighbours rule out its choices."""
        earlier = [other for other in self.network.tables[variable] if self.depth[other] < self.depth[variable]]
        if not earlier:
            return
        choices = self.network.choices[variable]
        offset = self._allocate(choices.bit_length(), min(earlier, key=self.depth.__getitem__), variable)
        for other in earlier:
            draft, supports = self._draft(other), self.network.tables[other][variable]
            for row, choice in enumerate(draft.choices):
                draft.marks[row] |= (choices & ~supports[choice]) << offset
        draft = self._draft(variable)
        draft.dropped |= choices << offset
        for row, choice in enumerate(draft.choices):
            draft.blockers[row] |= 1 << choice + offset

    def steps(self) -> list[Step]:
        words = (max(draft.in_use for draft in self.drafts).bit_length() + 63) // 64
        steps = []
        for variable, draft in zip(self.order, self.drafts, strict=True):
            tables = [table for _, _, table in draft.automata]
            starts = accumulate(map(len, tables), initial=0)
            fields = [(*divmod(at, 64), mask, row) for (at, mask, _), row in zip(draft.automata, starts, strict=False)]
            step = Step(
                values=np.array([self.network.domains[variable][c] for c in draft.choices], np.int64),
                blockers=to_words(draft.blockers, words),
                marks=to_words(draft.marks, words),
                kept=to_words([(1 << 64 * words) - 1 & ~draft.dropped], words)[0],
                fields=np.array(fields, np.int64).reshape(-1, 4),
                moves=np.ascontiguousarray(np.vstack([*tables, np.empty((0, len(draft.choices)), np.int64)])),
            )
            steps.append(step)
        return steps
