"""Text, YAML and JSON on disk."""
