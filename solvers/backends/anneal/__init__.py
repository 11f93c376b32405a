"""Local search for large rooms."""
