#!/bin/sh
# Usage: vitrine run -- provision.sh URL SHA256 DEVICE
# Installs an ext4 image, compressed with xz, on DEVICE. All that is on DEVICE is lost.
# It needs curl, xzcat, sha256sum and e2fsprogs, and room for the image in TMPDIR.
set -u
usage="usage: provision.sh URL SHA256 DEVICE"
url=${1:?$usage}
checksum=${2:?$usage}
device=${3:?$usage}
help_page=${HELP_PAGE:-https://example.com/help}

work=$(mktemp -d) || exit
trap 'rm -rf "$work"' EXIT
image=$work/image.xz
printf '%s  %s\n' "$checksum" "$image" >"$work/checksum"

# step ID CAUSE FLAGS... -- COMMAND runs a command in its row. CAUSE is shown if it fails.
step() {
  id=$1
  cause=$2
  shift 2
  vitrine run --task "$id" --fail-message "$cause" "$@"
}

# The failed row already shows its cause. This adds a link for the technician's phone.
give_up() {
  vitrine send "@qr $help_page#$1"
  exit 1
}

vitrine send @reset "@title Setting up this device" "@info Disk: $device" \
  "@plan download:4 Download the image" "@plan test:2 Test the disk" \
  "@plan verify Verify the image" "@plan write:6 Write the image" \
  "@plan check Check the file system" "@plan grow Grow the file system"

# These two run at once. badblocks exits with 0 even if it lists a bad block.
# shellcheck disable=SC2016
step test "The disk is missing or faulty" -- \
  sh -c 'badblocks -s -o "$1" "$2" && test ! -s "$1"' sh "$work/bad-blocks" "$device" &
testing=$!
step download "The image could not be downloaded" -- curl -fL -o "$image" --url "$url"
download_status=$?
wait "$testing" || give_up test
[ "$download_status" = 0 ] || give_up download

step verify "The image is damaged or cut off" --reading "$image" -- \
  sha256sum -c "$work/checksum" || give_up verify
# shellcheck disable=SC2016
step write "The image could not be written" -- \
  sh -c 'xzcat "$1" >"$2"' sh "$image" "$device" || give_up write
step check "The file system is damaged" --ok 0,1 -- e2fsck -fp -C 0 "$device" || give_up check
step grow "The file system could not be grown" -- resize2fs -p "$device" || give_up grow

vitrine send "# The device is ready"
