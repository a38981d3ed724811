PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
UV := uv==0.13.15
# Uncompiled bytecode would double the time that Dagster takes to import.
INSTALL := $(BIN)/uv pip install --quiet --python $(VENV) --compile-bytecode -c requirements.lock
# The tests write many thousands of small files. A container's /dev/shm may be too small for them.
IN_MEMORY = $(shell df -Pk /dev/shm 2>/dev/null | awk 'NR == 2 && $$4 > 2000000 {print "PYTEST_DEBUG_TEMPROOT=/dev/shm"}')

.PHONY: run ui test test-full check docs lock

run: $(VENV)/.run  ## Run the starter benchmarks
	@$(BIN)/bench-pipeline run

ui: $(VENV)/.run  ## Open Dagster
	@$(BIN)/bench-pipeline ui

test: $(VENV)/.test  ## The tests that need nothing but Python
	$(IN_MEMORY) $(BIN)/pytest -n auto --maxprocesses 8 --dist worksteal --split-cores

test-full: $(VENV)/.all  ## The tests that need Chromium, Redis, Postgres, LaTeX, a model or minutes
	$(BIN)/pytest -m full -n 2 --dist loadgroup

check: $(VENV)/.all  ## Style, types and the direction of imports
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(VENV)/.test  ## Write the generated references, JSON Schemas and list of public names again
	$(BIN)/python -m scripts.write_docs

lock: $(VENV)/.uv  ## Pin every dependency after a change to pyproject.toml
	$(BIN)/uv pip compile --quiet pyproject.toml --universal --python-version 3.11 --all-extras \
		--group test --group check --no-annotate --no-header -o requirements.lock

$(VENV)/.uv:
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and \
		'Python 3.11 or later is needed. Name one, as in: make run PYTHON=python3.12')"
	@echo "Setting up $(VENV). This takes a minute, once." >&2
	@$(PYTHON) -m venv $(VENV)
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check $(UV)
	@touch $@

$(VENV)/.run: $(VENV)/.uv pyproject.toml requirements.lock
	@$(INSTALL) -e .
	@touch $@

$(VENV)/.test: $(VENV)/.uv pyproject.toml requirements.lock
	@$(INSTALL) -e . --group test
	@touch $@

$(VENV)/.all: $(VENV)/.uv pyproject.toml requirements.lock
	@$(INSTALL) -e '.[embeddings,distributed,ir-datasets,mcp]' --group test --group check
	@touch $@
