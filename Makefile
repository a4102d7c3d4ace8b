PYTHON ?= python3
BIN := .venv/bin
# A pass over each verb and each layer, on DuckDB alone.
QUICK_TESTS := $(addprefix tests/,score/test_textbook.py score/test_parity.py score/test_decisions.py \
	score/test_plain.py::test_fit_and_predict score/test_single_row.py \
	train/test_inference.py train/test_keys.py train/test_tokens.py \
	library/test_errors.py stored/test_install.py cli/test_commands.py files/test_formats.py \
	explain/test_worked.py evaluate/test_metrics.py::test_every_kind \
	tune/test_learning.py::test_a_pair_is_found_and_no_other \
	update/test_properties.py::test_a_tuned_model_keeps_what_tuning_chose \
	project/test_macro_layers.py project/test_macro_calls.py project/test_python_layers.py)
PYTEST := -m pytest -n 2 --dist loadgroup
# Compiling whole packages spares the first command, but most of their modules are never imported.
COMPILE ?= --compile-bytecode

# Where this is set, each process that the tests start would compile all that it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo check test lint

install: .venv/installed

demo: install
	$(BIN)/sqlnb classify examples/customers.csv examples/new_customers.csv --label churned --keep id
	$(BIN)/sqlnb classify examples/buys_computer.csv examples/new_customer.csv --label buys_computer --alpha 0 --explain

check: .venv/installed-test
	$(BIN)/python $(PYTEST) $(QUICK_TESTS) $(ARGS)

test: .venv/installed-test
	$(BIN)/python $(PYTEST) $(ARGS)

lint: .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict sqlnb

# uv resolves and installs the test dependencies much faster than pip.
$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 15) or sys.exit("sqlnb needs Python 3.15 or newer. Name one: make PYTHON=python3.15")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

.venv/installed: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet $(COMPILE) --python .venv --editable .
	@touch $@

.venv/installed-test: pyproject.toml | .venv/installed
	$(BIN)/uv pip install --quiet $(COMPILE) --python .venv --editable . --requirements pyproject.toml --all-extras --group dev
	@touch $@
