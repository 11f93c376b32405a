"""Seatwise as a solver for MiniZinc: its configuration and library, and the program that MiniZinc calls."""
