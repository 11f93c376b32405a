"""Counts models shaped like queens on bitboards."""
