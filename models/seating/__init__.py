"""Rooms, guests and rules."""

from seatwise.models.seating.problem import Seating

__all__ = ["Seating"]
