"""Our own constraint solver: bitset domains, propagation, dynamic ordering and restarts."""
