"""OR-Tools CP-SAT as a backend."""
