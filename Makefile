# SPDX-License-Identifier: MIT
# A front for Meson and the scripts under tools/ and tests/. Kbuild builds the module.
PREFIX ?= /usr/local
SECONDS ?= 60
FAULTS ?= 10000
SEED ?= 1
KDIR ?= /lib/modules/$(shell uname -r)/build

NEED := tools/setup/install-packages
BUILD := tools/setup/build

.PHONY: all install demo test test-host test-guest test-arm test-fpga test-zynq test-systemd \
	test-ops test-threads chaos fuzz lint module bench deb clean

all:
	@$(NEED) build
	@$(BUILD) release

install: all
	meson configure build/release --prefix '$(abspath $(PREFIX))'
	meson install -C build/release --quiet

demo: all
	@tools/devnet/demo build/release

test: test-host test-guest test-arm test-fpga

test-host:
	@$(NEED) build test
	@$(BUILD) sanitize
	meson test -C build/sanitize --print-errorlogs --num-processes 4

test-guest: all
	tests/guest/run

test-arm:
	tests/arm/run

test-fpga:
	tests/fpga/run

test-zynq:
	tests/zynq/run

test-ops:
	@$(NEED) build test
	@$(BUILD) sanitize
	build/sanitize/tests/ops/test_races 10000
	build/sanitize/tests/ops/test_failover --hangs
	tests/ops/install

test-systemd: deb
	tests/systemd/run

test-threads:
	@$(NEED) build test
	@$(BUILD) thread build.ninja
	meson test -C build/thread --print-errorlogs conformance-emu record 'common storage'

chaos: all
	@$(NEED) test
	@$(BUILD) sanitize tests/chaos/chaos tests/support/libfault-shim.so
	PUFCASH_TEST_PROGRAMS='$(CURDIR)/build/release/bin' build/sanitize/tests/chaos/chaos $(FAULTS) $(SEED)

fuzz:
	@$(NEED) build test fuzz
	tests/fuzz/run $(SECONDS)

lint:
	@$(NEED) build test lint
	@$(BUILD) sanitize
	tools/lint/run

module:
	$(MAKE) -C '$(KDIR)' M='$(CURDIR)' modules

bench:
	@$(NEED) build bench
	@$(BUILD) release
	tools/bench/run build/release

deb:
	tools/packaging/build-deb

clean:
	rm -rf build
