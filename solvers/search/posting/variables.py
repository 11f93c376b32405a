"""The kernel's variables, and atoms about them. They go by their position in the Model, and new ones follow.

Two kinds of variable are not searched at all. An alias is another plus a number, and a flag stands for an atom.
Either comes back to life if a propagator must have it as it is.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise

from seatwise.models.core import Model, Variable
from seatwise.models.core.variable import as_values
from seatwise.solvers.search.atoms import AT_LEAST, AT_MOST, EQUALS, is_bound, kind_of, negation, sign_of

Atom = tuple[int, int]
Literal = Atom | bool
Domain = Sequence[int]

NARROW = 4096  # values from the least to the greatest; so few may always have bits
WIDEST_BITS, SPARSEST = 2**20, 64  # and more, if no more than so many are missing for each that is there


def opposite(literal: Literal) -> Literal:
    return not literal if isinstance(literal, bool) else negation(*literal)


def shifted(domain: Domain, offset: int) -> Domain:
    if isinstance(domain, range):
        return range(domain.start + offset, domain.stop + offset)
    return tuple(value + offset for value in domain) if offset else domain


def between(domain: Domain, least: int, most: int) -> Domain:
    if isinstance(domain, range):
        return range(max(domain.start, least), min(domain.stop, most + 1))
    return domain[bisect_left(domain, least) : bisect_right(domain, most)]


def has(domain: Domain, value: int) -> bool:
    return value in domain if isinstance(domain, range) else bool(between(domain, value, value))


def common(one: Domain, other: Domain) -> Domain:
    if isinstance(one, range):
        one, other = other, one
    return between(one, other.start, other.stop - 1) if isinstance(other, range) else as_values({*one} & {*other})


class Inconsistent(Exception):
    """Posting alone has shown that there is no solution."""


class Variables:
    def __init__(self, model: Model) -> None:
        self.model, self.position = model, model.position
        self.domains: list[Domain] = [x.domain for x in model.variables]
        self.aliases: dict[int, tuple[int, int]] = {}  # the variable and the number that each is the sum of
        self.flags: dict[int, Atom] = {}
        self.revived: set[int] = set()  # aliases
        self.with_bits: set[int] = set()
        self.clauses: list[list[Atom]] = []
        self._used: set[int] = set()
        self._constants: dict[int, int] = {}
        self._equalities: dict[tuple[int, int], Atom] = {}
        if not all(self.domains):
            raise Inconsistent

    def new(self, domain: Domain) -> int:
        self.domains.append(domain)
        return len(self.domains) - 1

    def new_atom(self) -> Atom:
        return 4 * self.new(range(2)) + AT_LEAST, 1

    def constant(self, value: int) -> int:
        if value not in self._constants:
            self._constants[value] = self.new(range(value, value + 1))
        return self._constants[value]

    def term(self, variable: Variable) -> tuple[int, int]:
        """A variable and a number that add up to it."""
        return self.resolved(self.position[variable.name])

    def resolved(self, x: int) -> tuple[int, int]:
        offset = 0
        while x in self.aliases:
            x, more = self.aliases[x]
            offset += more
        return x, offset

    def unite(self, x: int, y: int, offset: int) -> None:
        """Before any atom is made: x is y plus a number. The later becomes the alias."""
        if x < y:
            x, y, offset = y, x, -offset
        self.restrict(y, shifted(self.domains[x], -offset))
        self.aliases[x] = y, offset

    def define(self, x: int, literal: Literal) -> None:
        """A variable of two values has the higher exactly if the literal holds."""
        if x in self._used or x in self.flags or isinstance(literal, bool) or self.domains[x] != range(2):
            self.equate(self.at_least(x, self.domains[x][-1]), literal)
        else:
            self.flags[x] = literal

    def live(self, x: int) -> int:
        """For a propagator's scope."""
        self._used.add(x)
        if x in self.flags:
            atom = self.flags.pop(x)
            self.equate(self.at_least(x, 1), atom)
        return x

    def restrict(self, x: int, values: Domain) -> None:
        if x in self.flags:
            self.live(x)
        self.domains[x] = common(self.domains[x], values)
        if not self.domains[x]:
            raise Inconsistent

    def grant_bits(self, x: int) -> bool:
        """Whether it can lose any single value. One of two values can without bits."""
        domain = self.domains[x]
        span = domain[-1] - domain[0] + 1
        if span > 2 and (span <= NARROW or span <= min(WIDEST_BITS, SPARSEST * len(domain))):
            self.with_bits.add(x)
        return span <= 2 or x in self.with_bits

    def at_least(self, x: int, value: int) -> Literal:
        domain = self.domains[x]
        if not domain[0] < value <= domain[-1]:
            return value <= domain[0]
        if x in self.flags:
            return self.flags[x]
        self._used.add(x)
        return 4 * x + AT_LEAST, value if isinstance(domain, range) else domain[bisect_left(domain, value)]

    def at_most(self, x: int, value: int) -> Literal:
        return opposite(self.at_least(x, value + 1))

    def equals(self, x: int, value: int) -> Literal:
        domain = self.domains[x]
        if not has(domain, value):
            return False
        if len(domain) > 2 and len(domain) <= NARROW and self.grant_bits(x):
            self._used.add(x)
            return 4 * x + EQUALS, value
        if value in (domain[0], domain[-1]):
            return self.at_most(x, value) if value == domain[0] else self.at_least(x, value)
        if (x, value) not in self._equalities:
            self._equalities[x, value] = self.all_of([self.at_least(x, value), self.at_most(x, value)])  # type: ignore[assignment]
        return self._equalities[x, value]

    def among(self, x: int, values: Domain) -> Literal:
        values = common(self.domains[x], values)
        if isinstance(values, range) and len(values) > 1:
            return self.all_of([self.at_least(x, values[0]), self.at_most(x, values[-1])])
        return opposite(self.all_of([opposite(self.equals(x, value)) for value in values]))

    def all_of(self, literals: Iterable[Literal]) -> Literal:
        """Being determined, it never multiplies a count."""
        atoms = [literal for literal in literals if literal is not True]
        if len(atoms) < 2 or False in atoms:
            return False not in atoms and (atoms[0] if atoms else True)
        conjunction = self.new_atom()
        self.clause([conjunction, *map(opposite, atoms)])
        for atom in atoms:
            self.clause([negation(*conjunction), atom])
        return conjunction

    def as_variable(self, literal: Literal) -> int:
        """One that is 1 if it holds, and 0 if not."""
        if isinstance(literal, bool):
            return self.constant(int(literal))
        self.equate((4 * (x := self.new(range(2))) + AT_LEAST, 1), literal)
        return x

    def equate(self, one: Literal, other: Literal) -> None:
        self.clause([opposite(one), other])
        self.clause([one, opposite(other)])

    def clause(self, literals: Iterable[Literal]) -> None:
        atoms: dict[Atom, None] = {}
        for literal in literals:
            if literal is True:
                return
            if literal is not False:
                atoms[literal] = None
        if not atoms:
            raise Inconsistent
        self.clauses.append(list(atoms))
        if len(atoms) == 1:
            self._narrow_by(*self.clauses[-1][0])

    def _narrow_by(self, key: int, value: int) -> None:
        """The kernel would do it anyway, but later constraints are posted more simply."""
        x, domain = key >> 2, self.domains[key >> 2]
        if is_bound(key):
            self.restrict(x, range(value, domain[-1] + 1) if sign_of(key) > 0 else range(domain[0], 1 - value))
        elif kind_of(key) == EQUALS:
            self.restrict(x, range(value, value + 1))
        else:
            self.restrict(x, as_values(other for other in domain if other != value))
        self.clauses.pop()

    def close_gaps(self) -> None:
        """A domain's gaps become holes in its bits, or else clauses."""
        for x, domain in enumerate(self.domains):
            if not isinstance(domain, range) and self.is_searched(x) and (len(domain) == 2 or not self.grant_bits(x)):
                gaps = ((below, above) for below, above in pairwise(domain) if above > below + 1)
                if x not in self.with_bits:
                    self.clauses += [[(4 * x + AT_MOST, -below), (4 * x + AT_LEAST, above)] for below, above in gaps]

    def is_searched(self, x: int) -> bool:
        return x not in self.flags and (x not in self.aliases or x in self.revived)
