# What one Linux machine cannot show. `.ci/run` has the whole test suite.
name: Systems

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  laptop:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest, ubuntu-latest, ubuntu-24.04-arm]
        python: ["3.11", "3.14"]
        include:
          - system: macos-15-intel
            python: "3.11"
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install from wheels alone
        run: |
          python -m pip install --only-binary :all: --requirement requirements.txt \
            --constraint requirements-dev.txt hypothesis pytest pytest-django uv
          python -m pip install --no-deps --editable .
      - name: Test processes, files and the README's command
        # With CI set, a test that needs the corpora would fail and not skip.
        run: |
          env -u CI python -m pytest tests/deployment/test_any_system.py \
            tests/corpora/formats/test_pdf.py tests/annotation/test_outbox.py \
            tests/deployment/check_installing.py --deselect \
            tests/deployment/check_installing.py::test_no_system_needs_a_compiler

  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: env -u CI make check test-wheel
      - name: Only what Windows and macOS have is called there
        run: |
          for platform in win32 darwin; do
            .venv/bin/mypy --platform "$platform" --package clausewise --package corpora
          done

  image:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - name: Build and start, as the manual says
        run: |
          cat > .env <<END
          CLAUSEWISE_URL=http://localhost:8000
          CLAUSEWISE_SECRET_KEY=$(openssl rand -hex 32)
          POSTGRES_PASSWORD=$(openssl rand -hex 32)
          END
          docker compose up --build --detach
      - name: The site answers, and a worker is ready
        run: |
          curl --fail --retry 30 --retry-delay 2 --retry-all-errors http://localhost:8000/health/ |
            jq --exit-status '.status == "ok"'
          docker compose exec --no-TTY web clausewise admin-link
          timeout 60 sh -c 'until docker compose logs worker | grep "is ready"; do sleep 2; done'
      - if: failure()
        run: docker compose logs
