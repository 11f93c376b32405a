"""What can be done with a score that is a sum over pairs of guests: fast searches, and bounds.

Round one table that is a travelling salesman's problem, at open tables a clique partitioning, and in any other
room a quadratic assignment.
"""
