# TensorFlow has no build for a later Python yet.
PYTHON ?= python$(shell cat .python-version)
# Some peers have no build for that one.
PEERS_PYTHON ?= 3.13
BIN := .venv/bin
BIOME := npx --yes @biomejs/biome@2.6.13

.PHONY: demo test benchmarks pictures

demo: .venv/installed
	$(BIN)/hypkeras demo

test: .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIOME) ci --error-on-warnings
	$(BIN)/mypy
	$(BIN)/pytest -q -n 2 --dist worksteal

# These two variables would hold the peers' BLAS to a slower kernel than the processor has.
benchmarks: .venv/installed-test .venv-peers/installed
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE $(BIN)/python -m benchmarks $(ONLY)

pictures: .venv/installed .venv-peers/installed
	$(BIN)/python -m benchmarks.pictures $(ONLY)

# uv installs TensorFlow several times faster than pip does.
$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q uv

INSTALL := $(BIN)/uv pip install -q --compile-bytecode --system-certs

.venv/installed: setup.cfg | $(BIN)/uv
	$(INSTALL) --python .venv -e .
	touch $@

.venv/installed-%: setup.cfg | $(BIN)/uv
	$(INSTALL) --python .venv -e '.[$*]'
	touch $@

.venv-peers/installed: benchmarks/peers.txt benchmarks/peer_overrides.txt | $(BIN)/uv
	$(BIN)/uv venv -q --clear --python $(PEERS_PYTHON) .venv-peers
	$(INSTALL) --python .venv-peers -r $< --overrides benchmarks/peer_overrides.txt
	touch $@
