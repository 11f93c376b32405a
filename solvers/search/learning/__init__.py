"""Clause learning: the clauses and their watches, conflict analysis, and the activity of atoms."""
