# What is shipped: the static program, `make install`, `make dist` and the whole-boot test. The Makefile includes this.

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
HOST := $(shell dpkg --print-architecture)
RELEASE := python3 -B scripts/release
DIST_DATA := $(shell find deploy config docs licenses -type f) CHANGELOG.md scripts/install-files

.PHONY: install dist dist-files dist-packages dist-test-kit boot-test-kit test-root test-desktop \
  wayland-protocols

# Under sudo, swift is seldom on the path; the last `make release` is installed then.
install: $(if $(shell command -v swift),release,.build/vitrine)
	python3 scripts/manuals.py .build/vitrine .build/manuals
	scripts/install-files .build/vitrine .build/manuals .build/notices '$(DESTDIR)' '$(PREFIX)'

# The packages of an earlier version go, so that a pattern for the name finds only one.
dist: $(FONTS) | build-packages
	@scripts/need-packages $(DIST_PACKAGES)
	@rm -f $(filter-out $(wildcard $(DIST)/*_$(VERSION)_*.deb),$(wildcard $(DIST)/*.deb))
	@$(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j3) dist-files

dist-files: $(ARCHES:%=$(DIST)/vitrine-%) $(PACKAGE_ARCHES:%=$(DIST)/vitrine_$(VERSION)_%.deb) \
  $(PACKAGE_ARCHES:%=$(DIST)/vitrine-plymouth_$(VERSION)_%.deb) $(DIST)/NOTICES.txt

dist-packages:
	@scripts/need-packages $(DIST_PACKAGES) $(DIST_TEST_PACKAGES) $(BOOT_TEST_PACKAGES)

.PRECIOUS: $(CROSS)/sysroot-%/ready $(CROSS)/sysroot-%/notices $(CROSS)/%/vitrine \
  $(CROSS)/%/programs

$(CROSS)/sysroot-%/ready: scripts/sysroot
	scripts/sysroot $(@D) $(subst armv6,armel,$*)

$(CROSS)/sysroot-%/notices: $(CROSS)/sysroot-%/ready $(CROSS)/sources/ready scripts/notices \
  LICENSE licenses/Inter.txt
	@scripts/notices $(@D) $(CROSS)/sources >$@.new
	@mv $@.new $@

$(CROSS)/sources/ready: scripts/library-sources | build-packages
	scripts/library-sources $(@D)

$(CROSS)/package.json: Package.swift
	@mkdir -p $(@D)
	swift package --scratch-path $(CROSS)/swiftpm describe --type json >$@.new
	@mv $@.new $@

wayland-protocols: | build-packages
	@scripts/wayland-protocols .build/generated

# This runs each time, and the script finds out what has changed. It also makes vitrine-import-theme,
# and the packages wait for the file `programs`, which stands for both.
$(CROSS)/%/vitrine: $(CROSS)/package.json $(CROSS)/sysroot-%/ready $(CROSS)/sources/ready $(FONTS) \
  wayland-protocols
	$(RELEASE) $* programs

$(CROSS)/%/programs: $(CROSS)/%/vitrine ;

$(CROSS)/manuals/vitrine.1: $(CROSS)/$(HOST)/vitrine scripts/manuals.py deploy/completion.bash
	python3 scripts/manuals.py $< $(@D)

$(DIST)/vitrine-%: $(CROSS)/%/vitrine
	install -D $< $@

$(DIST)/vitrine_$(VERSION)_%.deb: $(CROSS)/%/vitrine $(CROSS)/manuals/vitrine.1 scripts/make-deb \
  $(CROSS)/%/programs $(CROSS)/sysroot-%/notices $(DIST_DATA)
	@mkdir -p $(@D)
	scripts/make-deb $< $(CROSS)/manuals $(CROSS)/sysroot-$* $* $(VERSION) $@

$(DIST)/vitrine-plymouth_$(VERSION)_%.deb: $(CROSS)/%/vitrine $(CROSS)/%/programs scripts/make-deb \
  $(CROSS)/sysroot-%/notices scripts/install-plymouth-files $(DIST_DATA)
	@mkdir -p $(@D)
	scripts/make-deb $< none $(CROSS)/sysroot-$* $* $(VERSION) $@

# Debian's notices only point to these licences, which a device without Debian lacks.
$(DIST)/NOTICES.txt: $(CROSS)/sysroot-$(HOST)/notices
	@mkdir -p $(@D)
	(cat $< && cd /usr/share/common-licenses && tail -v -n +1 LGPL-2.1 GPL-2 GPL-3 Apache-2.0) >$@

# All that DistTests needs, apart from the arm64 guest.
dist-test-kit: dist .build/apt/ready
	@$(MAKE) --no-print-directory $(ARCHES:%=$(CROSS)/%/probe)

$(CROSS)/%/probe: $(CROSS)/%/vitrine
	$(RELEASE) $* probe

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

test-root: dist-packages boot-test-kit release debug
	swift test --skip-build --filter RootTests --skip DesktopBootTests

# A larger Debian, with an encrypted root, Plymouth and LightDM. Its boots are too slow for every change.
.build/desktop/ready: scripts/desktop-root scripts/boot-lib.sh | dist-packages
	@scripts/need-packages cryptsetup-bin
	$(AS_ROOT) scripts/desktop-root $(@D)

.build/desktop/%/disk: $(DIST)/%_$(VERSION)_amd64.deb .build/desktop/ready
	$(AS_ROOT) scripts/desktop-root .build/desktop $<

.build/desktop/removed/disk .build/desktop/themed/disk: .build/desktop/%/disk: \
  $(DIST)/vitrine-plymouth_$(VERSION)_amd64.deb .build/desktop/ready
	$(AS_ROOT) scripts/desktop-root .build/desktop $< $*

test-desktop: dist release debug
	@$(MAKE) --no-print-directory $(patsubst %,.build/desktop/%/disk,vitrine vitrine-plymouth removed themed)
	swift test --skip-build --filter DesktopBootTests
