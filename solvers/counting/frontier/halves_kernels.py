"""The inner loops of counting by halves.

A row is a partial seating of one half, in two words: its tokens, TOKEN_BITS for each variable, and
its tag, which holds the tokens that are still free and, above WEIGHT_SHIFT, the row's weight.
"""

from seatwise.solvers.jit import inlined, kernel
from seatwise.solvers.words import Ints, lowest_bit, popcount

TOKEN_BITS = 5
TOKENS = 1 << TOKEN_BITS
WEIGHT_SHIFT = 32
KEY_BITS = 13  # of a set of tokens, looked up at a time
EVERYTHING, SCRATCH, RESERVED = 0, 1, 2  # rows of the index, before those of the tokens
_TOKEN, _KEY = TOKENS - 1, (1 << KEY_BITS) - 1
_SLICE = 30_000_000  # words of work


@kernel
def extend(
    rows: Ints, depth: int, to_go: int, required: int, repeats: int, rules: Ints, earlier: Ints, longer: Ints
) -> int:
    """Give the next variable each token that it can take. Returns the number of rows, or -1 if too many.

    `rules[0]` is what each token adds to the tag. `rules[i + 1]` holds, for each token of variable
    `earlier[i]`, the tokens that may go with it. A token in `repeats` waits for the one before it.
    """
    made, shift = 0, depth * TOKEN_BITS
    for row in range(len(rows)):
        if made + TOKENS > len(longer):
            return -1
        tokens, tag = rows[row, 0], rows[row, 1]
        options = tag & ~(tag << 1 & repeats)
        for i in range(len(earlier)):
            options &= rules[i + 1, tokens >> earlier[i] * TOKEN_BITS & _TOKEN]
        missing = popcount(tag & required)
        options &= -1 if missing < to_go else required if missing == to_go else 0
        while options:
            token = lowest_bit(options)
            options &= options - 1
            longer[made, 0], longer[made, 1] = tokens | token << shift, tag + rules[0, token]
            made += 1
    return made


@inlined
def _key(tag: int, keys: Ints) -> int:
    return int(keys[0, tag & _KEY] + keys[1, tag >> KEY_BITS & _KEY])


@kernel
def group(rows: Ints, keys: Ints, starts: Ints, tokens: Ints, weights: Ints) -> None:
    """Sort rows by the key of their free tokens. Group g ends up between starts[g] and starts[g + 1]."""
    for row in range(len(rows)):
        starts[_key(rows[row, 1], keys)] += 1
    for key in range(1, len(starts)):
        starts[key] += starts[key - 1]
    for row in range(len(rows)):
        key = _key(rows[row, 1], keys)
        starts[key] = place = starts[key] - 1
        tokens[place] = rows[row, 0]
        if len(weights):
            weights[place] = rows[row, 1] >> WEIGHT_SHIFT


@inlined
def _build_index(far: Ints, cut: Ints, supports: Ints, wanted: int, holders: Ints, index: Ints) -> int:
    """For each near variable on the cut and each wanted token, the set of far rows that go with it."""
    words = (len(far) + 63) >> 6
    for word in range(words):
        index[EVERYTHING, word] = -1
    for edge in range(len(cut)):
        base, shift = RESERVED + cut[edge, 0] * TOKENS, cut[edge, 1] * TOKEN_BITS
        again = edge > 0 and cut[edge - 1, 0] == cut[edge, 0]
        for word in range(words):
            for row in range(word << 6, min(len(far), (word + 1) << 6)):
                token = far[row] >> shift & _TOKEN
                holders[token] |= 1 << (row & 63)
            rest = wanted
            while rest:
                token = lowest_bit(rest)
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
    near: Ints,
    near_starts: Ints,
    weights: Ints,
    far: Ints,
    far_starts: Ints,
    key: int,
    row: int,
    border: Ints,
    cut: Ints,
    supports: Ints,
    holders: Ints,
    index: Ints,
) -> tuple[int, int]:
    """Multiply each near row's weight by its number of partners. Returns the key and row to go on from."""
    work = 0
    while row < len(near) and work < _SLICE:
        while near_starts[key + 1] <= row:
            key += 1
        end, others = near_starts[key + 1], far[far_starts[key] : far_starts[key + 1]]
        wanted = 0
        for place in range(len(border)):
            for i in range(row, end):
                wanted |= 1 << (near[i] >> border[place] * TOKEN_BITS & _TOKEN)
        words = _build_index(others, cut, supports, wanted, holders, index)
        work += len(others) * len(cut)
        end = min(end, row + 1 + _SLICE // (words + 1))
        for i in range(row, end):
            weights[i] *= _partners(near[i], border, index, words) if len(border) else len(others)
        row, work = end, work + (end - row) * (words + 1)
    return key, row
