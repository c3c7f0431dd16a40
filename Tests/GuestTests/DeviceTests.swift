import Foundation
import Rig
import Testing

@Suite struct DeviceTests {
  private let bochs = "driver=/sys/bus/pci/drivers/bochs-drm; address=0000:00:05.0\n"

  @Test func aDriverThatComesLateAndGoesOften() throws {
    let guest = try Guest("-device VGA,addr=5")
    // vgem takes card0, and only renders.
    try guest.sh(
      "modprobe vgem; vitrine --listen \(still) 2>errors & await test -p /run/vitrine/fifo; vitrine send --wait 40; pidof vitrine >pids; modprobe bochs"
    )
    try guest.expect("40")
    let report = try guest.sh("vitrine outputs")
    #expect(
      report.contains("card0 only renders") && report.contains("DRM master")
        && report.contains("1280x800@"))
    // With the old card held open, the new one gets another number.
    #expect(
      try guest.sh(
        bochs
          + "exec 7</dev/dri/card1; echo $address >$driver/unbind; vitrine send 60; echo $address >$driver/bind; ls /dev/dri"
      ).contains("card2"))
    try guest.expect("60")
    // The pauses vary, so that the card goes at every stage of being set up.
    try guest.sh(
      bochs
        + "for i in $(seq 200); do echo $((i % 2 * 90)) >/run/vitrine/fifo; echo $address >$driver/unbind; echo $address >$driver/bind; usleep $((i % 20 * 3000)); done; vitrine send 70"
    )
    try guest.expect("70")
    let warnings = try guest.sh("pidof vitrine | cmp - pids; grep 'no display' errors")
    #expect(!warnings.contains("\n"), "\(warnings)")
    try guest.sh("vitrine send @quit")
    _ = try guest.markConsole()
  }

  @Test func twoCardsAMonitorThatChangesAndAReleaseOfOne() throws {
    let guest = try Guest(
      "-device virtio-gpu-pci,id=big -device bochs-display,id=small,xres=640,yres=480 -vnc unix:vnc,display=big"
    )
    try guest.sh(
      "modprobe -a virtio_pci virtio-gpu bochs; vitrine --listen --daemon \(still) --set output.Virtual-2.rotate=90; vitrine send --wait 30"
    )
    try guest.expect("30", on: "big")
    try guest.expect("30", "--size 640x480 --rotate 90", on: "small")
    try guest.plugMonitor(width: 800, height: 600)
    try guest.expect("30", "--size 800x600", on: "big")
    try guest.plugMonitor(width: 0, height: 0)
    try guest.sh(
      "await grep -q disconnected /sys/class/drm/card0-Virtual-1/status; vitrine send --wait 50")
    try guest.plugMonitor(width: 1024, height: 600)
    try guest.expect("50", "--size 1024x600", on: "big")

    try guest.sh("vitrine send --strict '@release Virtual-2'; vitrine send --wait 80")
    try guest.expect("80", "--size 1024x600", on: "big")
    try guest.expect("50", "--size 640x480 --rotate 90", on: "small")
    try guest.sh("echo 5 | vitrine --output drm:card1 --require-display --hold forever \(still) &")
    try guest.expect("5", "--size 640x480", on: "small")
  }

  @Test func allFourOrientations() throws {
    let guest = try Guest(
      "-device VGA,xres=640,yres=480", commandLine: "video=Virtual-1:panel_orientation=left_side_up"
    )
    try guest.sh("modprobe bochs")
    for (flags, expected) in [
      ("", 270), ("--rotate 0", 0), ("--rotate 90", 90), ("--rotate 180", 180),
    ] {
      try guest.sh("vitrine --listen --daemon \(still) \(flags); vitrine send --wait '40% Up'")
      try guest.expect("40% Up", "--size 640x480 --rotate \(expected)")
      try guest.sh("vitrine send @quit")
    }
    try guest.sh(
      "echo 40 | vitrine --rotate 0 --set display.mode=320x240 --hold forever \(still) 2>errors & await grep -q 'no such mode' errors; kill $!"
    )
  }

  @Test func theConsolesRotationAndTheTestPattern() throws {
    let guest = try Guest("-device VGA", commandLine: "video=Virtual-1:640x480,rotate=180")
    try guest.sh("modprobe bochs; echo '40% Up' | vitrine --hold forever \(still) &")
    try guest.expect("40% Up", "--size 640x480 --rotate 180")
    try guest.sh(
      "end_all TERM; vitrine demo --test-pattern --rotate 0 &")
    try eventually("the pure colours") {
      let screen = try guest.monitor.screen()
      return [RGB(255, 0, 0), RGB(0, 255, 0), RGB(0, 0, 255)].allSatisfy {
        screen.count(of: $0) > 2000
      }
    }
    try guest.monitor.keepScreen(as: "test-pattern")
  }

  @Test func cirrusDithersADarkRamp() throws {
    let guest = try Guest("-device cirrus-vga")
    let ramp = "--style none --set background.color=#000,#283038"
    try guest.sh("modprobe cirrus")
    for (flags, size) in [
      ("--set display.format=rgb565 --set display.mode=800x600", "800x600"),
      ("--output fbdev", "1024x768"),
    ] {
      try guest.sh("vitrine --listen --daemon \(flags) \(ramp); vitrine send --wait")
      let source = try guest.host.render("", "--size \(size) " + ramp)
      try eventually("the ramp, dithered, with \(flags)") {
        let found = try guest.monitor.screen()
        return found.width == source.width && found != source
          && zip(found.blockMeans, source.blockMeans).allSatisfy { abs($0 - $1) <= 2 }
      }
      try guest.sh("vitrine send @quit")
    }
    try guest.sh(
      "vitrine --listen --daemon \(still) --set display.format=rgb888 --set display.mode=640x480; vitrine send 40"
    )
    try guest.expect("40", "--size 640x480")
  }

  /// 0x318 is VESA's 1024x768 in 24 bits.
  @Test func itMovesFromTheFirmwaresFramebufferToTheRealDriver() throws {
    let guest = try Guest("-device VGA", commandLine: "vga=0x318")
    try guest.sh("vitrine --listen --daemon \(still); vitrine send --wait 40")
    try guest.expect("40", "--size 1024x768")
    try guest.sh(
      "modprobe bochs; await grep -q 'allocated by = progress-keeper' /sys/kernel/debug/dri/0/state"
    )
    try guest.expect("40")
  }
}
