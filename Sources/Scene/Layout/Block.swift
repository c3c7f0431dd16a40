import Graphics
import Settings

/// One thing on the screen, and its box.
package struct Part: Equatable {
  package enum Kind: Equatable {
    case text(TextBlock, isSecondary: Bool)
    case percent(Font)
    case mark(succeeded: Bool, onDisc: Bool)
    case bar(thickness: Int)
    case logo
    /// That of `@image`.
    case picture
  }

  package let kind: Kind
  package var frame: Rect

  /// Centred on x = 0, from y = 0 down.
  init(_ kind: Kind, size: Size) {
    self.kind = kind
    frame = Rect(size, x: -size.width / 2)
  }

  init(_ kind: Kind, frame: Rect) {
    self.kind = kind
    self.frame = frame
  }

  init(_ text: TextBlock, isSecondary: Bool = false) {
    self.init(.text(text, isSecondary: isSecondary), size: text.size)
  }

  func moved(x: Int = 0, y: Int = 0) -> Part { Part(kind, frame: frame.moved(x: x, y: y)) }
}

/// Parts that move together: one row of the layout, around x = 0.
struct Block {
  var parts: [Part]
  var height: Int
  /// To the block above.
  var gap: Int
  var place = Settings.Place()
  /// More height that it may come to need, which is kept free below the stack so that nothing
  /// above it has to move then.
  var reserve = 0
  /// It comes and goes, so the stack is centred without it.
  var isPassing = false

  init(_ parts: [Part], gap: Int, place: Settings.Place = Settings.Place()) {
    self.parts = parts
    self.gap = gap
    self.place = place
    height = parts.map { $0.frame.bottom }.max() ?? 0
  }
}

/// Blocks from top to bottom.
struct Stack {
  var blocks: [Block] = []

  private func sum(_ height: (Block) -> Int) -> Int {
    blocks.enumerated().reduce(0) { $0 + height($1.element) + ($1.offset > 0 ? $1.element.gap : 0) }
  }

  var height: Int { sum { $0.height } }
  var reservedHeight: Int { sum { $0.height + $0.reserve } }

  /// With its top at `top`. A block with an `x` of its own stays inside `limits`.
  func parts(top: Int, in area: Rect, limits: Rect, metrics: Metrics) -> [Part] {
    var y = top - (blocks.first?.gap ?? 0)
    return blocks.flatMap { block -> [Part] in
      let bounds = block.parts.reduce(Rect.empty) { $0.union($1.frame) }
      let wanted = block.place.x.map(metrics.across) ?? area.x + area.width / 2
      let x = max(limits.x - bounds.x, min(wanted, limits.right - bounds.right))
      y += block.gap + block.height
      return block.parts.map { $0.moved(x: x, y: y - block.height) }
    }
  }

  /// Centred in `area`. A block with a `y` of its own goes there and takes the blocks below it
  /// along; those above it are centred in the room that is left.
  func arranged(in area: Rect, limits: Rect, metrics: Metrics) -> [Part] {
    if let index = blocks.lastIndex(where: { $0.place.y != nil }), let y = blocks[index].place.y {
      let group = Stack(blocks: Array(blocks[index...]))
      let top = max(
        limits.y, min(metrics.down(y) - blocks[index].height / 2, limits.bottom - group.height))
      let above = Rect(
        left: area.x, top: area.y, right: area.right, bottom: top - blocks[index].gap)
      return Stack(blocks: Array(blocks[..<index])).arranged(
        in: above, limits: limits, metrics: metrics)
        + group.parts(top: top, in: area, limits: limits, metrics: metrics)
    }
    let steady = Stack(blocks: blocks.filter { !$0.isPassing })
    let centred = area.y + (area.height - (steady.blocks.isEmpty ? height : steady.height)) / 2
    let top = max(area.y, min(centred, area.bottom - reservedHeight))
    return parts(top: top, in: area, limits: limits, metrics: metrics)
  }
}
