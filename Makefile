# A thin front for Meson. Each target first installs the Debian packages that it lacks.
PYTHON = /usr/bin/python3
# `make EXPLORER=false` sets a new build up without `weft explore`, and so without Node.
EXPLORER = true
SANITIZED = -Db_sanitize=address,undefined -Db_lundef=false -Db_lto=false

.PHONY: all packages build build-sanitize demo test-tools test test-all lint bench fuzz package test-package clean

all: build

packages:
	@tools/install.sh build
ifeq ($(EXPLORER),true)
	@tools/install.sh explorer $$(command -v npm >/dev/null || echo node)
endif

build: packages
	@test -f build/build.ninja || meson setup build -Dexplorer=$(EXPLORER)
	@ninja -C build

build-sanitize: packages
	@test -f $@/build.ninja || meson setup $@ -Dexplorer=$(EXPLORER) $(SANITIZED) -Doptimization=1 -Ddebug=true -Dwerror=true
	@ninja -C $@

demo: build
	build/weft tests examples/account/account.puml --black-box
	build/weft tests examples/checkout/checkout.puml

test-tools: build build-sanitize
	@tools/install.sh test $$(command -v npm >/dev/null || echo node)
	@test -d node_modules/@playwright/test || npm install --silent --no-package-lock

test: test-tools
	@WEFT_BUILDS="build build-sanitize" $(PYTHON) -m pytest -n auto

test-all:
	@WEFT_THOROUGH=1 $(MAKE) test

lint: build
	@tools/install.sh lint
	@tools/lint.sh

bench: build
	@tools/install.sh test bench
	@for benchmark in tests/bench/bench_*.py; do $(PYTHON) $$benchmark || exit; done

# FUZZ="--seconds 60 hutn dot" chooses the time and the targets.
fuzz: build
	@tools/install.sh test fuzz
	@test -f build-fuzz/build.ninja || CC=clang meson setup build-fuzz $(SANITIZED) \
	  -Doptimization=2 -Ddebug=true -Dc_args="-fsanitize=fuzzer-no-link -fno-sanitize-recover=all"
	@ninja -C build-fuzz tests/fuzz/fuzzer
	@PYTHONPATH=tests $(PYTHON) -m fuzz.run $(FUZZ)

package: packages
	@tools/install.sh package
	@test -f build-package/build.ninja || meson setup build-package -Dexplorer=$(EXPLORER) --prefix /usr
	@tools/packaging/deb.sh build-package

# Two more builds and a debootstrap, so not a part of `test`.
test-package:
	@tools/install.sh test test-package
	@$(PYTHON) -m pytest tests/release/check_packages.py

clean:
	rm -rf build build-sanitize build-package build-fuzz
