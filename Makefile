PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test lint packages lowest generated figures

demo: .venv/base.installed
	$(BIN)/socsim run dof --pixels 3 --out out/demo

test: .venv/dev.installed
	$(BIN)/pytest --quiet --numprocesses auto --dist worksteal

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check --quiet .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Installs the wheel, and the checkout through git, each in a clean environment, and uses them.
packages: .venv/dev.installed
	bash .ci/packages

# Runs a few tests on the lowest versions that pyproject.toml allows.
lowest: .venv/dev.installed
	bash .ci/lowest

# The files that are written from the declarations. A test fails when they are out of date.
generated: .venv/base.installed
	$(BIN)/python -m socsim.views.kernel_reference > docs/kernels.md
	$(BIN)/python -m socsim.runtimes.gstreamer.views.reference > docs/elements.md
	$(BIN)/python -m socsim.simulation.schemas
	$(BIN)/python -m docs.generate

# Records the summaries that the tests hold the figures to. Read the difference before you commit it.
figures: .venv/base.installed
	$(BIN)/python -m tests.release.figures

.venv/base.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	$(BIN)/python -m compileall -q socsim
	@touch $@

.venv/dev.installed: .venv/base.installed
	$(INSTALL) --editable ".[dev]"
	@touch $@
