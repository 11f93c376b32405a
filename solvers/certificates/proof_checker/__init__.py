"""The checker of proofs. It knows clauses and nothing else: no Model, and no solver."""
