# Every target sets up what it needs. Python 3.11 or later and make are enough.
PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
SPARK_NOTEBOOK := notebooks/11_scaling_out.ipynb
NOTEBOOKS ?= $(filter-out $(SPARK_NOTEBOOK),$(sort $(wildcard notebooks/*.ipynb)))
LEFT_OUT := @echo "Left out: $(SPARK_NOTEBOOK), which needs Java. make test-spark runs it."

export PATH := $(CURDIR)/$(BIN):$(PATH)
ifneq ($(HELPERS_DATA),)
# Kernels run in notebooks/, where a relative path would point elsewhere.
override HELPERS_DATA := $(shell $(PYTHON) -c "import os, sys; print(os.path.abspath(os.path.expanduser(sys.argv[1])))" "$(HELPERS_DATA)")
export HELPERS_DATA
endif

.PHONY: lab run test refresh lint bench data

lab: data
	$(BIN)/jupyter lab notebooks/00_start_here.ipynb $(LAB_FLAGS)

run: data
	$(BIN)/python .tools/execute.py --into build/notebooks $(NOTEBOOKS)
	$(LEFT_OUT)

test: data
	$(LEFT_OUT)
	$(BIN)/python -m pytest -q --nbval tests $(NOTEBOOKS)

refresh: .venv/dev.installed
	$(BIN)/python .tools/fetch_data.py --real
	$(BIN)/python .tools/execute.py --into notebooks $(NOTEBOOKS)

lint: .venv/dev.installed
	$(BIN)/ruff check . .tools
	$(BIN)/ruff format --check . .tools
	$(BIN)/mypy

bench: data .venv/peers.installed
	$(BIN)/python -m benchmarks $(JOBS)

data: .venv/dev.installed
	$(BIN)/python .tools/fetch_data.py

.venv/pyvenv.cfg:
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'Python 3.11 or later is needed: make PYTHON=python3.12 ...')"
	$(PYTHON) -m venv .venv

.venv/%.installed: pyproject.toml requirements.lock | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --constraint requirements.lock --editable ".[$*]"
	touch $@
