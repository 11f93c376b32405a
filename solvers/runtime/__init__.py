"""Clocks, time limits, threads and pools."""
