"""The calls other than `solve` and `solutions`."""
