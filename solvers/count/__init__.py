"""The `count` call, with its checkpoints, executors and symmetry."""
