PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test benchmarks

demo: .venv/installed
	$(BIN)/hypkeras demo

test: .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q -n 2 --dist loadfile

# These two variables would hold the peers' BLAS to a slower kernel than the processor has.
benchmarks: .venv/installed-peers
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE $(BIN)/python -m benchmarks $(ONLY)

# uv installs TensorFlow several times faster than pip does.
$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q uv

INSTALL := $(BIN)/uv pip install -q --compile-bytecode --system-certs --python $(BIN)/python -e

.venv/installed: setup.cfg | $(BIN)/uv
	$(INSTALL) .
	touch $@

.venv/installed-%: setup.cfg | $(BIN)/uv
	$(INSTALL) '.[$*]'
	touch $@
