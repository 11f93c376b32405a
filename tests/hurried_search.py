"""Makes a small problem reach the parts of the backtracker that only long searches need."""

from seatwise.solvers.search import allocation, cores, engine, learner, solving, workers


def hurry(monkeypatch, work):
    """It pauses after so much work, and restarts, forgets, grows its arrays and starts threads at once."""
    for module, numbers in (
        (engine, {"SLICE": work}),
        (workers, {"SLICE": work, "FIRST_RESTART": 1}),
        (learner, {"LUBY_UNIT": 1, "FIRST_TURN": 3, "FIRST_CLAUSES": 4, "MORE_CLAUSES": 2}),
        (learner, {"PROBE": 2, "IN_A_NEIGHBOURHOOD": 2}),
        (cores, {"FEWEST_TERMS": 2}),
        (allocation, {"TOURNAMENT_ABOVE": 0, "SPARE_CLAUSES": 4, "SPARE_ENTRIES": 4, "MOST_BOUND_LISTS": 4}),
        (solving, {"ALONE": 2}),
    ):
        for name, number in numbers.items():
            monkeypatch.setattr(module, name, number)
