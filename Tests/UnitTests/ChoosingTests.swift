import CDRM
import Display
import Foundation
import Graphics
import System
import Testing

private func mode(_ width: UInt16, _ height: UInt16) -> Mode {
  var raw = drmModeModeInfo()
  raw.hdisplay = width
  raw.vdisplay = height
  return Mode(raw: raw)
}

private let uhd = mode(3840, 2160)
private let fullHD = mode(1920, 1080)
private let hd = mode(1280, 720)
private let deep = ScanoutFormat.all.first { $0.name == "xrgb8888" }!
private let shallow = ScanoutFormat.all.first { $0.name == "rgb565" }!

/// Connector 1 reaches the CRTCs 40 and 41. Each CRTC has a plane with the same number.
private func offer(
  connector: UInt32 = 1, crtcs: [UInt32] = [40, 41], showing: ScanoutFormat? = nil
)
  -> Offer
{
  let routes = crtcs.map {
    Route(connector: connector, crtc: $0, plane: $0, formats: [deep, shallow])
  }
  var offer = Offer(routes: routes, modes: [fullHD, uhd, hd], wantedMode: fullHD)
  offer.showing = showing.map { Offer.Showing(crtc: crtcs[0], mode: fullHD, format: $0) }
  return offer
}

private func words(_ candidate: Candidate) -> String {
  "\(candidate.mode.size.height) \(candidate.format.name) \(candidate.route.crtc) \(candidate.takeover)"
    + (candidate.calls == .atomic ? "" : " \(candidate.calls)")
}

/// Walks against a driver that `refuses` some candidates, and returns what is used in the end.
private func outcome(
  _ offers: [Offer], after setbacks: [Setback] = [], hasFbdev: Bool = true,
  refuses: (Candidate) -> Setback? = { _ in nil }
) -> [String] {
  var used: [String] = []
  var walk = Walk()
  walk.setbacks = setbacks
  walk.run(offers, taken: []) { candidate in
    let setback = refuses(candidate)
    if setback == nil { used.append(words(candidate)) }
    return setback
  } standIn: { _ in
    if hasFbdev { used.append("fbdev") }
    return hasFbdev
  }
  return used
}

private func refusing(_ isRefused: @escaping (Candidate) -> Bool) -> (Candidate) -> Setback? {
  { isRefused($0) ? Setback($0, at: .firstFrame, Errno(EINVAL)) : nil }
}

private func memory(_ bytes: Int) -> (Candidate) -> Setback? {
  { $0.byteCount > bytes ? Setback($0, at: .buffer, Errno(ENOMEM)) : nil }
}

