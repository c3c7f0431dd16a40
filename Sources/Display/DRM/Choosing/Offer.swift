import Graphics

/// All that is known about one connector before anything is tried on it.
package struct Offer {
  /// What the connector shows already, whichever program has set that up.
  package struct Showing {
    let crtc: UInt32
    let mode: Mode
    /// This is nil if vitrine cannot draw in the format, or if the kernel does not tell it.
    let format: ScanoutFormat?

    package init(crtc: UInt32, mode: Mode, format: ScanoutFormat?) {
      self.crtc = crtc
      self.mode = mode
      self.format = format
    }
  }

  /// The ways to the connector, with the best first.
  package var routes: [Route]
  /// The modes that the screen lists.
  package var modes: [Mode]
  /// The mode that the settings ask for.
  package var wantedMode: Mode
  /// The pixel format that the settings ask for, or nil if they leave it open.
  package var wantedPixels: PixelFormat?
  package var showing: Showing?
  package var quirk = Quirk.none
  package var prefers16Bits = false
  /// The best calls that the driver has and the settings allow.
  package var calls = Calls.atomic

  package init(routes: [Route], modes: [Mode], wantedMode: Mode) {
    self.routes = routes
    self.modes = modes
    self.wantedMode = wantedMode
  }

  /// The formats that the route's plane takes, with the best first.
  func rankedFormats(on route: Route) -> [ScanoutFormat] {
    let best = bestPixels(among: route.formats)
    return route.formats.filter { $0.pixels == best } + route.formats.filter { $0.pixels != best }
  }

  private func bestPixels(among formats: [ScanoutFormat]) -> PixelFormat {
    if let wantedPixels { return wantedPixels }
    let showingPixels = showing?.format?.pixels
    if quirk == .setsFormatOnlyAtPowerOn, let showingPixels { return showingPixels }
    let hasBothDepths = [PixelFormat.rgb565, .xrgb8888].allSatisfy { pixels in
      formats.contains { $0.pixels == pixels }
    }
    if quirk == .maySwapRedAndBlue && hasBothDepths { return showingPixels ?? .rgb565 }
    // A driver that prefers 16 bits would only cut 32 bits down to 16, without dither.
    return prefers16Bits ? .rgb565 : .xrgb8888
  }
}
