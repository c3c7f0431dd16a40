# shellcheck shell=sh
# What boot-root and desktop-root share. The first argument of either is the folder to fill.
# shellcheck source=scripts/debian-lib.sh
. "$(dirname "$0")/debian-lib.sh"

out=$(realpath -m "$1")
mkdir -p "$out"
work=$(mktemp -d "$out/work.XXXXXX")
trap 'rm -rf "$work"' EXIT
root=$work/root
drivers='bochs virtio_pci virtio_blk ext4'

# put FILE: standard input becomes FILE in the guest.
put() {
  mkdir -p "$(dirname "$root$1")"
  cat >"$root$1"
}

# inside COMMAND...: the mount lives in a namespace of its own, so it cannot outlast a failure.
inside() {
  unshare --pid --fork --mount-proc="$root/proc" \
    env -i PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive /usr/sbin/chroot "$root" "$@"
}

# bootstrap PACKAGE,PACKAGE... makes a small Debian 12 with these packages besides.
bootstrap() {
  rm -rf "$out/ready" "$out/root"
  private_apt "$work/apt" amd64
  # shellcheck disable=SC2016 # apt fills these in
  apt-get indextargets --format 'deb $(REPO_URI) $(RELEASE) $(COMPONENT)' \
    'Origin: Debian' 'Identifier: Packages' >"$work/sources.list"
  # mmdebstrap ignores this machine's apt settings, which a package cache may depend on.
  apt-config dump | grep -E '^Acquire::(Check-|https?::Proxy)' >"$work/apt.conf" || :
  mmdebstrap --quiet --mode=root --variant=essential --aptopt="$work/apt.conf" \
    --hook-dir=/usr/share/mmdebstrap/hooks/merged-usr --dpkgopt=force-unsafe-io \
    --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/man/*' \
    --dpkgopt='path-exclude=/usr/share/locale/*' \
    --include=systemd-sysv,udev,dbus,libpam-systemd,e2fsprogs,zstd \
    --include=libjpeg62-turbo,libgif7,libqrcodegen1 --include="initramfs-tools,dracut-core,$1" \
    bookworm "$root" "$work/sources.list"

  # Unpacked, not installed: a few modules of 400 MB are needed. ext4 asks for crc32c by alias.
  unpack "$work/kernel" "$(first_dependency linux-image-amd64)"
  # shellcheck disable=SC2086 # one word for each driver
  keep_kernel "$work/kernel" "$work/kept" $drivers crc32c_generic evdev autofs4
  cp -a "$work/kept/root/lib/modules" "$root/usr/lib"
  cp "$work/kernel"/boot/* "$root/boot"

  # shellcheck disable=SC2086 # one line for each driver
  printf '%s\n' $drivers | put /etc/initramfs-tools/modules
  printf '%s\n' MODULES=list COMPRESS=zstd COMPRESSLEVEL=1 RESUME=none FSTYPE=ext4 |
    put /etc/initramfs-tools/conf.d/guest
  echo '/dev/vda / ext4 defaults 0 1' | put /etc/fstab
  echo guest | put /etc/hostname
}

# A theme with files of its own, kept beside the disk so that a test can render what to expect.
add_theme() {
  mkdir -p "$out/brand" "$root/opt"
  convert -size 64x64 'xc:#FFC000' "$out/brand/logo.png"
  convert -size 64x40 'xc:#102040' "$out/brand/ground.png"
  cp /usr/share/fonts/opentype/inter/Inter-Italic.otf "$out/brand/font.otf"
  printf '%s\n' '[background]' 'image = ground.png' '[logo]' 'image = logo.png' \
    '[text]' 'font = font.otf' '[bar]' 'style = line' 'color = #FF0000' 'shimmer = no' \
    >"$out/brand/theme.conf"
  cp -r "$out/brand" "$root/opt"
  printf '%s\n' '[theme]' 'name = /opt/brand/theme.conf' | put /etc/vitrine/vitrine.conf
}

# gate_unit NAME TARGET ORDERING...
gate_unit() {
  name=$1 target=$2
  shift 2
  printf '%s\n' '[Unit]' DefaultDependencies=no "$@" '[Service]' Type=oneshot RemainAfterExit=yes \
    "ExecStart=/bin/sh /etc/gate $name" '[Install]' "WantedBy=$target" |
    put "/etc/systemd/system/gate-$name.service"
  inside systemctl --quiet enable "gate-$name.service"
}

# At a gate the boot stands still, and runs lines from the second serial port until one is `go`.
# So a test can look at each stage, however fast or slow the machine is.
add_gates() {
  put /etc/gate <<'SCRIPT'
exec <>/dev/ttyS1 >&0 2>&0
echo "<<gate>>$1"
while read -r line && [ "$line" != go ]; do
  echo '<<output>>'
  (eval "$line") </dev/null
  echo "<<status>>$?"
done
SCRIPT
  put /etc/initramfs-tools/hooks/gate <<'SCRIPT'
#!/bin/sh
[ "$1" = prereqs ] || cp /etc/gate "$DESTDIR/etc/gate"
SCRIPT
  put /etc/initramfs-tools/scripts/local-bottom/gate <<'SCRIPT'
#!/bin/sh
[ "$1" = prereqs ] || sh /etc/gate initramfs
SCRIPT
  chmod +x "$root/etc/initramfs-tools/hooks/gate" "$root"/etc/initramfs-tools/scripts/*/gate
  gate_unit switched sysinit.target 'Before=vitrine-boot.service systemd-udev-trigger.service'
  gate_unit early sysinit.target 'After=gate-switched.service vitrine-boot.service' \
    Before=sysinit.target
  gate_unit late multi-user.target After=basic.target Before=systemd-user-sessions.service
  gate_unit released multi-user.target After=vitrine-release.service Before=weston.service
  gate_unit up graphical.target After=graphical.target
  gate_unit down 'poweroff.target reboot.target' \
    'After=vitrine-shutdown.service vitrine-reboot.service plymouth-poweroff.service' \
    'Before=systemd-poweroff.service systemd-reboot.service'
  # systemd runs this after it has killed all processes, just before the power goes.
  printf '%s\n' '#!/bin/sh' 'sh /etc/gate last' | put /usr/lib/systemd/system-shutdown/gate
  chmod +x "$root/usr/lib/systemd/system-shutdown/gate"
}
