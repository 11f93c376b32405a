"""Sets of tuples, with or without costs, that many constraints can share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any

from pydantic import PlainValidator

from seatwise.models.common.bits import mask_of, members
from seatwise.models.common.errors import InputError, quote
from seatwise.models.common.fields import FrozenDict, is_list
from seatwise.models.core.variable import as_model_integer

Row = tuple[int, ...]

SHOWN_ROWS = 8


def as_rows(rows: Any) -> list[Row]:
    if not is_list(rows) or not all(map(is_list, rows := list(rows))):
        raise InputError(f"expected a list of rows of whole numbers, not {quote(rows)}")
    found = [tuple(map(as_model_integer, row)) for row in rows]
    if len(set(map(len, found))) > 1:
        raise InputError("the rows differ in length; give each one number per variable")
    return found


class Relation:
    """An immutable set of equally long tuples of integers, iterated in ascending order."""

    def __init__(self, rows: Iterable[Iterable[int]]) -> None:
        self._rows = dict.fromkeys(sorted(as_rows(rows)))

    @staticmethod
    def of_sorted(rows: Iterable[Row]) -> "Relation":
        """From rows that are known to be whole numbers in ascending order."""
        relation = Relation(())
        relation._rows = dict.fromkeys(rows)
        return relation

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __contains__(self, row: Row) -> bool:
        return row in self._rows

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Relation) and list(self) == list(other))

    def __hash__(self) -> int:
        return len(self)

    def __repr__(self) -> str:
        return f"<Relation of {len(self)} rows>"

    @property
    def arity(self) -> int | None:
        """The length of the rows, if there are any."""
        return next(map(len, self), None)

    def in_brief(self) -> str:
        return str(list(self)) if len(self) <= SHOWN_ROWS else f"<{len(self):,} rows>"

    def is_within(self, values: range) -> bool:
        return all(value in values for row in self for value in row)

    def supports(self, values: Sequence[int]) -> tuple[Sequence[int], Sequence[int]]:
        """For pairs: each value's partners on its right, and on its left, as bit masks over `values`."""
        bit = {value: position for position, value in enumerate(values)}
        right, left = [0] * len(values), [0] * len(values)
        for a, b in self:
            if a in bit and b in bit:
                right[bit[a]] |= 1 << bit[b]
                left[bit[b]] |= 1 << bit[a]
        return right, left


def _as_relation(rows: Any) -> Relation:
    return rows if isinstance(rows, Relation) else Relation(rows)


SharedRelation = Annotated[Relation, PlainValidator(_as_relation)]


class SymmetricRelation(Relation):
    """Pairs over 0..n-1 as a bit mask of partners per value: millions of pairs in little memory."""

    def __init__(self, masks: Iterable[int]) -> None:
        self.masks = tuple(masks)

    def __iter__(self) -> Iterator[Row]:
        return ((a, b) for a, mask in enumerate(self.masks) for b in members(mask))

    def __len__(self) -> int:
        return self._size

    def __contains__(self, row: Row) -> bool:
        a, b = row
        return 0 <= a < len(self.masks) and b >= 0 and bool(self.masks[a] >> b & 1)

    @cached_property
    def _size(self) -> int:
        return sum(mask.bit_count() for mask in self.masks)

    @property
    def arity(self) -> int:
        return 2

    def is_within(self, values: range) -> bool:
        return (0 in values and len(self.masks) - 1 in values) or super().is_within(values)

    def supports(self, values: Sequence[int]) -> tuple[Sequence[int], Sequence[int]]:
        if values == range(len(values)):
            present = (1 << len(values)) - 1
            masks = [mask & present for mask in self.masks[: len(values)]]
            masks += [0] * (len(values) - len(masks))
        else:
            # Other variables may bring in far more values than the relation has.
            own = {value: bit for bit, value in enumerate(values) if 0 <= value < len(self.masks)}
            masks = [0] * len(values)
            for a, bit in own.items():
                masks[bit] = mask_of(own[b] for b in members(self.masks[a]) if b in own)
        return masks, masks


class Costs(FrozenDict[Row, int]):
    """What each tuple of values adds to an objective; tuples that are left out add nothing."""

    def __hash__(self) -> int:  # type: ignore[override]
        return len(self)

    @cached_property
    def extremes(self) -> tuple[int, ...]:
        """The least and the greatest entry, if there are any."""
        return (min(self.values()), max(self.values())) if self else ()

    @classmethod
    def of(cls, costs: Any) -> "Costs":
        """From a mapping, or from rows that end in their cost."""
        if isinstance(costs, Costs):
            return costs
        if isinstance(costs, Mapping):
            costs = [(*key, cost) if is_list(key) else (key, cost) for key, cost in costs.items()]
        rows = as_rows(costs)
        table = cls((row[:-1], row[-1]) for row in rows if row)
        if len(table) < len(rows):
            raise InputError("a row is empty or repeats another's values; give each one cost")
        return table
