PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
OLDEST := $(BIN:.venv/%=.venv/oldest/%)
OLDEST_LLVMLITE = $(shell sed -n 's/.*"llvmlite>=\([0-9.]*\).*/\1/p' pyproject.toml)
APP := $(BIN:.venv/%=.venv/app/%)
READY := .venv/ready
BIOME := npx --yes @biomejs/biome@2.6.12
PYTEST := python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

.PHONY: app run demo docs test test-all test-oldest-llvm lint

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@touch $@

run: $(READY)
	$(BIN)/buckler serve

# An environment of its own, so that no tool for development ends up in the bundle.
app:
	$(PYTHON) -m venv .venv/app
	$(APP)/python -m pip install --quiet --editable ".[app]"
	$(APP)/python -m PyInstaller --noconfirm --log-level WARN app/buckler.spec

demo: $(READY)
	$(BIN)/buckler fight party-3 vs ogre "4 goblin" --seed 1
	$(BIN)/buckler compare party-3 vs ogre "4 goblin"

# Writes the manual's printed output and reference tables again.
docs: $(READY)
	REFRESH_DOCS=1 $(BIN)/python -m pytest tests/test_docs.py

test: $(READY)
	$(BIN)/$(PYTEST) -m "not slow"

test-all: $(READY)
	$(BIN)/$(PYTEST)

# LLVM changes, so the compiler's tests also run on the oldest that pyproject.toml allows.
test-oldest-llvm:
	$(PYTHON) -m venv .venv/oldest
	$(OLDEST)/python -m pip install --quiet --editable . "llvmlite==$(OLDEST_LLVMLITE)" hypothesis pytest pytest-xdist
	$(OLDEST)/$(PYTEST) --exitfirst tests/simulator tests/subset tests/systems/test_conformance.py

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIOME) lint --error-on-warnings
