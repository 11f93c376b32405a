"""The seatings of a bench, which are too many to list: paths through the compatible guests, added up by subset."""

import numpy as np

import seatwise as sw


def count_paths(bench: sw.Seating) -> int:
    """The seatings of one full row of up to 20 guests, whose neighbours must share a trait."""
    looks = [set(guest.traits.items()) for guest in bench.guests]
    compatible = np.array([[bool(own & other) for other in looks] for own in looks], np.int64)
    guests = np.arange(len(looks))
    paths = np.zeros((1 << len(looks), len(looks)), np.int64)  # by the set of guests seated, and the last of them
    paths[1 << guests, guests] = 1
    for seated in range(1, len(paths)):
        free = guests[(seated >> guests) & 1 == 0]
        paths[seated | 1 << free, free] = paths[seated] @ compatible[:, free]
    return int(paths[-1].sum())
