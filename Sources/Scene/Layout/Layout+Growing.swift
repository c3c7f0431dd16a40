import Graphics
import Model
import Settings

/// A whole screen as it has been laid out.
struct Arrangement {
  var block: Block
  /// This is nil if all has had room with the horizon in its usual place.
  var growth: Growth?
}

/// How a screen has made room. During work it is handed to the next layout, so that nothing sinks.
struct Growth {
  let concessions: [Concession]
  /// The height that is still missing after them, as it is for a list that must fold.
  let lack: Int
  let horizon: Int
  /// How far a theme's artwork has moved up, or nil if it is not in the way.
  let rise: Int?
}

// These methods lay out a screen that has more to say than there is room for below the usual horizon.
// The horizon rises, then concessions are made, and at last the body and the tray share what there is.
extension Layout {
  /// The room that a block is offered in order to learn how much it wants.
  static let boundless = 1 << 20
  private static let marginOfArtwork = 16.0
  /// Artwork that starts below this share of the height has the column above it.
  private static let lowArtwork = 0.55

  /// What the parts of the screen want under one choice of concessions.
  private struct Demand {
    /// The highest row for the horizon, and the height below it.
    let highest: Int
    let below: Int
    /// The top of all that stands at the bottom.
    let floor: Int

    var lack: Int { max(0, highest + below - floor) }
  }

  /// `usual` are the anchors of a screen with little to say.
  func grown(from usual: Anchors, after earlier: Growth?) -> Arrangement {
    if earlier?.rise == nil {
      let plain = grown(from: usual, after: earlier, clearing: .empty)
      guard isOnArtwork(plain.block) else { return plain }
    }
    let margin = -pixels(Layout.marginOfArtwork, tiny: 1)
    let box = artwork(logo: usual.logo ?? .empty).reduce(Rect.empty) { $0.union($1) }
    return grown(from: usual, after: earlier, clearing: box.inset(x: margin, y: margin))
  }

  private func grown(from usual: Anchors, after earlier: Growth?, clearing box: Rect) -> Arrangement
  {
    let isLow = Double(box.y) > Double(stage.screen.height) * Layout.lowArtwork
    let isBelowArtwork = !box.isEmpty && !isLow
    let end = min(
      isLow ? box.y : .max,
      proportions.kind == .round ? conceding([]).grownArea.bottom : stage.limits.bottom)
    let start =
      (earlier?.concessions ?? []) + (isBelowArtwork && earlier?.rise == nil ? [.smallTitle] : [])
    let wantedFloor = conceding([]).wantedFloor
    func demanded(after concessions: [Concession]) -> Demand {
      conceding(concessions).demand(usual, floor: min(end, wantedFloor))
    }
    var concessions = start
    var demand = demanded(after: start)
    // Trying the other concessions takes a layout each, and has been done if the lack is the same.
    if start != earlier?.concessions || demand.lack != earlier?.lack {
      concessions = start.settled(lacking: demand.lack) { demanded(after: $0).lack }
      if concessions != start { demand = demanded(after: concessions) }
    }
    let layout = conceding(concessions)

    let ceiling = max(demand.floor, demand.highest + layout.essentialHeight(of: demand.below))
    var bottom = layout.bottom(below: demand.lack > 0 ? ceiling : wantedFloor)
    let floor = min(end, bottom.floor)
    let lowest = max(demand.highest, floor - demand.below)
    var horizon = max(demand.highest, min(usual.horizon, lowest))
    // The room to spare is shared between the top and the bottom.
    if lowest < usual.horizon && (prompt == nil || !concessions.isEmpty) {
      horizon = (demand.highest + lowest) / 2
    }
    // A bar that the settings place stays there for as long as a list can fold.
    if isPlacedByHand && content.isAtWork && prompt == nil { horizon = usual.horizon }

    var band = Block()
    var rise = 0
    if isBelowArtwork {
      let above = demand.highest - layout.grownArea.y
      horizon = min(lowest, max(usual.horizon, box.bottom + above))
      horizon = max(demand.highest, min(horizon, earlier?.horizon ?? .max))
      rise = max(0, box.bottom + above - horizon)
      let margin = pixels(Layout.marginOfArtwork, tiny: 1)
      if rise > (stage.canRaiseArtwork ? max(0, box.y + margin - stage.limits.y) : margin) {
        let frame = stage.screen.rows(horizon - above - margin, .max)
        band = Block([Part(.tray, .fill(palette.ground), frame: frame)])
        rise = frame.height / 2
      }
      if !stage.canRaiseArtwork { rise = 0 }
    } else {
      horizon = max(min(horizon, demand.highest), min(horizon, earlier?.horizon ?? .max))
    }

    let anchors = layout.anchors(horizon: horizon, usual: usual)
    let body = layout.body(at: anchors, floor: floor)
    if let prompt {
      bottom.block = PromptLayout(layout, prompt).filling(bottom, below: body.size.height)
    }
    var logo = Block(layout.logoParts(at: anchors)).moved(y: -rise)
    logo.add(band)
    var screen = bottom.block.behind(logo: logo)
    for block in [layout.heading(at: anchors).block, body] { screen.add(block) }
    let growth = Growth(
      concessions: concessions, lack: demand.lack, horizon: horizon, rise: box.isEmpty ? nil : rise)
    return Arrangement(block: screen, growth: growth)
  }

