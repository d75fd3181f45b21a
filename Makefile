PYTHON ?= python3
BIN := .venv/bin
BIOME := npx --yes @biomejs/biome@2.3.11

.PHONY: demo test test-oldest benchmarks

demo: .venv/installed
	$(BIN)/hypkeras demo

test: .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIOME) ci --error-on-warnings
	$(BIN)/mypy
	$(BIN)/pytest -q -n 2 --dist worksteal

# The same tests on the oldest versions that setup.cfg allows. Two versions of numba must not share
# a cache.
test-oldest: | $(BIN)/uv
	$(BIN)/uv venv -q --clear --python $(BIN)/python .venv-oldest
	$(INSTALL) --python .venv-oldest --resolution lowest-direct -e '.[test]'
	NUMBA_CACHE_DIR=$(CURDIR)/.venv-oldest/numba .venv-oldest/bin/pytest -q -n 2 --dist worksteal

# These two variables would hold the peers' BLAS to a slower kernel than the processor has.
benchmarks: .venv/installed-peers
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE $(BIN)/python -m benchmarks $(ONLY)

# uv installs TensorFlow several times faster than pip does.
$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q uv

INSTALL := $(BIN)/uv pip install -q --compile-bytecode --system-certs

.venv/installed: setup.cfg | $(BIN)/uv
	$(INSTALL) --python .venv -e .
	touch $@

.venv/installed-test: setup.cfg tests/overrides.txt | $(BIN)/uv
	$(INSTALL) --python .venv --overrides tests/overrides.txt -e '.[test]'
	touch $@

.venv/installed-%: setup.cfg | $(BIN)/uv
	$(INSTALL) --python .venv -e '.[$*]'
	touch $@
