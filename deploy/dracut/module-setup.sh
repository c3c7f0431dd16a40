#!/bin/bash
# Puts vitrine in the initramfs, with its settings, images and fonts.
# shellcheck disable=SC2154 # dracut sets the variables

check() {
  require_binaries /usr/bin/vitrine || return 1
  # 255: only with `--add vitrine`.
  [[ -L $dracutsysrootdir/etc/systemd/system/multi-user.target.wants/vitrine-boot.service ]] ||
    return 255
}

depends() {
  echo systemd drm
}

install() {
  local file
  inst_binary /usr/bin/vitrine
  while IFS= read -r file; do
    inst "$file"
  done < <(/usr/bin/vitrine assets)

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
