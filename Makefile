PYTHON ?= python3
VENV ?= .venv
REPO ?= .
BIN := $(VENV)/bin

.PHONY: run test coverage lint controls manifest benchmark

run: $(VENV)/.installed
	$(BIN)/python -m scripts.try_hooks "$(REPO)"

test: $(VENV)/.installed-dev
	$(BIN)/python -m pytest --numprocesses=auto $(ARGS)

coverage: $(VENV)/.installed-dev
	$(BIN)/coverage erase
	$(BIN)/coverage run -m pytest --numprocesses=auto $(ARGS)
	$(BIN)/coverage combine --quiet
	$(BIN)/coverage report

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

controls: $(VENV)/.installed
	$(BIN)/pre-commit run --all-files
	$(BIN)/assay mutate --all

manifest: $(VENV)/.installed
	$(BIN)/python scripts/write_manifest.py

benchmark: $(VENV)/.installed
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: setup.cfg | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: setup.cfg | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ $(VENV)/.installed
