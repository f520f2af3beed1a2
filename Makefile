# Needs only Python 3.11 or newer. Choose another with: make PYTHON=python3.13 …
PYTHON ?= python3
VENV ?= .venv
# Wine, Python for Windows and the files that a build makes on the way.
RIG ?= .rig
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PIP := $(BIN)/python -m pip --disable-pip-version-check --quiet
# program=package: what the tests run besides the app.
TEST_PROGRAMS := Xvfb=xvfb xdotool=xdotool xrandr=x11-xserver-utils openbox=openbox wmctrl=wmctrl weston=weston \
	qemu-x86_64=qemu-user octave-cli=octave rsvg-convert=librsvg2-bin pdftoppm=poppler-utils
WINE_PROGRAMS := wine=wine wine=wine64 x86_64-w64-mingw32-gcc=gcc-mingw-w64-x86-64-win32 makensis=nsis Xvfb=xvfb \
	xdotool=xdotool xclip=xclip openbox=openbox locale-gen=locales
WINDOWS_PYTHON := $(BIN)/python packaging/wine.py $(RIG)

.PHONY: run test bench pictures translations system test-system bundle smoke download
.PHONY: bundle-windows test-windows walk-windows wine-system

run: $(VENV)/.app | system
	$(BIN)/ml-explorer $(ARGS)

# Many tests start the program, which would compile it each time under PYTHONDONTWRITEBYTECODE.
# With a thread for each core in each worker, BLAS and OpenMP spend most of their time waiting for each other.
test: $(VENV)/.test | test-system
	$(BIN)/ruff check
	$(BIN)/ruff format --check --quiet
	$(BIN)/mypy
	$(BIN)/mypy packaging
	$(BIN)/lint-imports --no-cache
	$(BIN)/python -m compileall -q ml_explorer
	OMP_NUM_THREADS=1 $(BIN)/pytest --quiet --numprocesses 2 --dist worksteal $(ARGS)

bench: $(VENV)/.test | system
	$(BIN)/python -m tests.benchmarks $(ARGS)

pictures: $(VENV)/.test | system
	$(BIN)/python -m tests.pictures

translations: $(VENV)/.test
	$(BIN)/python -m tests.catalogues

bundle: $(VENV)/.bundle | system
	@$(PYTHON) -I ml_explorer/ui/system.py objdump=binutils
	$(BIN)/python packaging/bundle.py freeze --work $(RIG)/build

smoke: bundle
	$(BIN)/python packaging/smoke.py dist/ml-explorer $(ARGS)

download: smoke
	$(BIN)/python packaging/bundle.py pack --work $(RIG)/build

bundle-windows: $(VENV)/.bundle | wine-system
	$(WINDOWS_PYTHON) packaging/bundle.py freeze --into dist/windows --work $(RIG)/windows/build
	$(BIN)/python packaging/bundle.py pack --into dist/windows --work $(RIG)/windows/build

test-windows: $(VENV)/.bundle | wine-system
	$(WINDOWS_PYTHON) -m pytest --quiet --numprocesses 2 -o cache_dir=$(RIG)/windows/pytest $(ARGS)

# It tries what bundle-windows last made.
walk-windows: $(VENV)/.bundle | wine-system
	$(BIN)/python packaging/walk.py $(RIG)

wine-system:
	@$(PYTHON) -I ml_explorer/ui/system.py $(WINE_PROGRAMS)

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

$(VENV)/.bundle: pyproject.toml $(VENV)/.made
	$(PIP) install --editable '.[bundle]'
	@touch $@ $(VENV)/.app
