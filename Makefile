PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: install demo test lint test-unit test-integration images bench constraints

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

demo: $(INSTALLED)
	$(BIN)/headsmith demo

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint test-unit

test-unit: $(INSTALLED)
	$(BIN)/pytest --quiet --numprocesses 2 --dist worksteal --ignore tests/integration

test-integration: $(INSTALLED)
	scripts/install-servers
	$(BIN)/pytest --quiet --numprocesses 2 --dist loadfile --no-loadscope-reorder tests/integration

images: $(INSTALLED)
	scripts/build-images

# The benchmarks share their models. Name KEEP to keep those, and to carry on after a stop.
bench: $(INSTALLED)
	$(if $(DATA),,$(error Name the data folder: make bench DATA=DIR))
	scripts/bench "$(DATA)" "$(KEEP)"

# Pins whatever is installed now.
constraints:
	{ echo "# The versions that are tested together. Renew with: make constraints"; \
	  $(BIN)/python -m pip freeze --exclude-editable | sed 's/+cpu$$//'; } > constraints.txt
