"""The backends `cpmpy:NAME`: any solver that CPMpy drives."""
