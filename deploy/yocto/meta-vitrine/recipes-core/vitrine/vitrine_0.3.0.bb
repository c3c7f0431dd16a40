# nooelint: oelint.var.mandatoryvar.HOMEPAGE,oelint.var.suggestedvar.BUGTRACKER,oelint.var.bbclassextend - vitrine has no public address, and no use on the build host.
SUMMARY = "Full-screen progress display for boot, shutdown and updates"
DESCRIPTION = "This installs the static binary that 'make dist' has built in vitrine's source \
               tree, and starts it at boot and at shutdown."
SECTION = "base"
CVE_PRODUCT = "vitrine"

# The binary holds a font and several libraries, which NOTICES.txt lists. Yocto 6.1 wants their
# licences joined by AND, which earlier releases do not understand.
VITRINE_AND = "${@bb.utils.contains('LAYERSERIES_CORENAMES', 'blacksail', 'AND', '&', d)}"
LICENSE = "Apache-2.0 ${VITRINE_AND} FTL ${VITRINE_AND} LGPL-2.1-or-later ${VITRINE_AND} Libpng \
           ${VITRINE_AND} AFL-2.1 ${VITRINE_AND} BSD-3-Clause ${VITRINE_AND} IJG \
           ${VITRINE_AND} BSD-2-Clause ${VITRINE_AND} MIT ${VITRINE_AND} OFL-1.1 ${VITRINE_AND} Zlib"
# NOTICES.txt begins with vitrine's own licence. The rest changes with each update of the libraries.
LIC_FILES_CHKSUM = "file://NOTICES.txt;endline=21;md5=35ef2d92c7e6fb85347658b6afa06c5c"

# These are the names of vitrine.conf and of its images and fonts. A bbappend supplies the files.
VITRINE_SETTINGS ?= ""

# These three apply without systemd. Yocto starts Weston and X at 09, and stops them at 20.
VITRINE_HANDOVER_START ?= "08"
VITRINE_HANDOVER_STOP ?= "21"
# Set this to "quit" if no application draws after the boot, or the picture hides the login prompt.
VITRINE_HANDOVER ?= "release"

VITRINE_INIT = "${@bb.utils.contains('DISTRO_FEATURES', 'systemd', 'systemd', 'scripts', d)}"
VITRINE_UNITS = "vitrine-boot.service vitrine-splash.service vitrine-release.service \
                 vitrine-quit.service vitrine-shutdown.service vitrine-reboot.service \
                 vitrine-soft-reboot.service"

# A static binary brings its own C library and calling convention, so only the processor matters.
def vitrine_binary(d):
    arch = d.getVar('TARGET_ARCH')
    features = set(d.getVar('TUNE_FEATURES').split())
    families = set(d.getVar('MACHINEOVERRIDES').split(':'))
    has_vfp = any(feature.startswith(('vfp', 'neon', 'simd')) for feature in features)
    if arch == 'x86_64' and 'mx32' not in features:
        return 'vitrine-amd64'
    if arch == 'aarch64':
        return 'vitrine-arm64'
    if arch == 'arm' and has_vfp and families & {'armv7a', 'armv7ve', 'armv8a'}:
        return 'vitrine-armhf'
    if arch == 'arm' and has_vfp and 'armv6' in families:
        return 'vitrine-armv6'
    return ''

VITRINE_BINARY = "${@vitrine_binary(d)}"
# Machines that get the same binary can share what has been built.
VITRINE_BINARY[vardepvalue] = "${VITRINE_BINARY}"

# The scripts and units are shared with the other ways to install vitrine, so this layer works only
# from its place in vitrine's source tree.
VITRINE_TREE := "${@os.path.normpath('${THISDIR}/../../../../..')}"
# nooelint: oelint.vars.fileextrapaths,oelint.vars.outofcontext - The files are outside the layer.
FILESEXTRAPATHS:prepend := "${VITRINE_TREE}/.build/dist:${VITRINE_TREE}/deploy/busybox:${VITRINE_TREE}/deploy/systemd:${VITRINE_TREE}/deploy/systemd-drop-ins:"

# With this subfolder, the files land in S on every release, whether or not it has UNPACKDIR.
def vitrine_uris(names):
    return ' '.join('file://%s;subdir=${BP}' % name for name in names.split())

SRC_URI = "${@vitrine_uris('${VITRINE_BINARY} NOTICES.txt S01vitrine vitrine-handover console-agent.conf firstboot.conf ${VITRINE_UNITS} ${VITRINE_SETTINGS}')}"

inherit systemd

