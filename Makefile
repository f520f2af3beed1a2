# Needs only Python 3.11 or newer. Choose another with: make PYTHON=python3.13 …
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check --quiet
# program=package: what the tests run besides the app.
TEST_PROGRAMS := Xvfb=xvfb xdotool=xdotool xrandr=x11-xserver-utils openbox=openbox wmctrl=wmctrl weston=weston \
	qemu-x86_64=qemu-user octave-cli=octave rsvg-convert=librsvg2-bin pdftoppm=poppler-utils

.PHONY: run test bench pictures translations system test-system

run: $(VENV)/.app | system
	$(BIN)/ml-explorer $(ARGS)

test: $(VENV)/.test | test-system
	$(BIN)/ruff check
	$(BIN)/ruff format --check --quiet
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/pytest --quiet --numprocesses 2 $(ARGS)

bench: $(VENV)/.test | system
	$(BIN)/python -m tests.benchmarks $(ARGS)

pictures: $(VENV)/.test | system
	$(BIN)/python -m tests.pictures

translations: $(VENV)/.test
	$(BIN)/python -m tests.catalogues

system:
	@$(PYTHON) -I ml_explorer/ui/system.py

test-system:
	@$(PYTHON) -I ml_explorer/ui/system.py $(TEST_PROGRAMS)

$(VENV)/.made: | system
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed.")'
	$(PYTHON) -m venv $(VENV)
	@touch $@

$(VENV)/.app: pyproject.toml $(VENV)/.made
	$(PIP) install --editable .
	@touch $@

$(VENV)/.test: pyproject.toml $(VENV)/.made
	$(PIP) install --editable '.[test]'
	@touch $@ $(VENV)/.app
