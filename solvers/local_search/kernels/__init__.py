"""The compiled loops of the local search."""
