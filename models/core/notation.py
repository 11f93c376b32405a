"""Writing expressions as Python would read them, with only the brackets that it needs."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

COMPARISON, OR, XOR, AND, SUM, PRODUCT, UNARY, POWER, ATOM = range(9)  # from the loosest binding
LONGEST = 2_000  # characters; parts that are shared could otherwise double the text at each level


class Notation(NamedTuple):
    text: str
    binding: int = ATOM

    def within(self, binding: int) -> str:
        """As an operand of something that binds so tightly."""
        return self.text if self.binding >= binding else f"({self.text})"

    def abridged(self) -> "Notation":
        if len(self.text) <= LONGEST:
            return self
        return self._replace(text=f"{self.text[: LONGEST // 2]} ... {self.text[-LONGEST // 4 :]}")


def number(value: int) -> Notation:
    return Notation(str(value), UNARY if value < 0 else ATOM)


def infix(symbol: str, binding: int, operands: Sequence[Notation]) -> Notation:
    """An operator that groups from the left; comparisons do not group at all."""
    first, *rest = operands
    texts = [first.within(binding + (binding == COMPARISON)), *(operand.within(binding + 1) for operand in rest)]
    return Notation(f" {symbol} ".join(texts), binding)


def call(name: str, *arguments: object, **options: object) -> Notation:
    """Options that are None are left out."""
    named = (f"{option}={_argument(value)}" for option, value in options.items() if value is not None)
    return Notation(f"{name}({', '.join([*map(_argument, arguments), *named])})")


def _argument(value: object) -> str:
    if isinstance(value, Notation):
        return value.text
    if isinstance(value, range) and len(value) > 3:
        return str(value)
    return f"[{', '.join(map(_argument, value))}]" if isinstance(value, Iterable) else str(value)


def weighted_sum(terms: Iterable[tuple[Notation, int]], constant: int) -> Notation:
    addends: list[tuple[bool, Notation]] = []  # whether each is subtracted
    for x, c in terms:
        factor = abs(c) if addends or c == -1 else c
        addends.append((factor != c, x if factor == 1 else infix("*", PRODUCT, [number(factor), x])))
    if constant or not addends:
        leads = constant > 0 and all(negative for negative, _ in addends)  # 5 - x
        addends.insert(0 if leads else len(addends), (constant < 0, number(abs(constant))))
    (negative, first), *rest = addends
    if negative:
        first = Notation("-" + first.within(UNARY), UNARY)
    if not rest:
        return first
    later = "".join(f" {'-' if negative else '+'} {addend.within(PRODUCT)}" for negative, addend in rest)
    return Notation(first.within(SUM) + later, SUM)
