import Foundation
import Rig
import Testing

/// The factory and the kiosk of deploy/examples, on a real display.
@Suite struct ExampleTests {
  private let screen = "-device VGA,xres=800,yres=480"
  private let green = RGB(0x42, 0xD7, 0x8C)
  private let red = RGB(0xFF, 0x75, 0x6B)

  @Test func theFactoryInstallsRetriesAndEndsInAVerdict() throws {
    let guest = try Guest(
      screen + " -drive file=disk,format=raw,if=virtio", programs: ["e2fsck", "resize2fs"],
      prepare: """
        truncate -s 24M disk; mkdir files root/www; echo hello >files/greeting; mke2fs -q -t ext4 -d files image 8M
        xz -0 <image >root/www/os.xz; sha256sum <root/www/os.xz | cut -c -64 >root/sum
        install $PROJECT/deploy/examples/factory.sh root
        """)
    try guest.sh(
      """
      modprobe -a bochs evdev virtio_pci virtio_blk crc32c_generic ext4; await test -b /dev/vda; ip link set lo up; echo 2.41 >volts
      LEAST_MEMORY=50 BATTERY=/tmp/volts vitrine run --listen --set layout.outcome=results --hold forever --hold-failed forever -- \\
        /factory.sh http://127.0.0.1:8000/os.xz $(cat /sum) /tmp/record >out 2>&1 &
      asked 'Install on which'
      """)
    func press(_ keys: String..., until question: String) throws {
      try guest.type(keys)
      try guest.sh("asked '\(question)'")
    }
    try guest.monitor.keepScreen(as: "factory-disk")
    try press("ret", until: "Erase this")
    try press("right", "ret", until: "Serial number")
    try guest.sh("vitrine answer ACM-2026-000123; asked 'What now'")
    // No server is up yet.
    #expect(try Status(guest.sh("vitrine status")).cause == "The image could not be downloaded")
    try guest.monitor.keepScreen(as: "factory-retry")
    #expect(try guest.host.picture("screen.ppm").count(of: red, tolerance: 12) > 100)
    try guest.sh("httpd -p 127.0.0.1:8000 -h /www")
    try guest.type(["ret"])
    try guest.sh(
      "await sh -c 'vitrine status | grep -q 2.41.V'; asked 'What now'; echo 3.02 >volts")
    try guest.monitor.keepScreen(as: "factory-battery")
    try guest.type(["ret"])
    try guest.sh(
      "await sh -c 'vitrine status | grep -q \"^[^[]*state.:.done\"'; vitrine send --wait")
    try guest.monitor.keepScreen(as: "factory-pass")
    // The disc of PASS is 154 pixels across.
    #expect(try guest.host.picture("screen.ppm").count(of: green, tolerance: 4) > 14000)
    #expect(try guest.host.sh("zbarimg -q --raw screen.ppm") == "ACM-2026-000123")
    #expect(try guest.host.sh("debugfs -R 'cat serial' disk") == "ACM-2026-000123")
    #expect(try Status(guest.sh("cat record")).tasks?.map(\.attempts) == [2, 1, 1, 1, 1, 1, 1, 2])
  }

  @Test func theKiosksNoticeFollowsItsAddressAndWakesNothing() throws {
    let guest = try Guest(screen, prepare: "install $PROJECT/deploy/examples/kiosk.sh root")
    let notice = "@notice Out of service\n# Back at 14:00\n"
    func expect(_ facts: String) throws { try guest.expect(notice + facts, "--size 800x480") }
    try guest.sh(
      "modprobe -a bochs dummy; hostname north; /kiosk.sh 'Out of service' 'Back at 14:00'")
    try expect("@info Machine: north")
    try guest.sh("ip link set dummy0 up; ip addr add 192.0.2.17/24 dev dummy0; hostname south")
    try expect("@info Machine: south\n@info Address: 192.0.2.17\n@qr http://192.0.2.17/")
    try guest.monitor.keepScreen(as: "kiosk")
    #expect(try guest.host.sh("zbarimg -q --raw screen.ppm") == "http://192.0.2.17/")
    // This waits until both processes sleep with no time limit.
    try guest.sh("rests $(pidof vitrine); ip link set dummy0 down")
    try expect("@info Machine: south")
    try guest.sh("/kiosk.sh --clear")
    #expect(try Status(guest.sh("vitrine status")).hidden == true)
  }
}
