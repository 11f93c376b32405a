"""The constraints. Each holds its meaning, which the checker goes by, and its decomposition."""