PACKAGECONFIG ??= ""
# This adds the names of psplash's programs, under which vitrine stands in for them.
PACKAGECONFIG[psplash] = ""
VITRINE_OTHER_NAMES = "${@bb.utils.contains('PACKAGECONFIG', 'psplash', 'psplash psplash-write psplash-systemd', '', d)}"

SYSTEMD_SERVICE:${PN} = "${VITRINE_UNITS}"

# The binary is stripped already.
INHIBIT_PACKAGE_DEBUG_SPLIT = "1"
INHIBIT_PACKAGE_STRIP = "1"

# nooelint: oelint.task.noanonpython - Only such a function can refuse a recipe and give the reason.
python () {
    import re

    binary = d.getVar('VITRINE_BINARY')
    if not binary:
        raise bb.parse.SkipRecipe('vitrine has no binary for this processor. It needs x86-64, or little-endian AArch64 or ARMv6 or later with VFP')
    path = d.expand('${VITRINE_TREE}/.build/dist/' + binary)
    # This makes BitBake look again once the file has appeared.
    bb.parse.mark_dependency(d, path)
    if not os.path.exists(path):
        raise bb.parse.SkipRecipe('%s is missing. Run "make dist" in the source tree of vitrine' % path)
    for name in ('VITRINE_HANDOVER_START', 'VITRINE_HANDOVER_STOP'):
        if not re.fullmatch('[0-9][0-9]', d.getVar(name)):
            raise bb.parse.SkipRecipe('%s must have two digits, such as 08' % name)
    if d.getVar('VITRINE_HANDOVER') not in ('release', 'quit'):
        raise bb.parse.SkipRecipe('VITRINE_HANDOVER must be release or quit')
}

do_configure[noexec] = "1"
do_compile[noexec] = "1"

do_install() {
    install -D -m 0755 ${S}/${VITRINE_BINARY} ${D}${bindir}/vitrine
    install -D -m 0644 ${S}/NOTICES.txt ${D}${datadir}/vitrine/NOTICES.txt
    for name in ${VITRINE_OTHER_NAMES}; do
        ln -s vitrine ${D}${bindir}/$name
    done
    for name in ${VITRINE_SETTINGS}; do
        install -D -m 0644 ${S}/$name ${D}${sysconfdir}/vitrine/$name
    done
    if [ "${VITRINE_INIT}" = systemd ]; then
        for name in ${VITRINE_UNITS}; do
            install -D -m 0644 ${S}/$name ${D}${systemd_system_unitdir}/$name
        done
        install -D -m 0644 ${S}/console-agent.conf \
            ${D}${systemd_system_unitdir}/systemd-ask-password-console.service.d/vitrine.conf
        install -D -m 0644 ${S}/firstboot.conf \
            ${D}${systemd_system_unitdir}/systemd-firstboot.service.d/vitrine.conf
    else
        vitrine_install_scripts
    fi
}

# The class update-rc.d is not used for the links. It would call `stop` whenever the package is
# upgraded on a running device, and that shows the shutdown screen.
vitrine_install_scripts[doc] = "Installs the init scripts, and their links in the runlevels."
vitrine_install_scripts() {
    install -D -m 0755 ${S}/S01vitrine ${D}${sysconfdir}/init.d/vitrine
    install -D -m 0755 ${S}/vitrine-handover ${D}${sysconfdir}/init.d/vitrine-handover
    install -d ${D}${sysconfdir}/default
    echo HANDOVER=${VITRINE_HANDOVER} >${D}${sysconfdir}/default/vitrine

    # This name sorts just after S03mountall.sh, which mounts /run.
    vitrine_link vitrine rcS.d S03
    for level in 2 3 4 5; do
        vitrine_link vitrine-handover rc$level.d S${VITRINE_HANDOVER_START}
    done
    for level in 0 6; do
        vitrine_link vitrine-handover rc$level.d K${VITRINE_HANDOVER_STOP}
    done
}

vitrine_link[doc] = "Links the script $1 into the runlevel's folder $2, with the letter and number $3."
vitrine_link() {
    install -d ${D}${sysconfdir}/$2
    ln -s ../init.d/$1 ${D}${sysconfdir}/$2/$3$1
}

# The class's own function also restarts the units on a running device, which would show the
# shutdown screen. This one only enables them.
systemd_postinst() {
    if [ "${SYSTEMD_AUTO_ENABLE}" = enable ] && type systemctl >/dev/null 2>&1; then
        for unit in ${VITRINE_UNITS}; do
            systemctl --root="$D/" enable $unit
        done
    fi
}

FILES:${PN} += "${systemd_system_unitdir}"

# Only one splash can have the display.
RCONFLICTS:${PN} = "psplash"
