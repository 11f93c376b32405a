"""The local search of a seating: simulated annealing, with a weight for each hard constraint.

What moves is a unit: one guest, or a party that cannot be split. Where it goes is a place: one seat, or several that
no rule tells apart, such as an open table. `moves` propose, `terms` price the proposal, `kernel` keeps it or takes it
back, and `annealing` sets the temperature.
"""
