import Graphics

/// What a theme draws to show a boot's progress. A recording of that would lie, so a bar is taken out, and
/// anything else stands still.
struct ProgressParts {
  /// The two values at which the theme is played.
  static let early = 0.1
  static let late = 0.9
  /// No part of a bar is higher than this share of the screen.
  private static let flatShare = 0.07

  /// The performance without its bar.
  private(set) var performance: Performance
  /// The largest filled part of that bar, if there is one.
  private(set) var fill: Placement?
  /// Whether anything but a bar follows the progress.
  private(set) var hasOthers = false

  init(early: Performance, late: Performance, on screen: Size, gallery: Gallery) {
    performance = early
    let count = min(early.ticks.count, late.ticks.count)
    guard count > 0 else { return }
    let before = early.ticks[count - 1]
    let after = late.ticks[count - 1]
    let driven = Array(Set(before).symmetricDifference(after))
    let tallest = Int(Double(screen.height) * ProgressParts.flatShare)
    func isFlat(_ rect: Rect) -> Bool { rect.height <= tallest && rect.width >= 2 * rect.height }
    let bar =
      isFlat(gallery.box(around: driven))
      ? driven : driven.filter { isFlat(gallery.frame(of: $0)) }
    let zone = gallery.box(around: bar)
    let others = Set(driven).subtracting(bar)
    hasOthers = !others.isEmpty
    fill = after.filter(bar.contains).max {
      gallery.frame(of: $0).area < gallery.frame(of: $1).area
    }

    // A logo that appears with the progress must not be missing for good.
    func ink(_ shown: [Placement]) -> Double {
      gallery.ink(of: shown.filter(others.contains))
    }
    if ink(before) < ink(after) / 2 { performance = late }
    guard !zone.isEmpty else { return }
    // A track lies under the fill, and the dots that are still dark lie beside it.
    let rows = Rect(screen).rows(zone.y - tallest / 8, zone.bottom + tallest / 8)
    let wallpaper = gallery.wallpaper(among: before, on: Rect(screen))
    performance.ticks = performance.ticks.map { shown in
      shown.filter {
        let frame = gallery.frame(of: $0)
        return frame.height > tallest || wallpaper.contains($0)
          || !(frame.intersects(zone) || rows.contains(frame))
      }
    }
  }
}

extension Gallery {
  /// A rough measure of how much there is to see.
  func ink(of placements: [Placement]) -> Double {
    placements.reduce(0) { $0 + Double(frame(of: $1).area) * Double($1.opacity) / 255 }
  }
}
