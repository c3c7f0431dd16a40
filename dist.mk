# What is shipped: `make install`, `make dist` and the whole-boot test. The Makefile includes this.

PREFIX ?= /usr/local
ARCHES ?= amd64 arm64 armhf armv6
# Debian has no architecture for ARMv6 with a floating-point unit, so that build gets no package.
PACKAGE_ARCHES := $(filter-out armv6,$(ARCHES))
DIST_PACKAGES := binutils xz-utils python3
DIST_TEST_PACKAGES := qemu-user qemu-system-arm qemu-system-x86 lintian systemd kmod cpio man-db
BOOT_TEST_PACKAGES := mmdebstrap e2fsprogs qemu-system-x86 kmod imagemagick

VERSION := $(shell sed -n 's/^let version = "\(.*\)"/\1/p' Sources/Commands/Options/Help.swift)
AS_ROOT := $(if $(filter 0,$(shell id -u)),,sudo)
DIST := .build/dist
CROSS := .build/cross
# Folders too, so that a deleted file counts as a change.
DIST_SOURCES := $(shell find Sources config/themes)
DIST_DATA := $(shell find deploy config docs licenses -type f) LICENSE scripts/install-files \
  scripts/notices

.PHONY: install dist dist-files dist-packages dist-test-kit boot-test-kit test-root test-desktop

# Under sudo, swift is seldom on the path; the last `make release` is installed then.
install: $(if $(shell command -v swift),release,.build/vitrine)
	python3 scripts/manuals.py .build/vitrine .build/manuals
	scripts/install-files .build/vitrine .build/manuals '$(DESTDIR)' '$(PREFIX)'

dist: $(FONTS) | build-packages
	@scripts/need-packages $(DIST_PACKAGES)
	@$(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j3) dist-files

dist-files: $(ARCHES:%=$(DIST)/vitrine-%) $(PACKAGE_ARCHES:%=$(DIST)/vitrine_$(VERSION)_%.deb) \
  $(PACKAGE_ARCHES:%=$(DIST)/vitrine-plymouth_$(VERSION)_%.deb) $(DIST)/NOTICES.txt

dist-packages:
	@scripts/need-packages $(DIST_PACKAGES) $(DIST_TEST_PACKAGES) $(BOOT_TEST_PACKAGES)

.PRECIOUS: $(CROSS)/sysroot-%/ready $(CROSS)/%/static

$(CROSS)/sysroot-%/ready: scripts/sysroot
	scripts/sysroot $(@D) $(subst armv6,armel,$*)

$(CROSS)/package.json: Package.swift
	@mkdir -p $(@D)
	swift package --scratch-path $(CROSS)/swiftpm dump-package >$@.new
	@mv $@.new $@

# The same run links `shared` and `static-symbols` beside it.
$(CROSS)/%/static: $(CROSS)/package.json $(CROSS)/sysroot-%/ready scripts/cross-build.py \
  $(wildcard scripts/*.c scripts/*.ld scripts/*.swift) $(DIST_SOURCES) $(FONTS)
	python3 scripts/cross-build.py $< $* $(CROSS)/sysroot-$* $(@D)

$(CROSS)/manuals/vitrine.1: $(CROSS)/amd64/static scripts/manuals.py deploy/completion.bash
	python3 scripts/manuals.py $< $(@D)

$(DIST)/vitrine-%: $(CROSS)/%/static
	install -D $< $@

$(DIST)/vitrine_$(VERSION)_%.deb: $(CROSS)/%/static $(CROSS)/manuals/vitrine.1 scripts/make-deb \
  $(DIST_DATA)
	@mkdir -p $(@D)
	scripts/make-deb $(<D)/shared $(CROSS)/manuals $(CROSS)/sysroot-$* $* $(VERSION) $@

$(DIST)/vitrine-plymouth_$(VERSION)_%.deb: $(CROSS)/%/static scripts/make-deb \
  scripts/install-plymouth-files $(DIST_DATA)
	@mkdir -p $(@D)
	scripts/make-deb $(<D)/shared none $(CROSS)/sysroot-$* $* $(VERSION) $@

$(DIST)/NOTICES.txt: $(CROSS)/sysroot-amd64/ready $(DIST_DATA)
	@mkdir -p $(@D)
	scripts/notices $(<D) >$@

# All that DistTests needs, apart from the arm64 guest.
dist-test-kit: dist .build/apt/ready
	@$(MAKE) --no-print-directory $(ARCHES:%=$(CROSS)/%/probe)

$(CROSS)/%/probe: Tests/Support/loops-probe.swift $(CROSS)/%/static
	python3 scripts/cross-build.py $(CROSS)/package.json $* $(CROSS)/sysroot-$* $(@D) $<

.build/apt/ready: scripts/apt-kit
	scripts/apt-kit $(@D)

.build/guest-arm64/ready: scripts/arm64-kit | dist-packages
	scripts/arm64-kit $(@D)

# The Debian system that RootTests boots. Making it takes root, for chroot.
boot-test-kit: dist
	@$(MAKE) --no-print-directory .build/boot/disk

.build/boot/ready: scripts/boot-root scripts/boot-lib.sh | dist-packages
	$(AS_ROOT) scripts/boot-root $(@D)

.build/boot/disk: $(DIST)/vitrine_$(VERSION)_amd64.deb .build/boot/ready
	$(AS_ROOT) scripts/boot-root $(@D) $<

test-root: boot-test-kit release debug
	swift test --skip-build --filter RootTests --skip DesktopBootTests

# A larger Debian, with an encrypted root, Plymouth and LightDM. Its boots are too slow for every change.
.build/desktop/ready: scripts/desktop-root scripts/boot-lib.sh | dist-packages
	@scripts/need-packages cryptsetup-bin
	$(AS_ROOT) scripts/desktop-root $(@D)

.build/desktop/%/disk: $(DIST)/%_$(VERSION)_amd64.deb .build/desktop/ready
	$(AS_ROOT) scripts/desktop-root .build/desktop $<

.build/desktop/removed/disk: $(DIST)/vitrine-plymouth_$(VERSION)_amd64.deb .build/desktop/ready
	$(AS_ROOT) scripts/desktop-root .build/desktop $< removed

test-desktop: dist release debug
	@$(MAKE) --no-print-directory $(patsubst %,.build/desktop/%/disk,vitrine vitrine-plymouth removed)
	swift test --skip-build --filter DesktopBootTests
