import Graphics
import Settings

/// Blocks from top to bottom. The first block's gap does not count.
struct Stack {
  var blocks: [Block] = []

  /// The height of the blocks and of the gaps between them.
  var height: Int {
    let gaps = blocks.dropFirst().reduce(0) { $0 + $1.gap }
    return blocks.reduce(gaps) { $0 + $1.height }
  }

  /// The height that the stack has once every block has used up its reserve.
  var reservedHeight: Int {
    blocks.reduce(height) { $0 + $1.reserve }
  }

  /// Returns the parts at their places on the screen, with the stack centred in `area`.
  ///
  /// A block to which the settings give a y goes there, as far as `limits` allow, and takes the
  /// blocks below it along. The blocks above it are centred in the room that is left.
  ///
  /// For example, let the area be the rows 0..<400, and the blocks these:
  ///
  ///     block                gap  height  top  top if the bar's y is 300
  ///     title                     30      170  122
  ///     bar                  20   10      220  295
  ///     message (transient)  10   20      240  315
  ///
  /// Without the message the stack is 60 high, so it starts at (400 - 60) / 2 = 170, however long
  /// the message is. With the bar's centre at 300, the title is centred in the rows 0..<275.
  func arranged(in area: Rect, limits: Rect, metrics: Metrics) -> [Part] {
    let lastPinned = blocks.lastIndex { $0.place.y != nil }
    guard let lastPinned, let pinnedY = blocks[lastPinned].place.y else {
      return parts(top: centeredTop(in: area), in: area, limits: limits, metrics: metrics)
    }
    let pinned = blocks[lastPinned]
    let upper = Stack(blocks: Array(blocks[..<lastPinned]))
    let lower = Stack(blocks: Array(blocks[lastPinned...]))

    let wantedTop = metrics.down(pinnedY) - pinned.height / 2
    let top = max(limits.y, min(wantedTop, limits.bottom - lower.height))
    let upperArea = Rect(left: area.x, top: area.y, right: area.right, bottom: top - pinned.gap)
    return upper.arranged(in: upperArea, limits: limits, metrics: metrics)
      + lower.parts(top: top, in: area, limits: limits, metrics: metrics)
  }

  /// Returns the top that centres the steady blocks in `area`, or a higher one if the reserves
  /// would not fit below it.
  private func centeredTop(in area: Rect) -> Int {
    let steady = Stack(blocks: blocks.filter { !$0.isTransient })
    let heightToCenter = steady.blocks.isEmpty ? height : steady.height
    let centered = area.y + (area.height - heightToCenter) / 2
    return max(area.y, min(centered, area.bottom - reservedHeight))
  }

  /// Returns the parts with the stack's top at `top`. Each block is centred across `area` or at
  /// its own x, and is kept inside `limits`.
  private func parts(top: Int, in area: Rect, limits: Rect, metrics: Metrics) -> [Part] {
    var parts: [Part] = []
    var y = top
    for (index, block) in blocks.enumerated() {
      if index > 0 {
        y += block.gap
      }
      let bounds = block.parts.reduce(Rect.empty) { $0.union($1.frame) }
      let wantedX = block.place.x.map(metrics.across) ?? area.x + area.width / 2
      let x = max(limits.x - bounds.x, min(wantedX, limits.right - bounds.right))
      parts += block.parts.map { $0.moved(x: x, y: y) }
      y += block.height
    }
    return parts
  }
}
