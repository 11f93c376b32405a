"""Sizes past which input is refused at once. docs/format.md and docs/model.md list them."""

FILE_BYTES = 20 * 2**20
WORKBOOK_BYTES = 100 * 2**20  # unpacked
PROOF_BYTES = 2**30  # a certificate's formula or proof, unpacked
NESTING = 32
NODES = 3_000_000  # values in a document, after aliases are expanded; cells in a sheet
ALIASED_NODES = 500_000  # values that YAML aliases repeat
COLUMNS = 1_000  # of a guest list
SEATS = 10_000
FIXTURES = 1_000
METRES = 1_000  # any coordinate or size on a floor plan
GUESTS = 100_000  # copies included
ROUNDS = 100  # earlier ones included
SEATS_IN_ROUNDS = 50_000  # seats or guests, times rounds
QUEENS = 10_000
DOMAIN = 1_000_000  # values that are listed one by one; a range may be wider
TABLE_ROWS = 5_000_000  # combinations that a Python function is tabulated over
VARIABLES = 1_000_000  # in one array
OPERANDS = 10_000_000  # in the constraints of a FlatZinc file, with its arrays written out
SUM = 2**61  # any value of an expression; backends add in 64 bits, and need room to subtract one from another
INTEGER = 10**15  # any number in a core Model
POINTS = 10**9  # a weight or an affinity
REWARD = 10**12  # what one Reward can add to a score, or take from it
SAMPLES = 1_000_000  # solutions drawn in one call
