"""Table constraints as clauses."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from seatwise.models.common.bits import members
from seatwise.models.core import Relation
from seatwise.solvers.backends.cpsat.formula import FALSE, Formula, Literal
from seatwise.solvers.backends.cpsat.variables import EncodedVariable
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.transform.direct import WIDE

SPARSE = 8  # a value's foes are listed in place of its partners when they are this many times fewer


@dataclass(frozen=True)
class Side:
    """One variable's half of a binary relation. Values with the same partners form a class."""

    classes: list[tuple[int, ...]]
    partners: list[list[int] | None]  # for each class, classes of the other variable
    foes: list[list[int]]  # given instead, where `partners` is None


class Pairs:
    """A binary relation between two domains, prepared once for all the tables that share it."""

    def __init__(self, relation: Relation, left: Sequence[int], right: Sequence[int], run: Run) -> None:
        values: Sequence[int] = left if left == right else sorted({*left, *right})
        if values[0] >= 0 and values[-1] < WIDE:  # a relation held as masks answers at once for a range
            values = range(values[-1] + 1)
        position = {value: i for i, value in enumerate(values)}
        to_right, to_left = relation.supports(values)
        lefts = _classes(left, (to_right[position[a]] for a in left))
        rights = _classes(right, (to_left[position[b]] for b in right))
        self.sides = (_side(lefts, rights, position, run), _side(rights, lefts, position, run))

    def post(self, formula: Formula, x: EncodedVariable, y: EncodedVariable, when: Sequence[Literal] = ()) -> None:
        """Each class implies one of its partners, so that unit propagation gives arc consistency."""
        left = [x.among(values) for values in self.sides[0].classes]
        right = [y.among(values) for values in self.sides[1].classes]
        unless = [~literal for literal in when]
        for side, here, there in ((self.sides[0], left, right), (self.sides[1], right, left)):
            for literal, partners, foes in zip(here, side.partners, side.foes, strict=True):
                if partners is not None:
                    formula.clause([*unless, ~literal, *[there[other] for other in partners]])
                elif foes:
                    formula.forbid([there[other] for other in foes], when=[*when, literal])


def _classes(domain: Sequence[int], supports: Iterable[int]) -> dict[int, list[int]]:
    classes = defaultdict(list)
    for value, mask in zip(domain, supports, strict=True):
        classes[mask].append(value)
    return classes


def _side(here: dict[int, list[int]], there: dict[int, list[int]], position: dict[int, int], run: Run) -> Side:
    class_at = {position[values[0]]: number for number, values in enumerate(there.values())}
    firsts = sum(1 << bit for bit in class_at)
    side = Side([tuple(values) for values in here.values()], [], [])
    for mask in here:
        run.check()
        partners, foes = firsts & mask, firsts & ~mask
        by_foes = foes.bit_count() * SPARSE <= partners.bit_count()
        listed = [class_at[bit] for bit in members(foes if by_foes else partners)]
        side.partners.append(None if by_foes else listed)
        side.foes.append(listed if by_foes else [])
    return side


def post_rows(formula: Formula, variables: Sequence[EncodedVariable], rows: Relation, run: Run) -> None:
    """Any table: exactly one row is chosen, and a variable has a value just when a row with it is."""
    chosen = []
    holding: list[dict[Literal, list[Literal]]] = [defaultdict(list) for _ in variables]
    for row in rows:
        run.check()
        cells = [x.equals(value) for x, value in zip(variables, row, strict=True)]
        if FALSE not in cells:
            chosen.append(formula.boolean())
            for column, cell in zip(holding, cells, strict=True):
                column[cell].append(chosen[-1])
    formula.exactly_one(chosen)
    for column in holding:
        for cell, rows_with_it in column.items():
            formula.exactly_one([~cell, *rows_with_it])
