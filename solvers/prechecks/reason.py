"""A reason, and the counting argument that several kinds of problem share."""

from collections.abc import Sequence
from dataclasses import dataclass

from seatwise.models.common.bits import members


@dataclass(frozen=True)
class Reason:
    text: str
    guests: tuple[str, ...] = ()
    seats: tuple[str, ...] = ()


def crowd(options: Sequence[int]) -> tuple[list[int], int] | None:
    """Items that have fewer options between them than their number, and those options, if any do.

    Each item's options are a bit mask. By Hall's theorem, such a crowd is all that can stop a matching.
    """
    holder: dict[int, int] = {}
    held: dict[int, int] = {}
    taken = 0
    for start in sorted(range(len(options)), key=lambda item: options[item].bit_count()):
        queue, seen, wanted_by = [start], 0, {}
        for item in queue:
            if free := options[item] & ~taken:
                break
            for option in members(options[item] & ~seen):
                wanted_by[option] = item
                queue.append(holder[option])
            seen |= options[item]
        else:
            return sorted(queue), seen
        option = (free & -free).bit_length() - 1
        taken |= 1 << option
        while item != start:  # each item on the path passes its option to the one that wanted it
            holder[option], held[item], option = item, option, held[item]
            item = wanted_by[option]
        holder[option], held[start] = start, option
    return None
