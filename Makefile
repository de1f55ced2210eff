PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet
PYTEST := $(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder

# Where races, raw SQL and bulk writes make the databases differ. `test-postgresql` runs the rest too.
ON_BOTH_DATABASES := tests/accounts tests/jobs tests/corpora/test_pacing.py \
	tests/clausewise/backup tests/annotation/crowd \
	$(addprefix tests/annotation/test_, assignment.py batches.py commits.py deletion.py \
		exporting.py importing.py outbox.py repair.py stages.py) \
	$(addprefix tests/agreement/, adjudication/test_adjudication.py test_keeping_current.py) \
	tests/annotation/revising tests/annotation/review/test_search.py tests/clausewise/test_archive.py

# Tests start the command hundreds of times, and it must not be compiled anew for each.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install install-dev run test test-postgresql test-wheel lint

install: .venv/installed
install-dev: .venv/installed-dev

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(PIP) --requirement requirements.txt
	$(PIP) --no-deps --editable .
	touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(PIP) --requirement requirements-dev.txt --constraint requirements.txt
	touch $@

run: install
	$(BIN)/clausewise serve

lint: install-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint
	$(PYTEST)
	TEST_DATABASE=postgresql $(PYTEST) $(ON_BOTH_DATABASES)

test-postgresql: install-dev
	TEST_DATABASE=postgresql $(PYTEST)

# Apart from `test`, because it needs a package index.
test-wheel: install-dev
	$(BIN)/pytest -p no:cacheprovider tests/deployment/check_wheel.py
