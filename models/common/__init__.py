"""The basics that every other folder may use."""
