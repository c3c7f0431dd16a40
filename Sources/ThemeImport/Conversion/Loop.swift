import Graphics

/// One round of a logo's motion.
struct Loop {
  /// Motion that never comes round is cut to a loop of at most this length.
  private static let longestCutSeconds = 6
  /// A round counts as whole if its ends differ by this share of what two ticks usually do.
  private static let tolerance = 0.04
  private static let comparedTicks = 40

  let ticks: [[Placement]]
  /// Whether the logo jumps at the round's end.
  let isCut: Bool

  /// Finds the round in the second half of `all`.
  init(in all: [[Placement]], ticksPerSecond: Int, gallery: Gallery) {
    let half = all.count / 2
    let exact = (1..<half + 1).first { period in
      (all.count - half..<all.count).allSatisfy { all[$0] == all[$0 - period] }
    }
    let (length, isCut) =
      exact.map { ($0, false) } ?? Loop.nearestRound(in: all, ticksPerSecond, gallery)
    let round = all.suffix(length)
    ticks = Array(round)
    self.isCut = isCut
  }

  private static func nearestRound(in all: [[Placement]], _ ticksPerSecond: Int, _ gallery: Gallery)
    -> (length: Int, isCut: Bool)
  {
    let half = all.count / 2
    guard half > ticksPerSecond else { return (all.count, all.count > 1) }
    let samples = stride(from: all.count - 1, to: half, by: -max(1, half / comparedTicks))
    let jumps = (ticksPerSecond / 2...half).dropFirst().map { period in
      (
        period: period,
        size: samples.reduce(0) { $0 + gallery.distance(from: all[$1], to: all[$1 - period]) }
      )
    }
    let usual = jumps.reduce(0) { $0 + $1.size } / Double(jumps.count)
    // Motion that does come round has first gone far away. Slow motion has small jumps anyway.
    let returned = jumps.drop { $0.size < usual }.drop { $0.size > usual * tolerance }
    if let best = returned.prefix(while: { $0.size <= usual * tolerance }).min(by: {
      $0.size < $1.size
    }) {
      return (best.period, false)
    }
    let short = jumps.filter { $0.period <= longestCutSeconds * ticksPerSecond }
    let calmest = short.min { $0.size / Double($0.period + 1) < $1.size / Double($1.period + 1) }
    return (calmest?.period ?? half, true)
  }
}

extension Gallery {
  /// A rough measure of how much changes between two ticks.
  fileprivate func distance(from first: [Placement], to second: [Placement]) -> Double {
    guard first.count == second.count else { return ink(of: first) + ink(of: second) }
    return zip(first, second).reduce(0) { sum, pair in
      let (old, new) = pair
      let area = frame(of: old)
      let moved = Double(abs(old.x - new.x) + abs(old.y - new.y)) / Double(max(1, area.width))
      let faded = abs(Double(old.opacity) - Double(new.opacity)) / 255
      return sum + Double(area.area) * min(1, moved + faded + difference(old.picture, new.picture))
    }
  }

  /// This is from 0 to 1.
  private func difference(_ first: ID, _ second: ID) -> Double {
    guard first != second else { return 0 }
    guard case .turned(let one, let oneSteps) = recipe(of: first),
      case .turned(let other, let otherSteps) = recipe(of: second), one == other
    else { return 1 }
    let apart = abs(oneSteps - otherSteps)
    return 4 * Double(min(apart, Gallery.stepsInTurn - apart)) / Double(Gallery.stepsInTurn)
  }
}
