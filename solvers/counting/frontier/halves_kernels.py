"""The inner loops of counting by halves.

A row is a partial seating of one half, in two words: its tokens, TOKEN_BITS for each variable, and
its tag, which holds the tokens that are still free and, above WEIGHT_SHIFT, the row's weight.
"""

from typing import NamedTuple

import numpy as np

from seatwise.solvers.jit.bitops import Ints, lowest_bit, popcount
from seatwise.solvers.jit.decorators import inlined, kernel

TOKEN_BITS = 5
TOKENS = 1 << TOKEN_BITS
WEIGHT_SHIFT = 32
KEY_BITS = 13  # of a set of tokens, looked up at a time
EVERYTHING, SCRATCH, RESERVED = 0, 1, 2  # rows of the index, before those of the tokens
_TOKEN, _KEY = TOKENS - 1, (1 << KEY_BITS) - 1
_UNROLLED = 4
_SLICE = 30_000_000  # words of work


class Turn(NamedTuple):
    """What it takes to give one variable of a half its token."""

    depth: int
    to_go: int  # variables, this one included
    repeats: int  # tokens that wait for the one before them
    last_chance: int  # tokens that no later variable can take
    changes: Ints  # what each token adds to the tag
    earlier: Ints  # the depths of its placed neighbours
    supports: Ints  # by neighbour, then by its token: the tokens that may go with it


class Groups(NamedTuple):
    """Rows sorted by key. Group g lies between starts[g] and starts[g + 1]."""

    tokens: Ints
    weights: Ints
    starts: Ints


class Cut(NamedTuple):
    """The tables between a near half and a far one."""

    border: Ints  # the depths of their near ends, each once
    edges: Ints  # for each table, the place of its near end in `border`, and the depth of its far end
    supports: Ints  # by table, near token and far token: all ones if they go together, else zero


@inlined
def _append(longer: Ints, row: int, tokens: int, tag: int, options: int, turn: Turn) -> int:
    """Write the row that takes the lowest option, and return the other options."""
    token = lowest_bit(options) & _TOKEN
    longer[np.uint64(row), 0] = tokens | token << turn.depth * TOKEN_BITS
    longer[np.uint64(row), 1] = tag + turn.changes[token]
    return options & options - 1


@kernel
def extend(rows: Ints, turn: Turn, required: int, longer: Ints) -> int:
    """Give the next variable each token that it can take. Returns the number of rows, or -1 if too many."""
    made, earlier, supports = 0, turn.earlier, turn.supports
    first, last = earlier[0] * TOKEN_BITS, earlier[-1] * TOKEN_BITS
    for row in range(len(rows)):
        if made + TOKENS > len(longer):
            return -1
        tokens, tag = rows[row, 0], rows[row, 1]
        options = tag & ~(tag << 1 & turn.repeats)
        options &= supports[0, tokens >> first & _TOKEN] & supports[-1, tokens >> last & _TOKEN]
        for i in range(1, len(earlier) - 1):
            options &= supports[i, tokens >> earlier[i] * TOKEN_BITS & _TOKEN]
        missing = tag & required
        spare, urgent = turn.to_go - popcount(missing), missing & turn.last_chance
        options &= (missing | -(spare > 0)) & -(spare >= 0) & (urgent | -(urgent == 0))
        # A few rows are written whether they exist or not, which spares a branch that cannot be predicted.
        end = made + popcount(options)
        for i in range(_UNROLLED):
            options = _append(longer, made + i, tokens, tag, options, turn)
        made += _UNROLLED
        while options:
            options = _append(longer, made, tokens, tag, options, turn)
            made += 1
        made = end
    return made


@inlined
def _key(tag: int, keys: Ints) -> np.uint64:
    return np.uint64(keys[0, tag & _KEY] + keys[1, tag >> KEY_BITS & _KEY])


@kernel
def group(rows: Ints, keys: Ints, starts: Ints, tokens: Ints, weights: Ints) -> None:
    """Sort rows by the key of their free tokens."""
    for row in range(len(rows)):
        starts[_key(rows[row, 1], keys)] += 1
    for after in range(1, len(starts)):
        starts[after] += starts[after - 1]
    for row in range(len(rows)):
        key = _key(rows[row, 1], keys)
        starts[key] -= 1
        place = np.uint64(starts[key])
        tokens[place] = rows[row, 0]
        if len(weights):
            weights[place] = rows[row, 1] >> WEIGHT_SHIFT


@inlined
def _build_index(far: Ints, edges: Ints, supports: Ints, wanted: int, holders: Ints, index: Ints) -> int:
    """For each near variable on the cut and each wanted token, the set of far rows that go with it."""
    words = (len(far) + 63) >> 6
    for word in range(words):
        index[EVERYTHING, word] = -1
    for edge in range(len(edges)):
        base, shift = RESERVED + edges[edge, 0] * TOKENS, edges[edge, 1] * TOKEN_BITS
        again = edge > 0 and edges[edge - 1, 0] == edges[edge, 0]
        for word in range(words):
            rows = far[word << 6 : (word + 1) << 6]
            for bit in range(len(rows)):
                holders[rows[bit] >> shift & _TOKEN] |= 1 << bit
            rest = wanted
            while rest:
                token = lowest_bit(rest) & _TOKEN
                rest &= rest - 1
                fitting = 0
                for other in range(TOKENS):  # all of them, as that vectorises
                    fitting |= holders[other] & supports[edge, token, other]
                index[base + token, word] = fitting & (index[base + token, word] if again else -1)
            for token in range(TOKENS):
                holders[token] = 0
    return words


@inlined
def _partners(tokens: int, border: Ints, index: Ints, words: int) -> int:
    """How many far rows go with a near one: those in the sets of all its tokens on the cut."""
    a = b = c = d = EVERYTHING
    for i in range(len(border)):
        own = RESERVED + i * TOKENS + (tokens >> border[i] * TOKEN_BITS & _TOKEN)
        if i >= 4:
            for word in range(words):
                index[SCRATCH, word] = index[c, word] & index[d, word]
            a, b, c, d = own, a, b, SCRATCH
        else:
            a, b, c, d = own, a, b, c
    total = 0
    for word in range(words):
        total += popcount(index[a, word] & index[b, word] & index[c, word] & index[d, word])
    return total


@kernel
def join(
    near: Groups, far: Groups, cut: Cut, key: int, row: int, holders: Ints, index: Ints, counts: Ints
) -> tuple[int, int]:
    """Count each near row's partners, times its weight. Returns the key and the row to go on from."""
    work, border = 0, cut.border
    while row < len(counts) and work < _SLICE:
        while near.starts[key + 1] <= row:
            key += 1
        end, others = near.starts[key + 1], far.tokens[far.starts[key] : far.starts[key + 1]]
        own, wanted = near.tokens[row:end], 0
        for depth in border:
            for i in range(len(own)):
                wanted |= 1 << (own[i] >> depth * TOKEN_BITS & _TOKEN)
        words = _build_index(others, cut.edges, cut.supports, wanted, holders, index)
        done = min(len(own), 1 + _SLICE // (words + 1))
        for i in range(done):
            partners = _partners(own[i], border, index, words) if len(border) else len(others)
            counts[row + i] = near.weights[row + i] * partners
        row, work = row + done, work + len(others) * len(cut.edges) + done * (words + 1)
    return key, row
