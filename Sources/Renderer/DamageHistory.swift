import Graphics

/// The damage of the last few frames, which is needed to bring an older buffer up to date.
///
/// When buffers take turns, each buffer has missed the frames that went into the others. Suppose
/// that there are two buffers, and that the frames 1 to 4 damage the rectangles A to D:
///
///     Frame  Damage  Buffer  Age                  What must be painted
///     1      A       first   0 (never painted)    the whole screen
///     2      B       second  0 (never painted)    the whole screen
///     3      C       first   2 (holds frame 1)    C and B
///     4      D       second  2 (holds frame 2)    D and C
///
/// A single buffer has the age 1, and needs only the new damage. The history holds three frames,
/// so a buffer that is older than that is painted whole.
package struct DamageHistory {
  /// The damage of the recent frames, as a ring.
  private var ring = InlineArray<3, Damage>(repeating: Damage())
  private var newestIndex = 0
  /// How many entries of the ring have been filled.
  private var count = 0

  package init() {}

  /// Notes a new frame's damage, and returns what to paint into a buffer that is `age` frames old.
  @_optimize(speed)
  package mutating func repaint(_ damage: Damage, age: Int, whole: Rect) -> Damage {
    newestIndex = (newestIndex + 1) % ring.count
    ring[newestIndex] = damage
    count = min(count + 1, ring.count)
    guard age >= 1, age <= count else { return Damage(whole) }

    var stale = damage
    for framesAgo in 1..<age {
      let index = (newestIndex + ring.count - framesAgo) % ring.count
      stale.add(ring[index])
    }
    return stale
  }
}
