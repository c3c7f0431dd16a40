import Foundation
import Rig
import Testing

/// A real SoC driver, pl111, with a vertical blank, contiguous memory and a 16-bit console.
@Suite struct BoardTests {
  private func board(_ deviceTree: String = "board", commandLine: String = "") throws -> Guest {
    let guest = try Guest(
      "", on: .board(deviceTree: deviceTree),
      commandLine: "initcall_blacklist=amba_clcdfb_init " + commandLine)
    try guest.sh("modprobe -a i2c-versatile sii902x pl111_drm; await test -e /dev/fb0")
    return guest
  }

  /// Five bits lie 8.2 levels apart, and QEMU's pl111 leaves the three bits below them at zero.
  private func expectDithered(_ guest: Guest, _ input: String, line: Int = #line) throws {
    try guest.monitor.expect(guest.host.render(input, "--size 1024x768"), tolerance: 15, line: line)
  }

  @Test func theConsolesSixteenBitsAreKeptSoThatNothingBlanks() throws {
    let guest = try board()
    let console = try guest.markConsole()
    #expect(try guest.sh("vitrine outputs").contains("would use 1024x768@60, rgb565, rotated 0\n"))
    // With this, the kernel logs each CRTC that a commit turns off.
    let modesets = "dmesg -c | grep -c 'disabling .CRTC' || :"
    try guest.sh(
      """
      echo 0x10 >/sys/module/drm/parameters/debug
      vitrine --listen --daemon --require-display \(still) --set bar.easing=none
      vitrine send --wait --timeout 60 '40% Up'
      """)
    try expectDithered(guest, "40% Up")
    try guest.monitor.keepScreen(as: "board")
    #expect(try guest.sh("vitrine send @quit; await sh -c '! pidof vitrine'; " + modesets) == "0")
    try guest.expectConsole(console)

    try guest.sh(
      "vitrine --listen --daemon \(still) --set display.format=xrgb8888; vitrine send 60")
    try guest.expect("60", "--size 1024x768")
    #expect(try guest.sh("vitrine send @quit; await sh -c '! pidof vitrine'; " + modesets) == "2")
    try guest.expectConsole(console)

    // Each flip has a vertical blank to itself.
    let sequence = try guest.sh(
      """
      echo 0 >/sys/module/drm/parameters/debug
      vitrine --listen --daemon \(still) --set bar.duration=3; vitrine send --wait --timeout 60 0
      echo 1 >/sys/kernel/tracing/events/drm/drm_vblank_event_delivered/enable
      vitrine send --wait --timeout 60 90
      grep -o 'seq=[0-9]*' /sys/kernel/tracing/trace | cut -c5-
      """
    ).split(separator: "\n").map { Int($0)! }
    #expect(sequence.count > 10 && zip(sequence, sequence.dropFirst()).allSatisfy { $0 < $1 })
    try expectDithered(guest, "90")
  }

  @Test func aPoolThatHoldsOnlyTheConsoleStillGivesAPicture() throws {
    let guest = try board("small-pool")
    let console = try guest.markConsole()
    let report = try guest.sh("vitrine outputs")
    #expect(report.contains("would use /dev/fb0") && report.contains("cma="), "\(report)")
    try guest.sh(
      "vitrine --listen --daemon --require-display \(still) 2>errors; vitrine send --wait --timeout 60 40"
    )
    try expectDithered(guest, "40")
    try guest.sh("vitrine send @quit")
    try guest.expectConsole(console)
    #expect(try !guest.sh("vitrine outputs --set output.fb0.enable=no").contains("use /dev/fb0"))

    // The second one finds the console in graphics mode, and must still give it back.
    try guest.sh(
      """
      echo 40 | vitrine --on-exit keep \(still) 2>errors
      vitrine --listen --daemon --require-display 2>errors; vitrine send @quit
      """)
    try guest.expectConsole(console)

    // 640x480 is the largest of the monitor's modes that fits in what is left of the pool.
    try guest.sh("echo 70 | vitrine --output drm --hold forever \(still) 2>errors &")
    try eventually("a smaller mode") { try guest.monitor.screen().width < 1024 }
    try guest.sh("await grep -q 'too little memory for 1024x768.*cma=' errors")
  }
}
