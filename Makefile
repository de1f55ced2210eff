PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet
PYTEST := $(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder

# Where races, raw SQL and bulk writes make the databases differ. `test-postgresql` runs the rest too.
ON_BOTH_DATABASES := tests/accounts tests/jobs tests/common/test_pacing.py tests/common/test_lookups.py \
	tests/clausewise/backup $(addprefix tests/clausewise/, test_archive.py test_upkeep.py test_webhooks.py) \
	$(addprefix tests/annotation/, crowd repair test_outbox.py work/test_assignment.py \
		work/test_batches.py work/test_stages.py work/test_taking_back.py \
		judgments/test_commits.py projects/test_deletion.py exporting/test_exporting.py \
		importing/test_importing.py importing/test_confidences.py review/test_search.py) \
	$(addprefix tests/agreement/, adjudication/test_adjudication.py snapshots/test_keeping_current.py)

# A label's way from scheme to figure, and a file's into a project, with no browser or server.
QUICK := $(addprefix tests/annotation/, schemes voting judgments test_outbox.py \
		work/test_batches.py work/test_blindness.py importing/test_tables.py) \
	$(addprefix tests/agreement/, measures/test_publications.py snapshots/test_figures.py)

# Tests start the command hundreds of times, and it must not be compiled anew for each.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install install-dev run check scripts test test-postgresql test-wheel lint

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

node_modules/.package-lock.json: package-lock.json
	npm ci --silent

# Running Clausewise needs no Node, so a machine without it skips these. CI does not.
ifneq ($(CI)$(shell command -v npm),)
scripts: node_modules/.package-lock.json
	npm run --silent lint
	npm test --silent
else
scripts:
	@echo "Skipped the checks of static/js: Node is not installed."
endif

check: lint
	$(PYTEST) $(QUICK)

lint: install-dev scripts
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint
	$(PYTEST)
	TEST_DATABASE=postgresql $(PYTEST) $(ON_BOTH_DATABASES)

test-postgresql: install-dev
	TEST_DATABASE=postgresql $(PYTEST)

# Apart from `test`, because it needs a package index. Of uv's three sources, the workflow has all.
test-wheel: install-dev
	$(BIN)/pytest -p no:cacheprovider $(addprefix tests/deployment/, check_wheel.py check_installing.py) \
		-k "not starts_it or starts_it[checkout]"
