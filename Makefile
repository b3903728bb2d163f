# Needs only python3 (3.11 or later) and make, unless a target says otherwise.
# Tools go in .tools/, and dependencies in .venv/.

include layers/uv.mk

SAM_VERSION := 1.170.0
SAM := .tools/sam-$(SAM_VERSION)/bin/sam
CLIENTS := tests/chains/node_modules/.package-lock.json
MCP_1 := .tools/mcp-1/installed
JS_CHECKS := .ci/javascript/node_modules/.package-lock.json
NODE_GATE := gates/node/node_modules/.package-lock.json
NODE_SHOPS := tests/gates/node_shops/node_modules/.package-lock.json
STATIC := stanchion/pages/static
OPENAPI := shared/stanchion/reference/openapi.json
SYNC_3.13 := UV_PROJECT_ENVIRONMENT=.tools/python3.13 $(UV) sync --locked --compile-bytecode --python 3.13
PYTEST_3.13 := .tools/python3.13/bin/pytest
# For suites in which each file starts servers of its own, and keeps about one core busy.
TWO_FILES_AT_ONCE := --numprocesses auto --maxprocesses 2 --dist loadfile

export SAM_CLI_TELEMETRY ?= 0
# Debian keeps nginx there, off an ordinary user's PATH.
test-browser test-gates bench-gates: export PATH := $(PATH):/usr/sbin

.DEFAULT_GOAL := help
.PHONY: test-processes test-gates test-js-checks test-faults test-3.13 test-deployed test-installed
.PHONY: help install dev test test-browser test-chains lint bench bench-gates openapi validate build check-pages deploy

help:
	@awk -F ':.*## ' '/^[a-z0-9.-]+:.*## / { printf "make %-14s %s\n", $$1, $$2 }' Makefile

install: $(UV) ## Install the locked dependencies in .venv/
	$(UV) sync --locked --compile-bytecode

dev: install ## Run the whole product on this machine; ARGS go to `stanchion dev`
	.venv/bin/stanchion dev $(ARGS)

test: install ## Run the tests; ARGS go to pytest
	.venv/bin/pytest --numprocesses auto --dist worksteal $(ARGS)

test-processes: install ## Start real sandboxes and fresh interpreters, and run the manual's examples
	.venv/bin/pytest --numprocesses auto --dist loadfile tests/processes $(ARGS)

test-browser: $(UV) ## Drive the pages in headless browsers; needs Chromium, Firefox, nginx, faketime and PHP
	$(UV) sync --locked --compile-bytecode --group browser
	.venv/bin/pytest $(if $(findstring tests/browser,$(ARGS)),,$(TWO_FILES_AT_ONCE) tests/browser) $(ARGS)

test-gates: install $(NODE_GATE) $(NODE_SHOPS) ## Run the same cases against every gate; needs Node, nginx, Caddy and PHP
	.venv/bin/pytest $(if $(findstring tests/gates,$(ARGS)),,tests/gates) $(ARGS)

test-chains: $(UV) $(CLIENTS) $(MCP_1) ## Pay with stock x402 and MCP clients, on local chains; needs Node 20
	UV_PROJECT_ENVIRONMENT=.tools/chains $(UV) sync --locked --compile-bytecode --group chains
	.tools/chains/bin/pytest tests/chains $(ARGS)

test-faults: install ## Fail each AWS call in turn, audit the roles, and fuzz the API
	.venv/bin/pytest --numprocesses auto tests/faults $(ARGS)

test-js-checks: install $(JS_CHECKS) $(NODE_GATE) ## Show that the JavaScript checks can fail; needs Node
	.venv/bin/pytest --numprocesses auto tests/javascript $(ARGS)

test-3.13: $(UV) ## Run the tests on Python 3.13, which Lambda runs
	$(SYNC_3.13)
	$(PYTEST_3.13) --numprocesses auto --dist worksteal $(ARGS)
	$(if $(ARGS),,$(PYTEST_3.13) --numprocesses auto --dist loadfile tests/processes)

# The emulator runs the functions in its own Python, so that must be the layers' version.
test-deployed: $(UV) $(SAM) $(CLIENTS) ## Deploy to an emulator and use the stack; needs Linux and Node
	$(SYNC_3.13) --group chains
	STANCHION_LAYERS_FOR=$$(uname -m) $(SAM) build --build-dir .aws-sam/native
	SAM=$(SAM) $(PYTEST_3.13) $(TWO_FILES_AT_ONCE) tests/deployed $(ARGS)

test-installed: install ## Install a wheel and the last commit elsewhere, and run an on-sale from each
	UV=$(UV) .venv/bin/pytest tests/installed $(ARGS)

lint: install $(JS_CHECKS) $(NODE_GATE) ## Check style, types and imports; needs Node 20.19 or later
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports
	node .ci/javascript/lint.js
	node .ci/javascript/typecheck.js

bench: install ## Score both kinds of wait quote, and measure a million-person sale, cold starts and the gates; ARGS go to the first
	.venv/bin/python -m benchmarks.quotes $(ARGS)
	.venv/bin/python -m benchmarks.counter_waits
	.venv/bin/python -m benchmarks.crowd
	.venv/bin/python -m benchmarks.cold_starts
	.venv/bin/python -m benchmarks.invitations
	$(MAKE) bench-gates

bench-gates: install $(NODE_GATE) $(NODE_SHOPS) ## Measure the time that each gate adds; needs Node, nginx, Caddy and PHP
	.venv/bin/python -m benchmarks.gates

openapi: install ## Store the OpenAPI document that the routes describe
	.venv/bin/python -m stanchion.reference.generate > .tools/openapi.json
	mv .tools/openapi.json $(OPENAPI)

.PHONY: samples
samples: install ## Store a sample of each new kind of stored item
	.venv/bin/pytest tests/formats/add_samples.py

validate: $(SAM) ## Lint template.yaml
	$(SAM) validate --lint

build: $(SAM) ## Build the functions and layers in .aws-sam/
	$(SAM) build

check-pages: $(UV) ## After `make build`: check that the layer and the wheel hold the pages
	diff -r -x tour shared/$(STATIC) .aws-sam/build/StanchionLayer/python/$(STATIC)
	rm -rf .tools/wheel
	$(UV) build --quiet --wheel --out-dir .tools/wheel
	python3 -m zipfile --extract .tools/wheel/*.whl .tools/wheel
	diff -r shared/$(STATIC) .tools/wheel/$(STATIC)

deploy: build ## Deploy to your AWS account; ARGS go to `sam deploy`
	$(SAM) deploy $(ARGS)

$(CLIENTS) $(JS_CHECKS) $(NODE_GATE) $(NODE_SHOPS): %/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci --ignore-scripts --no-audit --no-fund

# x402's MCP client needs an older SDK than the server's, so it cannot share an environment.
$(MCP_1): tests/chains/agents/requirements.txt | $(UV)
	$(UV) venv --quiet --clear $(@D)
	$(UV) pip sync --quiet --compile-bytecode --python $(@D) $<
	touch $@

# SAM pins boto3 and pydantic, so it cannot share .venv/.
$(SAM): | $(UV)
	$(UV) venv --quiet --clear .tools/sam-$(SAM_VERSION)
	$(UV) pip install --quiet --python .tools/sam-$(SAM_VERSION) aws-sam-cli==$(SAM_VERSION)
