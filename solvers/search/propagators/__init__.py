"""The propagators, which only the kernel calls."""
