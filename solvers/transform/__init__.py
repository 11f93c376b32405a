"""Rewriting or analysing a core Model."""
