"""The functions that expressions are made of. Each holds its meaning, its bounds and its decomposition."""
