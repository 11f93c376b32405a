"""What all kinds of problem share."""
