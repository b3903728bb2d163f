# `sam build` runs `build-<logical id>` from the project's root, and ships ARTIFACTS_DIR.
# A layer of dependencies is one target here, which names a dependency group in pyproject.toml.

include layers/uv.mk

PYTHON := 3.13
# The template's functions are arm64. Only a build that is to run on this machine names another.
ARCHITECTURE := $(or $(STANCHION_LAYERS_FOR),aarch64)
TARGET = "$${ARTIFACTS_DIR:?}/python"

build-DependenciesLayer: group-runtime-layer ;
build-PaymentsLayer: group-payments-layer ;
build-RefundsLayer: group-refunds-layer ;
build-McpLayer: group-mcp-layer ;

# A layer leaves out the packages of those that it always lies on.
group-payments-layer: BENEATH := runtime-layer
group-refunds-layer group-mcp-layer: BENEATH := runtime-layer payments-layer

build-StanchionLayer: $(UV)
	mkdir -p $(TARGET)
	cp -R shared/stanchion $(TARGET)
	cd $(TARGET)/stanchion && rm -rf cli config sandbox pages/static/tour
	find $(TARGET) -name __pycache__ -prune -exec rm -rf {} +
	$(COMPILE)

# Lambda's Amazon Linux 2023 has glibc 2.34.
group-%: $(UV)
	$(UV) export --quiet --locked --only-group $* --output-file .tools/$*.txt \
	  $(if $(BENEATH),$$($(UV) export --frozen $(BENEATH:%=--only-group %) --no-hashes \
	    | sed -n 's/^\([^ #]*\)==.*/--no-emit-package \1/p'))
	$(UV) pip install --quiet --requirements .tools/$*.txt --target $(TARGET) \
	  --python-version $(PYTHON) --python-platform $(ARCHITECTURE)-manylinux_2_34 \
	  --no-deps --require-hashes --only-binary :all: --link-mode copy
	rm -rf $(TARGET)/bin $(TARGET)/.lock
	$(COMPILE)

# A layer is read-only, so without bytecode every cold start would compile what it imports.
# Zipping changes the files' times, which is why the bytecode is not checked against them.
COMPILE = $(UV) run --no-project --python $(PYTHON) python -m compileall -q -f -j 0 \
  --invalidation-mode unchecked-hash -d /opt/python $(TARGET)

# After `sam build`. The dependencies are built again for this machine, so that they can be run.
check: $(UV)
	rm -rf .tools/native
	for layer in DependenciesLayer PaymentsLayer RefundsLayer McpLayer; do \
	  ARTIFACTS_DIR=.tools/native/$$layer $(MAKE) --makefile layers/Makefile build-$$layer \
	    ARCHITECTURE=$$(uname -m) || exit; \
	done
	cp -R .aws-sam/build/StanchionLayer .tools/native
	$(UV) run --isolated --locked --python $(PYTHON) --only-group layer-check \
	  python layers/check.py .tools/native
