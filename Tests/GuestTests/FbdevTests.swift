import Foundation
import Rig
import Testing

extension Guest {
  /// The first `count` bytes of a framebuffer device's memory.
  fileprivate func memory(of device: String, count: Int) throws -> [UInt8] {
    let text = try sh("head -c \(count) /dev/\(device) | base64")
    return Array(try #require(Data(base64Encoded: text, options: .ignoreUnknownCharacters)))
  }
}

@Suite struct FbdevTests {
  /// vfb is a framebuffer device in ordinary memory, as that of an SPI panel is.
  private let addPanel = "modprobe vfb vfb_enable=1"

  @Test func aPanelBesideACardInEveryDepth() throws {
    let guest = try Guest(
      "-device VGA,xres=640,yres=480", programs: ["fbset"], prepare: Guest.staging)
    try guest.sh("modprobe bochs; \(addPanel); fbset -fb /dev/fb1 -g 128 64 128 64 24")
    try guest.sh("staged --listen --daemon \(still); vitrine send --wait 50")
    try guest.expect("50", "--size 640x480")
    let wanted = try guest.host.render("50", "--size 128x64")
    // In 24 bits, vfb has red first in memory, as a picture of ours does.
    #expect(try guest.memory(of: "fb1", count: 128 * 64 * 3) == wanted.bytes)
    #expect(try guest.sh("grep -c pan calls") != "0")

    // vfb's one-bit visual is MONO01, where a set bit is black.
    try guest.sh("fbset -fb /dev/fb1 -g 128 64 128 64 1; vitrine send --wait")
    let oneBit = try guest.host.render("50", "--size 128x64 --set display.format=mono")
    try #require(oneBit.count(of: RGB(255, 255, 255)) > 200)
    try eventually("the one-bit picture") {
      let bytes = try guest.memory(of: "fb1", count: 128 * 64 / 8)
      return (0..<128 * 64).allSatisfy { pixel in
        let isWhite = bytes[pixel / 8] >> (pixel % 8) & 1 == 0
        return isWhite == (oneBit[pixel % 128, pixel / 128] == RGB(255, 255, 255))
      }
    }
    try guest.quit()

    let layer = "FB_NAME='DISP3 FG' staged outputs"
    #expect(try guest.sh(layer).contains("1 bit: not used: it is a layer"))
    #expect(try guest.sh(layer + " --set output.fb1.enable=yes").contains("1 bit: would use it"))
    #expect(
      try guest.sh("vitrine outputs --set output.fb1.enable=no").contains("turn /dev/fb1 off"))
  }

  @Test func fbsetUnderThePictureAndTheConsolesRotation() throws {
    let guest = try Guest("-device cirrus-vga", commandLine: "fbcon=rotate:2", programs: ["fbset"])
    try guest.sh("modprobe cirrusfb; fbset -g 640 480 640 480 24")
    try guest.sh("vitrine --listen --daemon \(still); vitrine send --wait '40% Up'")
    let wanted = try guest.host.render("40% Up", "--size 640x480 --rotate 180")
    try guest.monitor.expect(wanted)
    // A palette has six levels of red, which lie 51 apart.
    for (depth, step) in [(16, 9), (8, 55)] {
      try guest.sh("fbset -g 640 480 640 480 \(depth)")
      try eventually("the picture in \(depth) bits") {
        let found = try guest.monitor.screen()
        return found.differences(from: wanted, tolerance: step) == 0
          && found.differences(from: wanted, tolerance: step / 3) > 0
          && zip(found.blockMeans, wanted.blockMeans).allSatisfy {
            abs($0 - $1) <= Double(step) / 2
          }
      }
    }
    try guest.monitor.keepScreen(as: "palette")
  }

  @Test func aBacklightThatIsOffIsTurnedOnAndStaysOn() throws {
    let guest = try Guest("-device VGA,xres=640,yres=480")
    // QEMU has no backlight, so plain files stand in for those of sysfs.
    let state = "awk 1 /sys/class/backlight/*/bl_power /sys/class/backlight/*/brightness | xargs"
    try guest.sh(
      """
      modprobe bochs; mount -t tmpfs lights /sys/class/backlight; cd /sys/class/backlight; mkdir a b
      echo 4 >a/bl_power; echo 0 >a/brightness; echo 7 >a/max_brightness
      echo 0 >b/bl_power; echo 2 >b/brightness; echo 7 >b/max_brightness
      """)
    func values() throws -> String { try guest.sh(state) }
    try guest.sh("vitrine --listen --daemon --set display.backlight=no; vitrine send --wait")
    #expect(try values() == "4 0 0 2")
    try guest.quit()
    try guest.sh("vitrine --listen --daemon; vitrine send --wait")
    #expect(try values() == "0 0 4 2")
    try guest.quit()
    #expect(try values() == "0 0 4 2", "a successor needs the light too")
  }
}
