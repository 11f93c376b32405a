"""Circuits, inverse permutations and automata."""

from collections.abc import Sequence

from seatwise.models.core.constraints.regular import Automaton
from seatwise.solvers.backends.cpsat.formula import FALSE, Formula, Literal
from seatwise.solvers.backends.cpsat.variables import EncodedVariable


def post_circuit(formula: Formula, successors: Sequence[EncodedVariable], has_loops: bool) -> None:
    """To CP-SAT a loop leaves its node out of the circuit."""
    nodes = range(len(successors))
    arcs: dict[tuple[int, int], Literal] = {}
    for tail, x in enumerate(successors):
        heads = [head for head in (nodes if x.wide else x.domain) if head in nodes and (head != tail or has_loops)]
        leaving = {(tail, head): literal for head in heads if (literal := x.equals(head)) != FALSE}
        formula.clause(list(leaving.values()))
        arcs |= leaving
    if arcs:
        formula.circuit(arcs)


def post_inverse(formula: Formula, forward: Sequence[EncodedVariable], backward: Sequence[EncodedVariable]) -> None:
    """On the Booleans, as CP-SAT would expand its own constraint, which would need an integer for each besides."""
    positions = range(len(forward))
    for x in (*forward, *backward):
        formula.clause([x.equals(position) for position in positions])
    for i, x in enumerate(forward):
        for j, y in enumerate(backward):
            formula.equate(x.equals(j), y.equals(i))


def post_regular(formula: Formula, variables: Sequence[EncodedVariable], automaton: Automaton) -> None:
    if variables and automaton.accepting:
        formula.automaton([x.terms() for x in variables], automaton.moves, automaton.accepting)
    elif 0 not in automaton.accepting:
        formula.clause([])
