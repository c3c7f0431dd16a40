import System

/// Where a prompt's buttons and keys lie on the screen that is touched.
///
/// The renderer reports this once the prompt is visible. The session works out from it what a touch
/// means, so that the renderer never learns which keys make up a secret.
package struct TargetMap: Equatable, Sendable {
  package struct Target: Equatable, Sendable {
    package let press: Press
    package let columns: Range<Int>
    package let rows: Range<Int>

    package init(_ press: Press, columns: Range<Int>, rows: Range<Int>) {
      self.press = press
      self.columns = columns
      self.rows = rows
    }
  }

  /// The number of the prompt.
  package let prompt: Int64
  /// The size of the upright picture, in pixels.
  package let width: Int
  package let height: Int
  /// How often the picture is turned clockwise by a quarter, to lie on the panel.
  package let quarterTurns: Int
  package let targets: [Target]
  /// How many pages the question's detail takes on this screen.
  package var pageCount = 1

  package init(prompt: Int64, width: Int, height: Int, quarterTurns: Int, targets: [Target]) {
    self.prompt = prompt
    self.width = max(1, width)
    self.height = max(1, height)
    self.quarterTurns = quarterTurns
    self.targets = targets
  }

  /// Returns where a spot of the panel lies in the upright picture.
  package func upright(_ spot: Spot) -> Spot {
    switch quarterTurns {
    case 1: Spot(spot.y, 1 - spot.x)
    case 2: Spot(1 - spot.x, 1 - spot.y)
    case 3: Spot(1 - spot.y, spot.x)
    default: spot
    }
  }

  package func press(at spot: Spot) -> Press? {
    let x = min(width - 1, Int(spot.x.asShare * Double(width)))
    let y = min(height - 1, Int(spot.y.asShare * Double(height)))
    return targets.first { $0.columns.contains(x) && $0.rows.contains(y) }?.press
  }

  /// Returns the choice that lies next to another in a straight line, if there is one.
  package func choice(_ direction: Press.Direction, of index: Int) -> Int? {
    guard let from = targets.first(where: { $0.press == .choose(index) }) else { return nil }
    var nearest: (index: Int, distance: Int)?
    for target in targets {
      guard case .choose(let other) = target.press else { continue }
      let across = target.columns.lowerBound - from.columns.lowerBound
      let down = target.rows.lowerBound - from.rows.lowerBound
      let distance =
        switch direction {
        case .up: across == 0 ? -down : 0
        case .down: across == 0 ? down : 0
        case .left: down == 0 ? -across : 0
        case .right: down == 0 ? across : 0
        }
      if distance > 0 && distance < nearest?.distance ?? .max { nearest = (other, distance) }
    }
    return nearest?.index
  }
}
