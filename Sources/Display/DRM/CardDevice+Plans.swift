import CDRM
import Graphics
import Settings
import System

/// Joins what a card can do with what the settings ask for. Nothing here changes the card.
extension CardDevice {
  /// Returns nil if the connector has no mode.
  ///
  /// `keepsActiveMode` lets the screen stay in the mode that it shows already.
  func offer(
    for connector: Connector, in topology: Topology, settings: Settings.Display,
    keepsActiveMode: Bool
  ) -> Offer? {
    let screenSettings = settings.screen(named: connector.name)
    var showing: Offer.Showing?
    // An active mode that the monitor does not list is left over from another monitor.
    if let content = CRTCContent(of: connector.currentCRTC, on: file),
      connector.modes.contains(where: { $0.size == content.mode.size })
    {
      showing = Offer.Showing(
        crtc: connector.currentCRTC, mode: content.mode, format: content.format(on: file))
    }
    let activeMode = keepsActiveMode ? showing?.mode : nil
    guard let mode = connector.mode(for: screenSettings.mode ?? .current, active: activeMode) else {
      return nil
    }

    var offer = Offer(
      routes: topology.routes(to: connector), modes: connector.modes, wantedMode: mode)
    offer.showing = showing
    offer.quirk = quirk
    offer.prefers16Bits = prefers16Bits
    offer.calls = isAtomic ? .atomic : .legacy
    guard let wanted = screenSettings.format?.pixels else { return offer }
    if offer.routes.contains(where: { route in route.formats.contains { $0.pixels == wanted } }) {
      offer.wantedPixels = wanted
    } else {
      warnOnce("\(connector.name) lacks that pixel format; 'vitrine outputs' lists those it has")
    }
    return offer
  }

  func setup(for candidate: Candidate, on connector: Connector, settings: Settings.Display)
    -> KMSOutput.Setup
  {
    let quirk = quirk
    var setup = KMSOutput.Setup(
      name: connector.name, hertz: candidate.mode.hertz, format: candidate.format)
    setup.rotation = connector.rotation(settings: settings)
    setup.diagonal = connector.diagonal
    if quirk == .blackAndWhite {
      setup.tones = .blackAndWhite
    } else if settings.screen(named: connector.name).format == .rgb666 {
      setup.tones = candidate.format.pixels.bytes > 2 ? .sixBit : .full
    }
    if candidate.calls == .inPlace {
      setup.bufferCount = 1
    } else {
      setup.bufferCount = settings.buffers ?? (quirk == .uploadsWholeScreenOnFlip ? 1 : nil)
    }
    return setup
  }

  func scanout(for candidate: Candidate) throws(Errno) -> any KernelScanout {
    if candidate.calls == .atomic { return try AtomicScanout(card: file, candidate, quirk: quirk) }
    return LegacyScanout(card: file, candidate, quirk: quirk)
  }
}
