import Foundation
import Rig
import Testing

@Test func theReadmesRecipeKeepsTheScreenUntilTheDataIsOnTheDevice() throws {
  let readme = try String(contentsOfFile: Project.root + "/README.md", encoding: .utf8)
  let recipe = try #require(readme.components(separatedBy: "```").first { $0.contains("mmcblk0") })
  let guest = try Guest(
    "-device VGA,xres=640,yres=480 -drive file=disk,format=raw,if=virtio,throttling.bps-write=1000000",
    prepare: "truncate -s 8M disk; head -c 8M /dev/urandom >root/image.bin")
  try guest.sh(
    """
    modprobe -a bochs virtio_pci virtio_blk; await test -b /dev/vda; ln -s vda /dev/mmcblk0
    mkdir /etc/vitrine; printf 'bar.style=none\\nwords.percent=\\n' >/etc/vitrine/vitrine.conf
    """)
  let flushing = try guest.host.render(
    "@title Installing update\n@busy Flushing to the device",
    "--size 640x480 --style none --set words.percent=")
  guest.begin("cd /; " + recipe.dropFirst("sh\n".count))
  try guest.monitor.expect(flushing)
  try guest.finish()
  try guest.host.sh("cmp disk root/image.bin")
}
