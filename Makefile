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

.PHONY: install demo test test-oldest lint

install: .venv/installed

demo: install
	$(BIN)/sqlnb classify examples/customers.csv examples/new_customers.csv --label churned --keep id
	$(BIN)/sqlnb classify examples/buys_computer.csv examples/new_customer.csv --label buys_computer --alpha 0 --explain

test: .venv/installed-test
	$(BIN)/python -m pytest -n 2 --dist loadgroup $(ARGS)

test-oldest: $(OLDEST)/installed
	$(OLDEST)/bin/python -m pytest -n 2 --dist loadgroup \
		-k 'not (postgres or spark) or test_results.py' $(CORE_TESTS) $(ARGS)

# The oldest dbt that sql/dbt_project.yml allows.
.PHONY: test-oldest-dbt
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
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv --editable .
	@touch $@

.venv/installed-test: pyproject.toml | .venv/installed
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv --editable . --group test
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
