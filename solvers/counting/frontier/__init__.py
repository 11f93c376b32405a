"""Counts models with a narrow frontier by dynamic programming."""
