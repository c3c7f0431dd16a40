import Graphics

/// The damage of the last frames, for bringing an older buffer up to date.
package struct DamageHistory {
  private var recent = InlineArray<3, Damage>(repeating: Damage())
  private var newest = 0
  private var count = 0

  package init() {}

  /// Notes a frame's damage, and returns what to paint into a buffer that is `age` frames old.
  @_optimize(speed)
  package mutating func repaint(_ damage: Damage, age: Int, whole: Rect) -> Damage {
    newest = (newest + 1) % recent.count
    recent[newest] = damage
    count = min(count + 1, recent.count)
    guard age >= 1, age <= count else { return Damage(whole) }
    var all = damage
    for index in 1..<age { all.add(recent[(newest + recent.count - index) % recent.count]) }
    return all
  }
}
