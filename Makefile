PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
# Stubs refuse a runtime older than their generator, so an old generator lives in an environment of its own.
STUB_TOOLS := .venv-stubs
# The release whose homes and programs must keep working.
RELEASE := 8c2eac0
RELEASE_VENV := .venv-release
CORE_TESTS := rules protocol sdk statistics referee/test_no_leak.py env/test_environments.py
BOT ?= trained
MINUTES ?= 4
REPLIES ?= 40000

unexport PYTHONDONTWRITEBYTECODE

.PHONY: setup demo ladder-demo test test-kits test-release test-slow test-interpreted fuzz release-env lint stubs reference bench studies train soak clean

# Compiles the core again if it has been edited, and otherwise takes a moment.
setup: $(VENV)/.has-arena
	@$(BIN)/python scripts/compile_core.py
	@# A sandboxed bot cannot write bytecode, and would compile the SDK at every start.
	@$(BIN)/python -m compileall -q arena

demo: setup
	$(BIN)/arena tournament --games 20

ladder-demo: setup
	$(BIN)/python scripts/ladder_demo.py

# Many tests wait on sleeping bots, so more of them run at once than there are cores.
test: setup $(VENV)/.has-test
	$(BIN)/pytest -q -n 4 --dist loadfile --no-loadscope-reorder

test-kits: setup $(VENV)/.has-test $(VENV)/.has-lint
	$(BIN)/pytest -q -m kits -n 3 --dist loadgroup --no-loadscope-reorder tests/kits

test-release: setup $(VENV)/.has-test release-env
	$(BIN)/pytest -q -m release

# All the long end-to-end tests, those against the release included.
test-slow: setup $(VENV)/.has-test release-env
	$(BIN)/pytest -q -m "slow or release" -n 4 --dist loadfile

# The tests of the core once more, as on a machine with no C compiler.
test-interpreted: $(VENV)/.has-test
	ARENA_COMPILED=0 $(BIN)/pytest -q -n 4 --dist loadfile tests/test_compiled.py $(addprefix tests/,$(CORE_TESTS))

fuzz: setup $(VENV)/.has-test
	$(BIN)/python scripts/compile_core.py --sanitize build/sanitized
	LD_PRELOAD="$$(gcc -print-file-name=libasan.so) $$(gcc -print-file-name=libstdc++.so)" ASAN_OPTIONS=detect_leaks=0 \
	  ARENA_COMPILED=0 PYTHONMALLOC=malloc $(BIN)/python -m benchmarks.fuzz $(CURDIR)/build/sanitized $(REPLIES)

# The tests ask only what the release does, so it is not compiled for them. The benchmarks ask how fast.
release-env: $(RELEASE_VENV)/.has-$(RELEASE)

lint: $(VENV)/.has-lint $(VENV)/.has-test $(STUB_TOOLS)/.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	cd sample_bots/expert && ../../$(BIN)/mypy --strict --explicit-package-bases --config-file= --cache-dir=../../.mypy_cache/bots .
	$(BIN)/lint-imports
	$(BIN)/buf lint protos
	$(BIN)/buf breaking protos --against tests/protocol/released/v1.binpb
	fresh=$$(mktemp -d) && scripts/stubs.sh $(STUB_TOOLS) $$fresh && \
	  diff -r -x __init__.py -x __pycache__ $$fresh/arena/protocol/v1 arena/protocol/v1; \
	  status=$$?; rm -rf $$fresh; [ $$status = 0 ] || { echo "The stubs are stale: run make stubs."; exit 1; }

reference: setup
	$(BIN)/python scripts/reference.py

stubs: $(STUB_TOOLS)/.ready
	scripts/stubs.sh $(STUB_TOOLS)

bench: setup $(VENV)/.has-bench $(VENV)/.has-test $(RELEASE_VENV)/.compiled-$(RELEASE)
	$(BIN)/python -m benchmarks $(ONLY)

studies: setup $(VENV)/.has-test
	$(BIN)/python -m benchmarks.studies
	$(BIN)/python -m benchmarks.similar
	$(BIN)/python -m benchmarks.engine
	$(BIN)/python -m benchmarks.review

train: setup $(VENV)/.has-train
	$(BIN)/python -m trainer $(BOT) --minutes $(MINUTES)

soak: setup $(VENV)/.has-test
	$(BIN)/python -m benchmarks.soak
	$(BIN)/pytest -q -m soak

clean:
	rm -rf $(VENV) $(STUB_TOOLS) $(RELEASE_VENV) arena/_compiled build dist .mypy_cache .ruff_cache .pytest_cache .import_linter_cache

$(VENV)/.has-arena: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
	  { echo "gin-arena needs Python 3.11 or later. Name one with: make PYTHON=python3.11"; exit 2; }
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	@# `setup` compiles the core, while other packages may still be installing.
	ARENA_COMPILED=0 $(INSTALL) -e . cython setuptools
	@touch $@

# One pip at a time in an environment, also under `make -j`.
$(VENV)/.has-lint: | $(VENV)/.has-test

$(VENV)/.has-%: $(VENV)/.has-arena
	ARENA_COMPILED=0 $(INSTALL) -e '.[$*]'
	@touch $@

$(STUB_TOOLS)/.ready:
	$(PYTHON) -m venv $(STUB_TOOLS)
	$(STUB_TOOLS)/bin/python -m pip install --quiet --disable-pip-version-check \
	  grpcio-tools==1.76.0 mypy-protobuf==3.6.0
	@touch $@

$(RELEASE_VENV)/.has-$(RELEASE): scripts/install_release.sh
	ARENA_COMPILED=0 scripts/install_release.sh $(RELEASE) $(RELEASE_VENV) $(PYTHON)
	@touch $@

$(RELEASE_VENV)/.compiled-$(RELEASE): scripts/install_release.sh
	scripts/install_release.sh $(RELEASE) $(RELEASE_VENV) $(PYTHON)
	@touch $(RELEASE_VENV)/.has-$(RELEASE) $@
