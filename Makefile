PYTHON ?= python3
ADELIE_PYTHON ?= python3.12
VENV := .venv
BIN := $(VENV)/bin
SPEC := pyproject.toml requirements.txt

.PHONY: run test bench bench-all

run:
	$(PYTHON) start.py

test: $(VENV)/.installed-test
	sh .ci/programs $(BIN)/python
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -n 2

bench: $(VENV)/.installed-bench .venv-adelie
	sh .ci/programs $(BIN)/python
	$(BIN)/python -m benchmarks.paths
	$(BIN)/python -m benchmarks.logistic
	$(BIN)/python -m benchmarks.sparse

bench-all: bench
	for name in estimators choosing steadiness reading dragging waits features commands big limits classroom parts; do \
		$(BIN)/python -m benchmarks.$$name || exit 1; \
	done

# adelie has no build past Python 3.12. Without that Python, its column says "absent".
.venv-adelie:
	$(ADELIE_PYTHON) -m venv $@ && $@/bin/pip install --quiet adelie pandas || rm -rf $@

$(VENV)/.installed: $(SPEC)
	$(PYTHON) start.py --version

$(VENV)/.installed-%: $(VENV)/.installed
	$(BIN)/pip install --quiet --editable '.[dask,$*]'
	touch $@
