#!/bin/bash
# Puts vitrine in the initramfs under Plymouth's names.
# shellcheck disable=SC2154 # dracut sets the variables

# shellcheck source=deploy/dracut/parts
. "${BASH_SOURCE[0]%/*}/parts"

check() {
  require_binaries /usr/lib/vitrine-plymouth/vitrine
}

install() {
  local name program=/usr/lib/vitrine-plymouth/vitrine
  install_vitrine $program
  for name in bin/plymouth sbin/plymouthd bin/vitrine; do ln_r $program "/usr/$name"; done
  inst_multiple systemd-tty-ask-password-agent
  for name in plymouth-start.service plymouth-switch-root.service \
    systemd-ask-password-plymouth.path systemd-ask-password-plymouth.service; do
    inst_simple "/usr/lib/systemd/system/$name" "$systemdsystemunitdir/$name"
  done
  printf '%s\n' '[Unit]' 'ConditionKernelCommandLine=!rd.plymouth=0' |
    command install -D -m 644 /dev/stdin "$initdir$systemdsystemunitdir/plymouth-start.service.d/dracut.conf"
  $SYSTEMCTL -q --root "$initdir" add-wants sysinit.target plymouth-start.service
  # A unit that this target does not want would be stopped on the way out of the initramfs.
  $SYSTEMCTL -q --root "$initdir" add-wants initrd-switch-root.target plymouth-start.service \
    plymouth-switch-root.service
}
