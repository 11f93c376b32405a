"""Reads a Network as items that put loads on bins, if that is all it says."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from seatwise.solvers.counting.frontier.network import Network
from seatwise.solvers.transform.cardinality import Cardinalities, is_cardinality_over

Load = tuple[tuple[int, int], ...]  # each item that has any of it, and how much


@dataclass(frozen=True)
class Kind:
    """Items with the same loads. If they are not distinct, they must take their bins in ascending order."""

    items: list[int]
    load: tuple[int, ...]
    distinct: bool


@dataclass(frozen=True)
class Loads:
    bins: list[int]
    of: list[tuple[int, ...]]  # by item, then by load
    limits: list[tuple[tuple[int, int], ...]]  # by bin, then by load: the least and the most
    kinds: list[Kind]


def as_loads(network: Network) -> Loads | None:
    bins = network.domains[0]
    chains = _chains(network) if all(domain == bins for domain in network.domains) else None
    if chains is None:
        return None
    limits: dict[Load, Cardinalities] = {}

    def limits_on(items: list[int]) -> Cardinalities:
        load = tuple(sorted(Counter(items).items()))
        if load not in limits:
            limits[load] = Cardinalities(len(items), bins)
        return limits[load]

    for constraint, scope in network.others:
        if not is_cardinality_over(constraint, bins):
            return None
        limits_on(scope).add(constraint)
    for choices in dict.fromkeys(network.choices):
        if barred := [value for choice, value in enumerate(bins) if not choices >> choice & 1]:
            bounds = limits_on([item for item, own in enumerate(network.choices) if own == choices])
            for value in barred:
                bounds.limit(value, 0, 0)

    amounts = [dict(load) for load in limits]
    of = [tuple(amount.get(item, 0) for amount in amounts) for item in range(len(network))]
    if any(of[item] != of[chain[0]] for chain in chains for item in chain):
        return None
    alike = defaultdict(list)
    for item in (item for item, table in enumerate(network.tables) if not table):
        alike[of[item]].append(item)
    kinds = [Kind(chain, of[chain[0]], False) for chain in chains]
    kinds += [Kind(items, load, True) for load, items in alike.items()]
    by_bin = [tuple((bounds.least[value], bounds.most[value]) for bounds in limits.values()) for value in bins]
    return Loads(list(bins), of, by_bin, kinds)


def _chains(network: Network) -> list[list[int]] | None:
    """Runs of variables that tables keep in ascending order; None if any table says something else."""
    size = len(network.domains[0])
    ascending = tuple((1 << size) - (1 << choice) for choice in range(size))
    following = {
        a: b for a, table in enumerate(network.tables) for b, supports in table.items() if supports == ascending
    }
    followers = set(following.values())
    if 2 * len(followers) != sum(map(len, network.tables)):
        return None
    chains = [[first] for first in following if first not in followers]
    for chain in chains:
        while chain[-1] in following:
            chain.append(following[chain[-1]])
    return chains if sum(len(chain) - 1 for chain in chains) == len(following) else None  # or one is a loop
