"""Each module here is a suite, found by its name.

Its docstring, a title and then the method, heads its section of docs/performance.md. Its `figures()` yields a
`harness.Figure` for each row, and a string for each note.
"""
