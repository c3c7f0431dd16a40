import System

/// Goes through the ranked steps of a card until each connector has one that works.
///
/// A candidate can still fail once it is used. Its setback is then added here, and the walk is made
/// again. Each setback rules at least one candidate out, so this comes to an end.
package struct Walk {
  /// What has been refused, in order. The first for each connector is the one to tell the user.
  package var setbacks: [Setback] = []

  package init() {}

  /// Calls `use` for one candidate after another, and leaves out those that are ruled out or whose
  /// connector, CRTC or plane is taken. `taken` holds the routes that are in use already.
  ///
  /// `standIn` is called if the card's fbdev is the best that is left, with the offer that it is to
  /// replace. It returns whether that has worked.
  package mutating func run(
    _ offers: [Offer], taken: [Route], use: (Candidate) -> Setback?, standIn: (Offer) -> Bool
  ) {
    var taken = taken
    for step in rankedSteps(for: offers.map { withCallsThatWork($0) }) {
      switch step {
      case .scanout(let candidate):
        let isFree = !taken.contains { $0.sharesAnything(with: candidate.route) }
        guard isFree, !setbacks.contains(where: { $0.rulesOut(candidate) }) else { continue }
        if let setback = use(candidate) {
          setbacks.append(setback)
        } else {
          taken.append(candidate.route)
        }
      case .standIn:
        guard taken.isEmpty, let offer = offers.first(where: { consoleCanShow(on: $0) }) else {
          continue
        }
        if standIn(offer) { return }
      }
    }
  }

  /// The setbacks of one connector. A flip that has only needed a modeset is no news.
  func setbacks(ofConnector id: UInt32) -> [Setback] {
    setbacks.filter { setback in
      let neededModeset = setback.candidate.takeover == .flip && setback.stage == .firstFrame
      return setback.candidate.route.connector == id && (setback.isLackOfMemory || !neededModeset)
    }
  }

  private func setbacks(of offer: Offer) -> [Setback] {
    offer.routes.first.map { setbacks(ofConnector: $0.connector) } ?? []
  }

  private func withCallsThatWork(_ offer: Offer) -> Offer {
    let failedCalls = setbacks(of: offer).filter { $0.stage == .laterFrames }
      .map { $0.candidate.calls }
    let allowedCalls = Calls.allCases.drop { $0 != offer.calls }
    var result = offer
    result.calls = allowedCalls.first { !failedCalls.contains($0) } ?? .inPlace
    return result
  }

  /// A driver that refuses our mode has refused the console's too, unless the screen is lit.
  private func consoleCanShow(on offer: Offer) -> Bool {
    offer.showing != nil || setbacks(of: offer).contains { $0.isLackOfMemory }
  }
}
