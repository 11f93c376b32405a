"""Loading and saving problems and solutions."""
