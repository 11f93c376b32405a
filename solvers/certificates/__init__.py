"""Evidence for an answer, in a file that can be checked without searching."""
