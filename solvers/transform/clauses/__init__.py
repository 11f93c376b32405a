"""A Model as clauses. Certificates name these, so any change to them needs a new `ENCODING` there."""
