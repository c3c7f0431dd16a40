import Graphics

/// One entry in the list of what to try on a card.
package enum Step: Equatable {
  case scanout(Candidate)
  /// Leave the card alone, and draw in the console's own buffer through fbdev. That takes no memory
  /// and no modeset.
  case standIn
}

/// Returns all ways of showing on a card, with the best first. This asks the kernel nothing.
///
/// 1. Each connector in the mode that it should have, without a blank and then with one.
/// 2. The console's buffer, through fbdev.
/// 3. Each connector in its other modes: first the smaller ones, then the larger ones.
/// 4. The legacy modeset, which a few drivers take although they refuse every atomic commit.
package func rankedSteps(for offers: [Offer]) -> [Step] {
  let faithful = offers.flatMap { $0.flips + $0.modesets(to: $0.wantedAndShowingModes) }
  let makeshifts = offers.flatMap { $0.modesets(to: $0.otherModes) + $0.lastResort }
  return faithful.map { .scanout($0) } + [.standIn] + makeshifts.map { .scanout($0) }
}

extension Offer {
  /// The candidates that keep the CRTC and the mode that are showing.
  fileprivate var flips: [Candidate] {
    guard let showing, showing.mode == wantedMode,
      let route = routes.first(where: { $0.crtc == showing.crtc }),
      let best = rankedFormats(on: route).first
    else { return [] }
    var formats: [ScanoutFormat] = []
    // Only an atomic commit can be asked beforehand whether another format needs a modeset.
    let canChangeFormat = calls == .atomic && quirk != .setsFormatOnlyAtPowerOn
    if canChangeFormat || best == showing.format { formats.append(best) }
    if let kept = showing.format, kept != best, wantedPixels == nil, route.formats.contains(kept) {
      formats.append(kept)
    }
    return formats.map {
      Candidate(route: route, mode: wantedMode, format: $0, takeover: .flip, calls: calls)
    }
  }

  /// The candidates for these modes. Another CRTC comes before a poorer format.
  fileprivate func modesets(to modes: [Mode]) -> [Candidate] {
    let formatsOfRoutes = routes.map { rankedFormats(on: $0) }
    var candidates: [Candidate] = []
    for mode in modes {
      for rank in ScanoutFormat.all.indices {
        for (route, formats) in zip(routes, formatsOfRoutes) where rank < formats.count {
          let format = formats[rank]
          // A second format of the same depth is worth a try only for the mode that is wanted.
          let repeatsDepth = formats[..<rank].contains { $0.pixels.bytes == format.pixels.bytes }
          guard mode == wantedMode || !repeatsDepth else { continue }
          candidates.append(
            Candidate(route: route, mode: mode, format: format, takeover: .modeset, calls: calls))
        }
      }
    }
    return candidates
  }

  fileprivate var wantedAndShowingModes: [Mode] {
    guard let mode = showing?.mode, mode != wantedMode else { return [wantedMode] }
    return [wantedMode, mode]
  }

  /// The modes that are no larger than the wanted one from the top down, and then the others from
  /// the bottom up.
  fileprivate var otherModes: [Mode] {
    let tried = wantedAndShowingModes
    let rest = modes.filter { !tried.contains($0) }
    let smaller = rest.filter { $0.pixelCount <= wantedMode.pixelCount }
    let larger = rest.filter { $0.pixelCount > wantedMode.pixelCount }
    // The kernel lists the preferred mode first, and the others by falling size.
    return smaller + larger.reversed()
  }

  fileprivate var lastResort: [Candidate] {
    guard calls == .atomic else { return [] }
    var legacyOffer = self
    legacyOffer.calls = .legacy
    return Array(legacyOffer.modesets(to: [wantedMode]).prefix(1))
  }
}
