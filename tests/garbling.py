"""Seeded damage to a file's bytes. SEATWISE_FUZZ multiplies the number of trials."""

import os

EFFORT = int(os.environ.get("SEATWISE_FUZZ", "1"))
SNIPPETS = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"'#&*!|>%,;:-?[]{}\\=09e.\xff\xc3\x85"),
    *(b"null", b"<<: ", b"---\n", b"&a ", b"*a ", b"\\ud800", b"\\U99999999", b"9" * 5000, b"\xef\xbb\xbf", b"sep="),
]


def garbled(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 5])):
        at, source = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        patch = rng.choice([b"", rng.choice(SNIPPETS), rng.choice(SNIPPETS), data[source : source + 12]])
        data[at : at + rng.choice([0, 0, 1, 8, 999])] = patch
    return bytes(data)
