"""What to do when not everyone fits: explanations, hints and repairs."""
