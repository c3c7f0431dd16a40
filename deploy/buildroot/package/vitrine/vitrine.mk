################################################################################
#
# vitrine
#
################################################################################

# The scripts and units are shared with the other ways to install vitrine, so
# this tree works only from its place in vitrine's source tree.
VITRINE_DEPLOY = $(abspath $(BR2_EXTERNAL_VITRINE_PATH)/..)
VITRINE_SITE = $(abspath $(VITRINE_DEPLOY)/../.build/dist)
VITRINE_SITE_METHOD = local
VITRINE_LICENSE = \
	MIT, OFL-1.1 (font), Apache-2.0 with Swift-exception (Swift), \
	LGPL-2.1+ (glibc, FriBidi), AFL-2.1 (libdbus), \
	GPL-3.0+ with GCC-exception-3.1 (libgcc), \
	FTL (FreeType), Libpng (libpng), Zlib (zlib), \
	BSD-2-Clause (LZ4), IJG and BSD-3-Clause (libjpeg-turbo)
VITRINE_LICENSE_FILES = NOTICES.txt

VITRINE_BINARY = vitrine-$(call qstrip,$(BR2_PACKAGE_VITRINE_ARCH))
VITRINE_SETTINGS = $(call qstrip,$(BR2_PACKAGE_VITRINE_SETTINGS))

# These mistakes stop the build at its start, and not after the toolchain.
ifeq ($(BR2_PACKAGE_VITRINE)$(BR_BUILDING),yy)
ifeq ($(call qstrip,$(BR2_PACKAGE_VITRINE_ARCH)),)
$(error vitrine has no binary for this processor. It needs x86-64, or little-endian AArch64 or ARMv6 or later with VFP)
endif
ifeq ($(wildcard $(VITRINE_SITE)/$(VITRINE_BINARY)),)
$(error $(VITRINE_SITE)/$(VITRINE_BINARY) is missing. Run "make dist" in vitrine's source tree)
endif
ifneq ($(VITRINE_SETTINGS),)
ifeq ($(wildcard $(VITRINE_SETTINGS)/vitrine.conf),)
$(error BR2_PACKAGE_VITRINE_SETTINGS must name a folder that holds vitrine.conf, and $(VITRINE_SETTINGS) does not)
endif
endif
endif

ifneq ($(VITRINE_SETTINGS),)
define VITRINE_INSTALL_SETTINGS
	mkdir -p $(TARGET_DIR)/etc/vitrine
	cp -RL $(VITRINE_SETTINGS)/. $(TARGET_DIR)/etc/vitrine
endef
endif

ifeq ($(BR2_PACKAGE_VITRINE_PSPLASH),y)
define VITRINE_INSTALL_PSPLASH_NAMES
	ln -sf vitrine $(TARGET_DIR)/usr/bin/psplash
	ln -sf vitrine $(TARGET_DIR)/usr/bin/psplash-write
	ln -sf vitrine $(TARGET_DIR)/usr/bin/psplash-systemd
endef
endif

# The notices must ship with the binary, and Buildroot empties /usr/share/doc.
define VITRINE_INSTALL_TARGET_CMDS
	$(INSTALL) -D -m 0755 $(@D)/$(VITRINE_BINARY) $(TARGET_DIR)/usr/bin/vitrine
	$(INSTALL) -D -m 0644 $(@D)/NOTICES.txt $(TARGET_DIR)/usr/share/vitrine/NOTICES.txt
	$(VITRINE_INSTALL_SETTINGS)
	$(VITRINE_INSTALL_PSPLASH_NAMES)
endef

VITRINE_HANDOVER = $(if $(BR2_PACKAGE_VITRINE_CONSOLE),quit,release)

# A hand-over script from an earlier build may have another number, and would
# then end the splash too soon.
define VITRINE_INSTALL_INIT_SYSV
	$(INSTALL) -D -m 0755 $(VITRINE_DEPLOY)/busybox/S01vitrine \
		$(TARGET_DIR)/etc/init.d/S01vitrine
	rm -f $(TARGET_DIR)/etc/init.d/S??vitrine-handover
	$(INSTALL) -D -m 0755 $(VITRINE_DEPLOY)/busybox/vitrine-handover \
		$(TARGET_DIR)/etc/init.d/S$(BR2_PACKAGE_VITRINE_HANDOVER_NUMBER)vitrine-handover
	mkdir -p $(TARGET_DIR)/etc/default
	echo HANDOVER=$(VITRINE_HANDOVER) >$(TARGET_DIR)/etc/default/vitrine
endef

# Buildroot enables every unit that is installed.
define VITRINE_INSTALL_INIT_SYSTEMD
	$(foreach unit,boot splash release quit shutdown reboot soft-reboot,
		$(INSTALL) -D -m 0644 $(VITRINE_DEPLOY)/systemd/vitrine-$(unit).service \
			$(TARGET_DIR)/usr/lib/systemd/system/vitrine-$(unit).service
	)
	$(INSTALL) -D -m 0644 $(VITRINE_DEPLOY)/systemd-drop-ins/console-agent.conf \
		$(TARGET_DIR)/usr/lib/systemd/system/systemd-ask-password-console.service.d/vitrine.conf
	$(INSTALL) -D -m 0644 $(VITRINE_DEPLOY)/systemd-drop-ins/firstboot.conf \
		$(TARGET_DIR)/usr/lib/systemd/system/systemd-firstboot.service.d/vitrine.conf
endef

$(eval $(generic-package))
