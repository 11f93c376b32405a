"""A regular package, so that the one named `tests` in pychoco's wheel cannot take its place."""
