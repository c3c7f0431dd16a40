/// What a search has made of one device, or of one connector of a card.
struct Verdict {
  enum Outcome {
    /// The text tells how.
    case used(String)
    /// Nothing is wrong, but the display is not wanted or has no screen.
    case passedOver(String)
    /// The device leads to a screen that has a better way.
    case duplicate(String)
    /// The device cannot be opened, or is of no use.
    case unusable(String)
    /// Another program is DRM master.
    case taken(String)
    /// There is a screen, but every way of showing on it has failed.
    case refused(String)
  }

  let device: String
  let connector: String?
  var outcome: Outcome
  /// Why a better way was not possible, if a display is used in a poorer way than was wanted.
  var setback: String?
  /// Whether the driver could not be asked beforehand, and so may still refuse.
  var isUntested = false

  init(device: String, connector: String? = nil, _ outcome: Outcome) {
    self.device = device
    self.connector = connector
    self.outcome = outcome
  }

  /// Why the display is not used, or nil if it is.
  var objection: String? {
    switch outcome {
    case .used: nil
    case .passedOver(let text), .duplicate(let text): text
    case .unusable(let text), .taken(let text), .refused(let text): text
    }
  }

  /// What this verdict adds to the explanation of a missing picture, if anything.
  var reason: String? {
    if case .duplicate = outcome { return nil }
    // The text for a whole device names that device itself.
    guard let connector, let objection else { return objection }
    return "\(connector): \(objection)"
  }

  /// What the user should hear even though there is a picture, or nil if all is as wanted.
  var warning: String? {
    if case .refused = outcome { return reason }
    guard case .used(let way) = outcome, let setback else { return nil }
    return "\(connector ?? device) uses \(way), because \(setback)"
  }

  var isTaken: Bool {
    guard case .taken = outcome else { return false }
    return true
  }

  var isRefused: Bool {
    guard case .refused = outcome else { return false }
    return true
  }
}
