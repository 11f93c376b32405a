"""SVG and HTML views of problems and results."""
