PYTHON ?= python3
CORES ?= all
BIN = .venv/bin

# uv reads none of pip's settings, so the index and the certificates are handed on. A later line overrules.
from_pip = $$(echo "$$pip" | sed -n "s/^[^.]*\.$(1)='\(.*\)'$$/\1/p" | tail -n 1)
INSTALL = pip=$$($(BIN)/pip config list) \
	&& export UV_DEFAULT_INDEX="$${UV_DEFAULT_INDEX:-$(call from_pip,index-url)}" \
	&& cert="$(call from_pip,cert)" \
	&& $(BIN)/uv pip install --quiet --python $(BIN)/python --system-certs $${cert:+--cert "$$cert"} \
		--constraints requirements.txt --build-constraints requirements.txt --editable

.PHONY: run test lint

run: .venv
	$(BIN)/snakemake --cores $(CORES)

# The tests start Python hundreds of times, and fill every core themselves.
test: lint
	PYTHONDONTWRITEBYTECODE= OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --dist loadgroup

lint: $(BIN)/pytest
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

# A failed install leaves the folder older than its prerequisites, so the next make tries again.
.venv: requirements.txt pyproject.toml
	@echo "Installing into $@"
	@$(PYTHON) -m venv --clear $@ \
		&& $(BIN)/pip install --quiet --constraint requirements.txt uv \
		&& $(INSTALL) . \
		&& $(BIN)/python envs/precompile.py \
		&& touch $@ || { touch -c -t 200001010000 $@; exit 1; }

$(BIN)/pytest: .venv
	@$(INSTALL) '.[dev]'
	touch $@
