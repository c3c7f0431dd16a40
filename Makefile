# `make demo` and `make test` do all the set-up on a Debian machine that has Swift.

BUILD_PACKAGES := ninja-build bison nasm dpkg-dev libwayland-bin wayland-protocols fonts-inter \
  python3-fonttools
DEBUG_PACKAGES := $(BUILD_PACKAGES) pkg-config libdrm-dev libpixman-1-dev libfreetype-dev libpng-dev \
  zlib1g-dev libjpeg-dev libgif-dev libqrcodegen-dev libjsmn-dev libharfbuzz-dev libfribidi-dev \
  liblcms2-dev liblz4-dev libwayland-dev libxkbcommon-dev libdbus-1-dev
LINT_PACKAGES := shellcheck python3-venv
GUEST_PACKAGES := qemu-system-x86 busybox-static cpio kmod gcc libelf-dev xz-utils imagemagick pv \
  qemu-system-arm gcc-12-arm-linux-gnueabihf device-tree-compiler fbset
TEST_PACKAGES := $(GUEST_PACKAGES) $(LINT_PACKAGES) procps curl wget rsync git zstd e2fsprogs \
  qrencode zbar-tools fonts-noto-core fonts-wqy-microhei libharfbuzz-bin libgs-common colord-data \
  weston sway cage xwayland grim swupdate rauc rauc-service squashfs-tools openssl dbus-daemon dbus-bin \
  strace patch jq \
  fonts-inter-variable fonts-freefont-ttf fonts-noto-color-emoji woff2 libimage-exiftool-perl \
  python3-pil time ovmf systemd dosfstools mtools mtd-utils fdisk bzip2
STRICT := -Xswiftc -warnings-as-errors
FONTS := .build/generated/Inter-Regular.otf .build/generated/Inter-SemiBold.otf
SWIFT_FILES := Package.swift Sources Tests Benchmarks scripts deploy/examples
RUFF := .build/ruff/bin/ruff
FUZZ_SECONDS := 600
# Only `make test-all` runs these, so that `make test` takes under half an hour on two cores.
SLOW_NAMES := aLoopOfRebootsComesToAnEnd anImportedThemeLooksAsItDoesInPlymouth anARMFileShowsABarWithNothingButBusybox \
  runNeverHangsCrashesOrHidesALoss itFollowsTheDevice aHostileSystemNeverHarmsTheJob \
  aSoakLeavesMemoryAndDescriptorsFlat aptKeepsThePlymouthPackageBeside damageEqualsAFullRepaint \
  everyRoundIsRightWhetherOrNotItsFramesFit everyTargetIsOnTheScreenAndTheFocusIsInView \
  aFailureStaysWhenRunHasReturnedAndHoldsNothing allCompositingTakesAVectorPath \
  aDriverThatComesLateAndGoesOften allFourPairsOfClientAndDaemonAgree \
  theFirmwaresLogoStaysInItsPlace refusedModesAndTooLittleMemory
SLOW_TESTS := $(subst $() ,|,$(SLOW_NAMES))

.PHONY: release demo check test test-all lint format debug docs gallery bench fuzz fuzz-briefly clean \
  simulate simulate-briefly build-packages debug-packages lint-packages test-packages \
  lint-layers test-suites

include dist.mk

.DEFAULT_GOAL := release
release: $(CROSS)/$(HOST)/vitrine $(CROSS)/sysroot-$(HOST)/notices
	@install -C -t .build $< $<-import-theme
	@install -C -m 644 $(CROSS)/sysroot-$(HOST)/notices .build/notices

demo: release
	cd .build && ./vitrine demo
	@[ ! -e .build/vitrine-demo.png ] || echo "That file is in .build."

debug: $(FONTS) | debug-packages
	swift build --build-tests $(STRICT)

check: lint debug
	swift test --skip-build --filter UnitTests
	.build/debug/Simulation 1 300

# Each architecture adds minutes, so this builds one of 64 bits and one of 32.
test:
	$(MAKE) test-suites ARCHES='amd64 armhf' SKIPPED='RootTests|$(SLOW_TESTS)'
	swift test --skip-build --filter RAUCTests

# Also all architectures, and the checks that are too slow for every change.
test-all:
	$(MAKE) .build/guest-arm64/ready
	$(MAKE) test-suites SKIPPED=RootTests
	$(MAKE) fuzz-briefly test-root test-desktop simulate

test-suites: test-packages dist-packages
	$(MAKE) lint lint-layers
	$(MAKE) -j2 --output-sync release debug dist-test-kit .build/guest/ready \
	  .build/mender/ready .build/plymouth/ready simulate-briefly
	ARCHES='$(ARCHES)' swift test --skip-build --skip '$(SKIPPED)'

lint: $(RUFF) | lint-packages
	swift format lint --strict --recursive --parallel $(SWIFT_FILES)
	python3 scripts/lint-declarations.py Sources Tests Benchmarks scripts
	grep -rlE '^#!/bin/(ba)?sh|^# shellcheck shell' .ci scripts deploy Tests/Support | xargs shellcheck -x
	$(RUFF) check --no-cache --line-length 100 --select E,F,I,ANN scripts Tests/Support

# This is not part of `lint`, so that `make check` need not install a linter for Yocto.
lint-layers: | lint-packages
	scripts/lint-layers

format:
	swift format --in-place --recursive --parallel $(SWIFT_FILES)

docs: release
	.build/vitrine keys >docs/settings-reference.md

gallery: release
	@scripts/need-packages imagemagick qrencode
	scripts/gallery docs/pictures

bench: release debug dist boot-test-kit .build/guest/ready .build/plymouth/ready | test-packages
	$(RELEASE) amd64 counting
	.build/debug/Benchmark $(ONLY)

fuzz: | test-packages
	scripts/fuzz -max_total_time=$(FUZZ_SECONDS)

fuzz-briefly: | test-packages
	scripts/fuzz -seed=1 -runs=2000

simulate: | test-packages
	scripts/simulate 1 1000000
	scripts/simulate --faults

simulate-briefly:
	scripts/simulate 1 20000

clean:
	[ ! -e .build/boot ] || $(AS_ROOT) rm -rf .build/boot .build/desktop
	rm -rf .build

build-packages:
	@scripts/need-packages $(BUILD_PACKAGES)

debug-packages:
	@scripts/need-packages $(DEBUG_PACKAGES)

lint-packages:
	@scripts/need-packages $(LINT_PACKAGES)

test-packages:
	@scripts/need-packages $(DEBUG_PACKAGES) $(TEST_PACKAGES)

.build/generated/%.otf: scripts/subset-font.py | build-packages
	@mkdir -p $(@D)
	/usr/bin/python3 $< /usr/share/fonts/opentype/inter/$(@F) $@
	@touch Sources/CAssets/fonts.c

.build/guest/ready: scripts/guest-kit
	@scripts/need-packages $(GUEST_PACKAGES)
	scripts/guest-kit $(@D)

.build/mender/ready: scripts/mender-kit
	scripts/mender-kit $(@D)

.build/plymouth/ready: scripts/plymouth-kit
	scripts/plymouth-kit $(@D)
	touch $@

# Debian 12 does not have it.
$(RUFF): | lint-packages
	@echo "Installing ruff from PyPI into .build/ruff"
	/usr/bin/python3 -m venv .build/ruff
	.build/ruff/bin/pip install --quiet ruff==0.14.0
