PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: install demo test lint test-integration images bench constraints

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

test: lint
	$(BIN)/pytest --quiet --numprocesses 2 --dist worksteal --ignore tests/integration

test-integration: $(INSTALLED)
	scripts/install-servers
	$(BIN)/pytest --quiet --numprocesses 2 --dist loadfile --no-loadscope-reorder tests/integration

images: $(INSTALLED)
	scripts/build-images

bench: $(INSTALLED)
	$(if $(DATA),,$(error Name the data folder: make bench DATA=DIR))
	$(BIN)/python benchmarks/accuracy.py "$(DATA)"
	$(BIN)/python benchmarks/training.py "$(DATA)"
	$(BIN)/python benchmarks/sentences.py "$(DATA)"
	$(BIN)/python benchmarks/serving.py "$(DATA)"
	$(BIN)/python benchmarks/clicks.py
	$(BIN)/python benchmarks/drift.py "$(DATA)"
	$(BIN)/python benchmarks/retraining.py "$(DATA)" --plot docs/retraining.svg

# Pins whatever is installed now.
constraints:
	{ echo "# The versions that are tested together. Renew with: make constraints"; \
	  $(BIN)/python -m pip freeze --exclude-editable | sed 's/+cpu$$//'; } > constraints.txt
