"""`solve` and `solutions`."""
