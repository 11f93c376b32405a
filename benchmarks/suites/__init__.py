"""Each module has `figures()`, which yields its rows; its docstring gives the method."""
