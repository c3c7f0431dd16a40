import Foundation
import Rig
import Testing

extension Guest {
  /// A `prepare` script that gives the guest the command `staged`. It runs vitrine under
  /// Tests/Support/stage-driver.c, as in `WIDEST=800 staged outputs`.
  static let staging = """
    gcc -Wall -Werror -static $(pkg-config --cflags libdrm) -o root/usr/bin/staged \
      $PROJECT/Tests/Support/stage-driver.c
    """

  /// Ends the listener, and waits until its renderer has gone too.
  func quit() throws { try sh("vitrine send @quit; await sh -c '! pidof vitrine'") }
}

/// What the drivers of boards that QEMU lacks do, staged on top of drivers that it has.
@Suite struct RefusalTests {
  private let listen = "staged --listen --daemon --require-display \(still) 2>errors"

  @Test func refusedModesAndTooLittleMemory() throws {
    let guest = try Guest("-device VGA,xres=1024,yres=768", prepare: Guest.staging)
    try guest.sh("modprobe bochs")
    let console = try guest.markConsole()

    // The refusal comes in a test, or only in a real commit, or from a legacy call.
    for staging in ["", "LATE=1"] {
      for flags in ["--output drm", "--output drm --set display.atomic=no"] {
        try guest.sh("WIDEST=640 \(staging) \(listen) \(flags); vitrine send --wait --strict 40")
        #expect(try guest.monitor.screen() == guest.host.render("40", "--size 640x480"))
        try guest.quit()
        try guest.expectConsole(console)
      }
    }
    let report = try guest.sh("WIDEST=640 staged outputs --output drm")
    #expect(
      report.contains(
        /would use 640x480@\d+, xrgb8888, rotated 0, because the driver refuses 1024x768/))

    for staging in ["WIDEST=0", "WIDEST=0 LATE=1", "MEMORY=0"] {
      try guest.sh("\(staging) \(listen); vitrine send --wait --strict 50")
      try guest.expect("50", "--size 1024x768")
      try guest.quit()

      let message = try guest.sh(
        "echo 50 | \(staging) staged --output drm --require-display 2>&1 || echo status $?")
      let cause = staging == "MEMORY=0" ? "raise cma=" : "the driver refuses 1024x768"
      #expect(message.contains(cause) && message.hasSuffix("status 3"), "\(staging): \(message)")
      try guest.expectConsole(console)
    }
    #expect(try guest.sh("MEMORY=0 staged outputs --output drm").contains("would show nothing"))

    // A listener that can show nothing leaves the console readable.
    try guest.sh(
      "echo 50 | WIDEST=0 LATE=1 staged --output drm --hold forever 2>errors & await grep -qs refuses errors"
    )
    try guest.sh(#"printf '\033[44mStill here\033[0m\n' >/dev/tty1"#)
    try eventually("new text") { try guest.monitor.screen().count(of: RGB(0, 0, 170)) > 800 }
  }

  @Test func flipsThatAreRefusedOrLost() throws {
    let guest = try Guest("-device VGA,xres=640,yres=480", prepare: Guest.staging)
    try guest.sh("modprobe bochs")
    for staging in ["NO_FLIPS=1", "NO_FLIPS=2", "NO_EVENTS=1"] {
      try guest.sh(
        """
        : >calls; \(staging) staged --listen \(still) --set display.buffers=2 2>errors &
        await test -p /run/vitrine/fifo
        moves() { vitrine send --wait 10; vitrine send --wait 20; grep -q 'does not take' errors; }
        await moves; vitrine send --wait 80
        """)
      try guest.expect("80", "--size 640x480")
      let usesLegacyFlips = try guest.sh("cat calls").contains("legacy flip")
      #expect(usesLegacyFlips == (staging != "NO_FLIPS=2"))
      try guest.quit()
    }
  }

  @Test func aDriverThatSetsItsFormatOnlyAtPowerOnAndAOneBitPanel() throws {
    let guest = try Guest("-device cirrus-vga", prepare: Guest.staging)
    try guest.sh("modprobe cirrus")
    let console = try guest.markConsole()
    let powerOffs = "grep -c 'power off' calls || :"
    try guest.sh(": >calls; DRIVER=mxsfb-drm \(listen); vitrine send --wait 40")
    try guest.quit()
    #expect(try guest.sh(powerOffs) == "0")

    let deep = "--set display.format=rgb888"
    try guest.sh("DRIVER=mxsfb-drm \(listen) \(deep); vitrine send --wait 40")
    try guest.expect("40", "--size 1024x768")
    #expect(try guest.sh(powerOffs) == "1")
    try guest.quit()
    #expect(try guest.sh(powerOffs) == "2")
    try guest.expectConsole(console)

    try guest.sh("DRIVER=repaper \(listen) \(deep); vitrine send --wait '50% Writing'")
    let screen = try guest.monitor.screen()
    try guest.monitor.keepScreen(as: "one-bit")
    let white = screen.count(of: RGB(255, 255, 255))
    #expect(white > 1000 && white + screen.count(of: RGB(0, 0, 0)) == 1024 * 768)
  }

  @Test func anOldVendorKernel() throws {
    let guest = try Guest("", prepare: Guest.staging)
    let lines = try guest.sh(
      """
      modprobe vkms enable_cursor=0
      OLD_KERNEL=1 \(listen) --set display.mode=640x480 --set bar.duration=3
      vitrine send --wait 0; vitrine send --wait --timeout 60 90
      grep -c 'allocated by = progress-keeper' /sys/kernel/debug/dri/0/framebuffer
      grep -c 'atomic flip' calls
      vitrine send --strict @release; vitrine outputs
      """
    ).split(separator: "\n")
    #expect(lines[0] == "2" && Int(lines[1])! > 20, "it flips, and does not wait for lost events")
    #expect(lines.contains { $0.contains("Virtual-1: would use") }, "a successor can be master")
  }

  @Test func aDoubtfulConnectorAndAnEmulatedDeviceWithAnotherName() throws {
    let guest = try Guest(
      "-device virtio-gpu-pci,max_outputs=2", commandLine: "video=Virtual-2:640x480e",
      prepare: Guest.staging)
    try guest.sh("modprobe -a virtio_pci virtio-gpu; await test -e /dev/fb0")
    #expect(try guest.sh("UNKNOWN=2 staged outputs").contains("Virtual-2: not used: its state"))
    #expect(
      try guest.sh("UNKNOWN=2 staged outputs --set output.Virtual-2.enable=yes")
        .contains("Virtual-2: would use 640x480"))

    try guest.sh("vitrine --listen --daemon --require-display")
    for output in ["auto", "fbdev"] {
      let message = try guest.sh(
        "echo 5 | FB_NAME=panel-mipi-dbid staged --output \(output) --require-display 2>&1 || echo status $?"
      )
      #expect(message.contains("DRM master") && message.hasSuffix("status 3"))
    }
  }
}
