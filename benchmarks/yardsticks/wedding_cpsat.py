"""A scored wedding at equal open tables, written by hand for CP-SAT."""

import os
from collections import Counter

from ortools.sat.python import cp_model

import seatwise as sw
from benchmarks.yardsticks.tuned_cpsat import plain_solver
from seatwise.models.common.bits import members


def solve(wedding: sw.Seating, time_limit: float) -> dict[str, str]:
    """The best plan found on all cores. The rules are one `together`, pairs `apart`, and affinities."""
    roster, tables = wedding.roster, wedding.room.open_tables
    together = next(rule for rule in wedding.rules if isinstance(rule, sw.Together))
    parties = sorted(map(members, together.parties(roster)), key=len, reverse=True)
    party_of = {roster.names[guest]: number for number, party in enumerate(parties) for guest in party}

    model = cp_model.CpModel()
    sits = [[model.new_bool_var("") for _ in tables] for _ in parties]
    for row in sits:
        model.add_exactly_one(row)
    for t, table in enumerate(tables):
        model.add(sum(len(party) * row[t] for party, row in zip(parties, sits, strict=True)) <= len(table))
    points: Counter[tuple[int, ...]] = Counter()
    for rule in wedding.rules:
        if isinstance(rule, sw.Apart):
            for pair in zip(*(sits[party_of[name]] for name in rule.who or ()), strict=True):
                model.add_at_most_one(pair)
        elif isinstance(rule, sw.Affinity):
            for one, other, earned in rule.pairs:
                points[tuple(sorted((party_of[one], party_of[other])))] += earned
    met = {(a, b): model.new_bool_var("") for a, b in points if a != b}
    for (a, b), both in met.items():
        for here, there in zip(sits[a], sits[b], strict=True):
            model.add_bool_or([~both, ~here, there])
            model.add_bool_or([~both, here, ~there])
    model.maximize(sum(points[pair] * both for pair, both in met.items()))

    # Eight workers bring in its neighbourhood searches, which score far better even on two cores.
    solver = plain_solver(time_limit, workers=max(8, os.cpu_count() or 1))
    if solver.solve(model) not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return {}
    plan: dict[str, str] = {}
    for t, table in enumerate(tables):
        guests = (guest for party, row in zip(parties, sits, strict=True) if solver.value(row[t]) for guest in party)
        plan |= {wedding.room.seats[seat]: roster.names[guest] for seat, guest in zip(table, guests, strict=False)}
    return plan
