"""The local search of seatings."""