@Suite struct ChoosingTests {
  @Test func theWholeOrder() {
    let steps = rankedSteps(for: [offer(crtcs: [40], showing: shallow)]).map { step in
      guard case .scanout(let candidate) = step else { return "fbdev" }
      return words(candidate)
    }
    #expect(
      steps == [
        "1080 xrgb8888 40 flip", "1080 rgb565 40 flip", "1080 xrgb8888 40 modeset",
        "1080 rgb565 40 modeset", "fbdev", "720 xrgb8888 40 modeset", "720 rgb565 40 modeset",
        "2160 xrgb8888 40 modeset", "2160 rgb565 40 modeset", "1080 xrgb8888 40 modeset legacy",
      ])
  }

  /// A buffer of 1920x1080 has 8,294,400 bytes at 32 bits, and one of 1280x720 has 3,686,400.
  @Test(arguments: [
    (8_294_400, true, ["1080 xrgb8888 40 modeset"]), (8_294_399, true, ["1080 rgb565 40 modeset"]),
    (4_000_000, true, ["fbdev"]), (4_000_000, false, ["720 xrgb8888 40 modeset"]),
    (2_000_000, false, ["720 rgb565 40 modeset"]), (1_000_000, false, []),
  ])
  func littleMemory(bytes: Int, hasFbdev: Bool, expected: [String]) {
    #expect(outcome([offer()], hasFbdev: hasFbdev, refuses: memory(bytes)) == expected)
  }

  @Test func aSizeThatHasFailedIsNotAskedForAgain() {
    var asked: [Int] = []
    _ = outcome([offer()], hasFbdev: false) { candidate in
      asked.append(candidate.byteCount)
      return memory(0)(candidate)
    }
    #expect(asked == [8_294_400, 4_147_200, 3_686_400, 1_843_200])
  }

  /// One of the RK3399's two CRTCs takes at most 2560 pixels across.
  @Test func anotherCRTCComesBeforeAnotherMode() {
    var wide = offer()
    wide.wantedMode = uhd
    let driver = refusing { $0.route.crtc == 40 && $0.mode.size.width > 2560 }
    #expect(outcome([wide], refuses: driver) == ["2160 xrgb8888 41 modeset"])
    let panel = offer(connector: 2, crtcs: [41])
    #expect(
      outcome([panel, wide], refuses: driver)
        == ["1080 xrgb8888 41 modeset", "1080 xrgb8888 40 modeset"])
  }

  @Test func theConsoleStandsInForARefusedModeOnlyIfItIsLit() {
    let driver = refusing { $0.mode == fullHD }
    #expect(outcome([offer()], refuses: driver) == ["720 xrgb8888 40 modeset"])
    #expect(outcome([offer(showing: deep)], refuses: driver) == ["fbdev"])
  }

  @Test func theFormatThatIsShowingIsKeptWhereAnotherWouldBlankOrGarble() {
    var console = offer(showing: shallow)
    let pl111 = refusing { $0.takeover == .flip && $0.format != shallow }
    #expect(outcome([console]) == ["1080 xrgb8888 40 flip"])
    #expect(outcome([console], refuses: pl111) == ["1080 rgb565 40 flip"])
    for driver in ["mxsfb-drm", "imx-lcdif", "hdlcd", "aspeed-gfx-drm", "arcpgu", "tilcdc"] {
      console.quirk = Quirk(driver: driver, deviceDescription: "")
      #expect(outcome([console]) == ["1080 rgb565 40 flip"], "\(driver)")
    }
    console.quirk = .setsFormatOnlyAtPowerOn
    console.wantedPixels = .xrgb8888
    #expect(outcome([console]) == ["1080 xrgb8888 40 modeset"])
  }

  @Test func failingFramesLeadToOlderCallsAndThenToFbdev() throws {
    var setbacks: [Setback] = []
    var seen: [String] = []
    for _ in 0..<4 {
      var used: Candidate?
      seen += outcome([offer(showing: deep)], after: setbacks) { candidate in
        used = candidate
        return nil
      }
      if let used { setbacks.append(Setback(used, at: .laterFrames, Errno(EINVAL))) }
    }
    let flip = "1080 xrgb8888 40 flip"
    #expect(seen == [flip, flip + " legacy", flip + " inPlace", "fbdev"])
  }

  @Test(arguments: [
    ("ssd130x", "OF_COMPATIBLE_0=solomon,ssd1306", Quirk.blackAndWhite),
    ("ssd130x", "OF_COMPATIBLE_0=solomon,ssd1327", .none), ("repaper", "", .blackAndWhite),
    ("sharp_memory_display", "", .blackAndWhite), ("st7571", "", .blackAndWhite),
  ])
  func oneBitPanelsAreKnownByName(driver: String, description: String, quirk: Quirk) {
    #expect(Quirk(driver: driver, deviceDescription: description) == quirk)
  }

  @Test func anST7571ThatIsSetUpForGreysKeepsThem() {
    #expect(Quirk(driver: "st7571", deviceDescription: "") { $0 == "sitronix,grayscale" } == .none)
  }

  /// The kernel's fbcon.rst counts quarter turns clockwise, and `DRM_MODE_ROTATE_90` is
  /// anticlockwise.
  @Test(arguments: [
    ("quiet", 0, 0), ("fbcon=rotate:2", 0, 180), ("fbcon=map:0,rotate:1", 180, 90),
    ("fbcon=rotate:1 fbcon=rotate:3", 0, 270), ("fbcon=rotate:9", 90, 90),
    ("video=DSI-1:800x480@60,rotate=180", 0, 180), ("video=DSI-1:rotate=90", 0, 270),
    ("video=DSI-1:rotate=180", 90, 270), ("video=DSI-11:rotate=180", 0, 0),
    ("video=800x480,rotate=180", 0, 180), ("video=DSI-1:e video=rotate=180", 0, 0),
    ("video=DSI-1:rotate=45", 0, 0), ("-- fbcon=rotate:2", 0, 0), ("\"fbcon=rotate:2\"", 0, 180),
  ])
  func thePictureIsTurnedAsTheConsoleIs(commandLine: String, panel: Int, expected: Int) {
    let found = KernelRotation(commandLine)
      .rotation(ofConnector: "DSI-1", panel: Rotation(rawValue: panel)!)
    #expect(found.rawValue == expected)
  }

  @Test func whatAFramebufferDeviceIsFor() {
    let devices = [
      ("DISP3 BG", "fb@0", nil), ("DISP3 FG", "fb@0", nil), ("DISP3 BG - DI1", "fb@1", nil),
      ("OSD FB", "osd", nil), ("OSD FB", "osd", nil), ("fb_ili9341", "spi0.0", nil),
      ("fb_ili9341", "spi0.1", nil), ("panel-mipi-dbid", "spi1.0", "card1"),
      ("EFI VGA", "efi", nil),
    ].map { FramebufferIdentity(path: "/dev/fb", driver: $0.0, hardware: $0.1, card: $0.2) }
    let roles = devices.indices.map { devices[$0].role(after: Array(devices[..<$0])) }
    #expect(
      roles == [.panel, .overlay, .panel, .panel, .overlay, .panel, .panel, .emulated, .firmware])
  }

  /// i915's backlight lies under its connector, so its path has "/drm/" in it.
  @Test(arguments: [
    ("change", "backlight", false), ("add", "backlight", true), ("change", "drm", true),
    ("add", "graphics", true), ("add", "drm_dp_aux_dev", false),
  ])
  func whichAnnouncementsCauseASearch(action: String, subsystem: String, expected: Bool) {
    let path = "/devices/pci0000:00/0000:00:02.0/drm/card0/card0-eDP-1/thing"
    let text = "\(action)@\(path)\0ACTION=\(action)\0DEVPATH=\(path)\0SUBSYSTEM=\(subsystem)\0"
    #expect(DeviceEvents.concernsDisplay(Array(text.utf8)[...]) == expected)
  }
}
