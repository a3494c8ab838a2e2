PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test test-voice lint bench default

demo: $(VENV)/.base
	$(BIN)/evodst demo

test: $(VENV)/.dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The voice frameworks are large and pin their own dependencies, so they get their own environment.
test-voice:
	$(PYTHON) -m venv $(VENV)-voice
	$(VENV)-voice/bin/pip install --quiet --editable . pytest hypothesis --requirement examples/voice/requirements.txt
	$(VENV)-voice/bin/pytest tests/examples

# CORPORA is a folder that holds dstc2/ and sgd-services/.
CORPORA ?= .corpora
bench: $(VENV)/.dev
	$(BIN)/pip install --quiet --editable '.[bench]'
	$(BIN)/python benchmarks/commands.py $(CORPORA)
	$(BIN)/python benchmarks/live.py $(CORPORA)
	$(BIN)/python benchmarks/server.py
	$(BIN)/python benchmarks/sizes.py

default: $(VENV)/.dev
	$(BIN)/python tools/build_default.py $(CORPORA)

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
