#!/bin/sh
# Usage: kiosk.sh HEADLINE [TEXT]
#        kiosk.sh --clear
# Shows a standing notice in place of the application, or takes it down again. The kiosk's name and
# address stay current below it, and a technician's phone reaches it by the QR code.
set -eu
vitrine --listen --daemon --on-demand \
  --set 'info.Machine={hostname}' --set 'info.Address={address}' --set 'qr.text=http://{address}/'
case ${1:?usage: kiosk.sh HEADLINE [TEXT]} in
--clear) vitrine send --strict --wait @reset ;;
*) vitrine send --strict --wait @reset "@notice $1
${2-}" ;;
esac
