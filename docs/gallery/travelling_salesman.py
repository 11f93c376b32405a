"""The shortest round trip through all the cities, given the distance from each to each.

The 17 cities of Grötschel, gr17 in TSPLIB, take 2,085.
"""

import seatwise as sw
from seatwise import cp


def travelling_salesman(distance):
    after = cp.array("after", len(distance), range(len(distance)))
    return sw.Model(constraints=cp.circuit(after), minimize=sum(map(cp.element, distance, after)))
