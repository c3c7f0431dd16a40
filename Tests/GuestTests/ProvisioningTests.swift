import Foundation
import Rig
import Testing

@Test func theProvisioningExampleInstallsAnImageAndRefusesACutOffOne() throws {
  let guest = try Guest(
    "-device VGA,xres=800,yres=480 -drive file=disk,format=raw,if=virtio",
    programs: ["curl", "badblocks", "e2fsck", "resize2fs", "xzcat"],
    prepare: """
      truncate -s 48M disk; mkdir files; echo hello >files/greeting
      head -c 1M /dev/urandom >files/filler; mke2fs -q -t ext4 -d files image 8M
      xz -0 <image >root/whole.xz; head -c 500000 root/whole.xz >root/cut.xz
      cp $PROJECT/deploy/examples/provision.sh root
      """)
  let provision = "sh /provision.sh file:///IMAGE $(sha256sum </whole.xz | cut -c -64) /dev/vda"
  func rowStates() throws -> String {
    let state = try JSONSerialization.jsonObject(with: Data(guest.sh("vitrine status").utf8))
    let rows = try #require((state as? [String: Any])?["tasks"] as? [[String: Any]])
    return rows.map { "\($0["state"]!)" }.joined(separator: " ")
  }
  try guest.sh("modprobe -a bochs virtio_pci virtio_blk; await test -b /dev/vda")

  try guest.sh("! \(provision.replacing("IMAGE", with: "cut.xz"))")
  #expect(try rowStates() == "done done failed waiting waiting waiting")
  #expect(try guest.sh("vitrine status").contains("\"The image is damaged or cut off\""))
  try guest.monitor.keepScreen(as: "provisioning-failed")
  #expect(try guest.host.sh("zbarimg -q --raw screen.ppm") == "https://example.com/help#verify")
  try guest.host.sh("cmp -n 8M disk /dev/zero")

  try guest.sh(provision.replacing("IMAGE", with: "whole.xz"))
  #expect(try rowStates() == "done done done done done done")
  try guest.expect(
    "@title Setting up this device\n@info Disk: /dev/vda\n@done The device is ready",
    "--size 800x480")
  #expect(try guest.host.sh("e2fsck -fn disk >&2; debugfs -R 'cat greeting' disk") == "hello")
  #expect(try guest.host.sh("dumpe2fs -h disk | awk '/^Block count/ { print $3 }'") == "49152")

  // Another user may neither read the state nor take a picture.
  let refusals = try guest.sh(
    """
    echo 'nobody:x:65534:65534::/:/bin/sh' >/etc/passwd; chmod 777 /tmp
    su nobody -c '! vitrine status && ! vitrine screenshot -o /tmp/stolen.png'; test ! -e stolen.png
    """)
  #expect(refusals.components(separatedBy: "Permission denied").count == 3)
}
