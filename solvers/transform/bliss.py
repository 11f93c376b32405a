"""Calls to BLISS, through igraph. Run as a script, this answers one call from its standard input."""

import pickle
import sys
from collections.abc import Sequence
from typing import Any, Literal

Question = Literal["automorphism_group", "count_automorphisms"]


def ask(question: Question, colours: Sequence[int], edges: Sequence[tuple[int, int]]) -> Any:
    import igraph

    return getattr(igraph.Graph(n=len(colours), edges=edges), question)(color=colours)


if __name__ == "__main__":
    sys.set_int_max_str_digits(0)  # igraph passes a group's order through decimal text
    pickle.dump(ask(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
