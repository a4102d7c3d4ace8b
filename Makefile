PYTHON ?= python3
BIN := .venv/bin
# mypy and dbt-core need different versions of pathspec, so the linters live apart.
LINT := .venv/lint
# The oldest packages that pyproject.toml allows, and the tests that run on those too.
OLDEST := .venv/oldest
CORE_TESTS := $(addprefix tests/,score/test_textbook.py score/test_parity.py score/test_single_row.py \
	library/test_storage.py stored/test_install.py files/test_formats.py \
	engines/test_conformance.py engines/test_traps.py engines/postgres/test_results.py \
	cli/test_commands.py cli/test_help.py library/test_sources.py \
	library/test_estimator.py::test_weighted_probabilities_equal_scikit_learn)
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

.PHONY: install demo check test test-oldest test-oldest-dbt lint

install: .venv/installed

demo: install
	$(BIN)/sqlnb classify examples/customers.csv examples/new_customers.csv --label churned --keep id
	$(BIN)/sqlnb classify examples/buys_computer.csv examples/new_customer.csv --label buys_computer --alpha 0 --explain

check: .venv/installed-test
	$(BIN)/python $(PYTEST) $(QUICK_TESTS) $(ARGS)

test: .venv/installed-test
	$(BIN)/python $(PYTEST) $(ARGS)

test-oldest: $(OLDEST)/installed
	$(OLDEST)/bin/python $(PYTEST) \
		-k 'not (postgres or spark) or test_results.py' $(CORE_TESTS) $(ARGS)

# The oldest dbt that sql/dbt_project.yml allows.
test-oldest-dbt: .venv/installed-test
	$(BIN)/uv pip install --quiet --python .venv --target .venv/oldest-dbt dbt-core==1.8.0 dbt-duckdb==1.8.0
	PYTHONPATH=$(abspath .venv/oldest-dbt) $(BIN)/python -m pytest tests/dbt/test_macros.py $(ARGS)

lint: $(LINT)/installed
	$(LINT)/bin/ruff check .
	$(LINT)/bin/ruff format --check .
	$(LINT)/bin/mypy --strict sqlnb

# uv resolves and installs the test dependencies much faster than pip.
$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("sqlnb needs Python 3.11 or newer. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

.venv/installed: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet $(COMPILE) --python .venv --editable .
	@touch $@

.venv/installed-test: pyproject.toml | .venv/installed
	$(BIN)/uv pip install --quiet $(COMPILE) --python .venv --editable . --group test
	@touch $@

$(LINT)/installed: pyproject.toml | $(BIN)/uv
	$(BIN)/uv venv --quiet --allow-existing --python $(BIN)/python $(LINT)
	$(BIN)/uv pip install --quiet --python $(LINT) --requirements pyproject.toml --all-extras --group lint
	@touch $@

$(OLDEST)/installed: pyproject.toml | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --force --python $(BIN)/python $(OLDEST)
	$(BIN)/uv pip install --python $(OLDEST) --resolution lowest-direct \
		--editable . --requirements pyproject.toml --extra postgres --extra report --extra sklearn
	$(BIN)/uv pip install --quiet --python $(OLDEST) openpyxl polars pytest pytest-xdist
	@touch $@
