#!/bin/sh
# Usage: vitrine run --set layout.outcome=results --hold forever --hold-failed forever -- factory.sh URL SHA256 RECORD
# Installs an ext4 image, compressed with xz, on a disk that the operator chooses, tests the unit, and
# appends the outcome to RECORD. It needs wget, xzcat, sha256sum and e2fsprogs.
set -u
usage="usage: factory.sh URL SHA256 RECORD"
url=${1:?$usage}
checksum=${2:?$usage}
record=${3:?$usage}
work=$(mktemp -d) || exit
image=$work/image.xz
trap 'vitrine status >>"$record"; rm -rf "$work"' EXIT

vitrine send "@title Final assembly" "@info Station: Line 2, bench 4"

choose_disk() {
  set --
  for found in /sys/block/[sv]d* /sys/block/nvme* /sys/block/mmcblk?; do
    [ -e "$found" ] || continue
    # A disk that is in use, as the one that this system runs from, is not offered.
    for part in "$found" "$found/${found##*/}"*; do
      [ -e "$part/dev" ] || continue
      if grep -q " $(cat "$part/dev") " /proc/self/mountinfo || grep -q "^/dev/${part##*/} " /proc/mounts ||
        [ -n "$(ls "$part/holders")" ]; then
        continue 2
      fi
    done
    model=$(cat "$found/device/model" 2>/dev/null || echo Disk)
    set -- "$@" --choice "$model
${found##*/}, $(($(cat "$found/size") / 2048)) MiB" --value "/dev/${found##*/}"
  done
  if [ $# = 0 ]; then
    echo "There is no disk to install on" >&2
    return 1
  fi
  vitrine ask "$@" "Install on which disk?"
}
until disk=$(choose_disk) || exit
  vitrine ask --confirm --destructive yes --set words.yes=Erase --set words.no=Back \
    --detail "All data on $disk will be lost." "Erase this disk?"; do :; done
serial=$(vitrine ask --match 'ACM-[0-9]{4}-[0-9]{6}' \
  --detail "Scan the label, such as ACM-2026-000123." "Serial number") || exit

vitrine send "@info Disk: $disk" "@info Serial: $serial" "@qr $serial" \
  "@plan download:3 Download the image" "@plan sum Check the download" "@plan write:5 Write the image" \
  "@plan verify:3 Read it back" "@plan grow Grow the file system" "@plan serial Store the serial number" \
  "@plan memory Memory" "@plan battery Backup battery"

# retry ID COMMAND repeats a command until it has succeeded, or the operator gives up. The question
# stands below the failure's cause, so it need not repeat that.
retry() {
  id=$1
  shift
  until "$@"; do
    case $(vitrine ask --choice Retry --choice Skip --choice Abort "What now?") in
    Retry) ;;
    Skip) vitrine send --task "$id" "@skip By the operator" && return ;;
    *) exit 1 ;;
    esac
  done
}

# step ID CAUSE FLAGS... -- COMMAND runs a command in its row. CAUSE is shown if it fails.
step() {
  id=$1 cause=$2
  shift 2
  retry "$id" vitrine run --task "$id" --fail-message "$cause" "$@"
}

# measure ID LOW HIGH UNIT COMMAND gives a row the number that the command prints.
measure() {
  id=$1 low=$2 high=$3 unit=$4
  shift 4
  value=$("$@")
  if awk -v value="$value" "BEGIN { exit !(value != \"\" && value >= $low && value <= $high) }"; then
    vitrine send --task "$id" "@done $value $unit"
  else
    vitrine send --task "$id" @busy "@fail $value $unit
It must be from $low to $high $unit."
    return 1
  fi
}

echo "$checksum  $image" >"$work/sum"
step download "The image could not be downloaded" -- wget -O "$image" "$url"
step sum "The image is damaged" --reading "$image" -- sha256sum -c "$work/sum"
# shellcheck disable=SC2016 # the inner shells expand these
{
  step write "The image could not be written" -- sh -c 'xzcat "$1" >"$2"' sh "$image" "$disk"
  step verify "The disk does not hold what was written" --reading "$image" -- \
    sh -c 'xzcat "$1" | cmp -n "$(xzcat "$1" | wc -c)" - "$2"' sh "$image" "$disk"
  step grow "The file system could not be grown" -- \
    sh -c 'e2fsck -fp -C 0 "$1" || [ $? = 1 ] && resize2fs -p "$1"' sh "$disk"
  step serial "The serial number could not be stored" -- \
    sh -ec 'mkdir -p "$3"; mount "$1" "$3"; echo "$2" >"$3/serial"; umount "$3"' sh "$disk" "$serial" /mnt/unit
  retry memory measure memory "${LEAST_MEMORY:-900}" 1100 MB awk '/MemTotal/ { print int($2 / 1024) }' /proc/meminfo
  retry battery measure battery 2.8 3.3 V cat "${BATTERY:-/run/battery-volts}"
}
vitrine send "# Move the unit to packing."
