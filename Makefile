# Every target sets up what it needs in .venv.
PYTHON ?= python3
BIN := .venv/bin
PARALLEL := -n auto --maxprocesses 4 --dist loadfile
PYTEST := $(BIN)/pytest $(PARALLEL)
# A quick set of tests that between them use every library.
LOWEST_TESTS := tests/models tests/interface/cli tests/interface/editor tests/solvers/test_compare.py \
	tests/solvers/backends/test_library_backends.py tests/solvers/certificates tests/solvers/count/test_checkpoints.py \
	tests/solvers/runtime/test_executors.py tests/solvers/transform
SOURCES := $(shell find interface models solvers -type d -not -name __pycache__)

.PHONY: demo test test-system test-bounds test-lowest lint notebooks bench clean

# The first two answers need no compiling. The rest use the compiled backtracker.
demo: .venv/core
	@$(BIN)/seatwise solve queens --n 6
	@$(BIN)/seatwise solve ferry
	@$(BIN)/seatwise compile >/dev/null
	@$(BIN)/seatwise cross-check queens --n 6
	@$(BIN)/seatwise count ferry

test: .venv/dev
	$(BIN)/seatwise compile
	$(PYTEST) -m "not system and not timing"
	$(PYTEST) -m timing -n 0 tests/solvers/backends tests/solvers/solve

test-system: .venv/dev
	$(BIN)/seatwise compile
	$(PYTEST) -m system

# An out-of-range read in a kernel is silent unless it is compiled with checks.
test-bounds: .venv/dev
	NUMBA_BOUNDSCHECK=1 $(PYTEST) -m "kernels and not system" -k "not cpsat and not constraint"

# The lowest version of each dependency that pyproject.toml allows. Old libraries may use what newer ones deprecate.
test-lowest: .venv/dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip install --quiet --python .venv/lowest --resolution lowest-direct ".[editor,widget,plot,cpmpy,proofs,dask]"
	$(BIN)/uv pip install --quiet --python .venv/lowest jsonschema networkx pytest pytest-xdist
	.venv/lowest/bin/pytest $(PARALLEL) -o filterwarnings= -m "not system and not timing" $(LOWEST_TESTS)

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

notebooks: .venv/notebooks
	$(BIN)/jupyter lab notebooks

bench: .venv/bench
	$(BIN)/python -m benchmarks $(SUITES)

clean:
	rm -rf .venv build dist *.egg-info

$(BIN)/python:
	@$(PYTHON) -m venv .venv

# Type checkers need the strict editable install, a tree of links that misses a new file.
# Adding a file touches its folder, so depending on the folders renews the tree.
.venv/core .venv/dev .venv/notebooks .venv/bench: .venv/%: pyproject.toml $(SOURCES) | $(BIN)/python
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".$(filter-out [core],[$*])" --config-settings editable_mode=strict
	@touch $@
