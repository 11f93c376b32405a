"""The first state of a kernel's random numbers."""

import hashlib
from functools import lru_cache


@lru_cache
def scrambled(seed: int) -> int:
    """One word from a seed of any size, such that neighbouring seeds start far apart."""
    return int.from_bytes(hashlib.sha256(hex(seed).encode()).digest()[:8], signed=True)
