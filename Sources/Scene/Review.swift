import Graphics
import Model
import Settings
import System

/// Finds what would look wrong on a screen of one size, although the settings are valid.
package struct Review {
  /// A contrast counts as enough if it is rounded up to enough in a message.
  private static let contrastTolerance: Float = 0.05

  /// One sentence for each thing that the user should look at.
  package private(set) var doubts: [String] = []
  private var faintRoles: [Part.Role] = []

  package init(_ settings: Settings, _ assets: Assets, size: Size) {
    assets.warnsOfMissingGlyph = false
    findMissingCharacters(settings, assets)
    findUnknownPlaceholders(settings)
    for image in assets.images { doubts += image.doubts }

    let isTurned = (settings.display.all.rotation ?? 0) % 180 != 0
    let screen = Scene.Surface(
      size: isTurned ? Size(size.height, size.width) : size,
      isOneBit: settings.display.all.format == .mono)
    let scene = Scene(on: screen, settings: settings, assets: assets)
    let timeline = Timeline(settings: settings, start: 0)
    for state in Review.sampleStates(settings) {
      timeline.update(to: state, at: 0)
      _ = scene.advance(to: timeline.restingMoment, of: timeline)
      // A band hides what lies behind it. Outside `layout.artwork`, a logo is only a backdrop.
      let logo = scene.parts.first { $0.role == .logo }?.frame ?? .empty
      let hasBand = scene.parts.contains {
        if case .fill = $0.kind { $0.role == .tray && $0.frame.intersects(logo) } else { false }
      }
      let clearsLogo = settings.layout.artwork != nil || hasBand
      findOverlaps(in: scene.parts.filter { $0.role != .logo || !clearsLogo }, size: size)
      guard let background = scene.background, !screen.isOneBit else { continue }
      for part in scene.parts { checkContrast(of: part, among: scene.parts, on: background) }
    }
  }

  /// One job in each of its states, with the settings' own title and message where they have any.
  private static func sampleStates(_ settings: Settings) -> [Screen] {
    var board = Board(ProgressState())
    let title = settings.title.text.isEmpty ? "Installing update" : settings.title.text
    let message = settings.message.text.isEmpty ? "Writing the system image" : settings.message.text
    board.state.apply(.title(title), at: 0)
    let events: [Event] = [.busy(message), .progress(Position(0.62)), .done(), .fail()]
    return events.map { event in
      board.state.apply(event, at: 0)
      return Screen(board)
    }
  }

  private mutating func note(_ doubt: String) {
    if !doubts.contains(doubt) { doubts.append(doubt) }
  }

  private mutating func findUnknownPlaceholders(_ settings: Settings) {
    // Braces around anything but one word are meant as they are, as in JSON.
    for name in settings.inAllStates.flatMap({ $0.templates }).flatMap(Machine.placeholders)
    where Machine.known(name) == nil && !name.utf8.contains(where: "\":, ".utf8.contains) {
      note("{\(name)} is shown as it is; only {address} and {hostname} are filled in")
    }
  }

  private mutating func findMissingCharacters(_ settings: Settings, _ assets: Assets) {
    var missing: [Unicode.Scalar] = []
    for settings in settings.inAllStates {
      let fonts = assets.fonts(for: settings)
      let headings = [settings.title.text, settings.words[.done], settings.words[.failed]]
      for text in settings.texts {
        let set = headings.contains(text) ? fonts.bold : fonts.regular
        for character in set.missingCharacters(in: text) where !missing.contains(character) {
          missing.append(character)
        }
      }
    }
    guard !missing.isEmpty else { return }
    note(Assets.complaint(aboutMissing: missing))
    let words = settings.words
    let fonts = assets.fonts(for: settings).regular
    if let font = words.neededFont,
      words.all.contains(where: { !fonts.missingCharacters(in: $0).isEmpty })
    {
      note("words.language = \(words.language) needs a font such as \(font)")
    }
  }

  private mutating func checkContrast(of part: Part, among parts: [Part], on background: Background)
  {
    guard !faintRoles.contains(part.role), let least = background.contrast(of: part, among: parts),
      least < Color.readableContrast - Review.contrastTolerance
    else { return }
    faintRoles.append(part.role)
    let ratio = Double(least).decimal(places: 1)
    note(
      "the \(part.role.rawValue) has a contrast of \(ratio):1 with its background; text needs 4.5:1"
    )
  }

  private mutating func findOverlaps(in parts: [Part], size: Size) {
    for (index, part) in parts.enumerated() {
      for earlier in parts[..<index] where part.overlaps(earlier) {
        note("at \(size.text), the \(part.role.rawValue) and the \(earlier.role.rawValue) overlap")
      }
    }
  }
}

extension Part {
  /// Whether two parts cover each other, although they are not meant to.
  package func overlaps(_ other: Part) -> Bool {
    guard role != other.role, role != .tray, other.role != .tray, ink.intersects(other.ink) else {
      return false
    }
    return !holds(other) && !other.holds(self)
  }

  /// Whether this is a round bar or a tile, and `other` lies inside its circle.
  private func holds(_ other: Part) -> Bool {
    guard case .bar = kind, frame.width == frame.height else { return false }
    if other.role == .logo || other.role == .caption { return frame.contains(other.ink) }
    let disc = Annulus(in: frame, inset: 0, thickness: 0)
    return disc.distanceToFarthestCorner(of: other.ink) <= disc.outerRadius
  }
}
