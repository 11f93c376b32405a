"""Our own constraint solver: propagation, clause learning with lazy explanations, and restarts."""
