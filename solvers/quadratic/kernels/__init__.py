"""The compiled loops of the searches and the bounds."""
