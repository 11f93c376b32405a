"""Sheets that a problem names: its guests, its seats and its affinities."""