  private func demand(_ usual: Anchors, floor: Int) -> Demand {
    let anchors = anchors(horizon: usual.horizon, usual: usual)
    let body = body(at: anchors, floor: Layout.boundless)
    let below = max(
      horizonReach, body.size.height - usual.horizon + gap(stage.isTiny || prompt != nil ? 0 : 4))
    return Demand(highest: grownArea.y + headingHeight, below: below, floor: floor)
  }

  /// How much of the body's `wanted` height goes before the tray's wishes.
  private func essentialHeight(of wanted: Int) -> Int {
    if let prompt { return PromptLayout(self, prompt).essentialHeight(of: wanted) }
    return content.isAtWork && !content.tasks.isEmpty
      ? min(wanted, horizonReach + statusHeight) : wanted
  }

  private var wantedFloor: Int {
    prompt.map { PromptLayout(self, $0).wantedFloor } ?? wantedFloorOfTray
  }

  /// Returns what stands at the bottom, which reaches no higher than `ceiling` if it can help it.
  private func bottom(below ceiling: Int) -> (block: Block, floor: Int) {
    prompt.map { PromptLayout(self, $0).bottom(below: ceiling) } ?? trayAndFooter(below: ceiling)
  }

  /// Returns what lies on the horizon and hangs below it.
  private func body(at anchors: Anchors, floor: Int) -> Block {
    if let prompt { return PromptLayout(self, prompt).body(at: anchors, floor: floor) }
    var body = Block(horizonParts(at: anchors))
    // A ring may reach far below the text that it holds.
    if bar.place != .onHorizon { body.size = Size(0, 0) }
    body.add(status(at: anchors, message: heading(at: anchors).message, floor: floor))
    return body
  }

  // MARK: Artwork

  /// Whether the settings place the column's own parts, which may then overlap anything.
  private var isPlacedByHand: Bool {
    [settings.title.place.y, settings.bar.place.y, settings.message.place.y].contains { $0 != nil }
  }

  /// The pictures that nothing is drawn on. A logo that the settings place is one.
  private func artwork(logo: Rect) -> [Rect] {
    if let box = stage.setArtwork { return [stage.directed(box)] }
    return [stage.directed(backdropArtwork)] + (settings.logo.place.y == nil ? [] : [logo])
  }

  func isOnArtwork(_ screen: Block) -> Bool {
    guard !isPlacedByHand || prompt != nil || stage.setArtwork != nil else { return false }
    let margin = prompt == nil ? 0 : -pixels(Layout.marginOfArtwork / 2, tiny: 0)
    let logo = screen.parts.first { $0.role == .logo }?.frame ?? .empty
    return artwork(logo: logo).contains { frame in
      let artwork = Part(.logo, .logo, frame: frame.inset(x: margin, y: margin))
      return !frame.isEmpty && screen.parts.contains { $0.overlaps(artwork) }
    }
  }
}
