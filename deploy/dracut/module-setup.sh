#!/bin/bash
# Puts vitrine in the initramfs, with its settings, images and fonts.
# shellcheck disable=SC2154 # dracut sets the variables

# shellcheck source=deploy/dracut/parts
. "${BASH_SOURCE[0]%/*}/parts"

check() {
  [[ ! -d $dracutsysrootdir/usr/lib/vitrine-plymouth ]] || return 1
  require_binaries /usr/bin/vitrine || return 1
  # 255: only with `--add vitrine`.
  [[ -L $dracutsysrootdir/etc/systemd/system/multi-user.target.wants/vitrine-boot.service ]] ||
    return 255
}

install() {
  local file
  install_vitrine /usr/bin/vitrine
  inst_simple /usr/lib/systemd/system/systemd-ask-password-console.service.d/vitrine.conf \
    "$systemdsystemunitdir/systemd-ask-password-console.service.d/vitrine.conf"
  for file in vitrine-splash.service vitrine-quit.service; do
    inst_simple "/usr/lib/systemd/system/$file" "$systemdsystemunitdir/$file"
  done
  $SYSTEMCTL -q --root "$initdir" add-wants initrd.target vitrine-splash.service
  $SYSTEMCTL -q --root "$initdir" add-wants emergency.target vitrine-quit.service
  # For rd.break and a root that never comes, dracut starts this service and not the target. Its
  # unit is installed only by a later module, so `add-wants` would refuse.
  local wants=$initdir$systemdsystemunitdir/dracut-emergency.service.wants
  mkdir -p "$wants"
  ln -sf ../vitrine-quit.service "$wants/"
}
