import Graphics
import Model

/// Parts that move together, from back to front. Blocks are put into rows and columns, which are
/// blocks again, and a whole screen is one too.
///
/// The parts are placed as if the block's top left corner were at (0, 0).
struct Block {
  /// Where a block stands in room that it does not fill.
  enum Position {
    case start
    case middle
    case end

    func offset(of length: Int, in room: Int) -> Int {
      switch self {
      case .start: 0
      case .middle: (room - length) / 2
      case .end: room - length
      }
    }
  }

  var parts: [Part] = []
  var size = Size(0, 0)
  var touchable: [(press: Press, frame: Rect)] = []
  /// Whether words that matter have been cut or left out.
  var hasLoss = false
  /// Whether something is shown a page at a time, and time turns the pages.
  var turnsPages = false
  /// The number of pages of a question's detail, which the person turns.
  var detailPages = 1

  /// Makes empty room.
  init(width: Int = 0, height: Int = 0) { size = Size(max(0, width), max(0, height)) }

  /// Makes a block that reaches as far as these parts do.
  init(_ parts: [Part]) {
    self.parts = parts
    for part in parts where !part.frame.isEmpty {
      size = Size(max(size.width, part.frame.right), max(size.height, part.frame.bottom))
    }
  }

  /// Makes a block of words that matter.
  init(essential part: Part) {
    self.init([part])
    hasLoss = part.isCut
  }

  var isEmpty: Bool { size == Size(0, 0) }

  // MARK: Putting blocks together

  /// Lays `other` over this block with its corner at (`x`, `y`), and grows to hold it.
  mutating func add(_ other: Block, x: Int = 0, y: Int = 0) {
    parts += other.parts.map { $0.moved(x: x, y: y) }
    touchable += other.touchable.map { ($0.press, $0.frame.moved(x: x, y: y)) }
    hasLoss = hasLoss || other.hasLoss
    turnsPages = turnsPages || other.turnsPages
    detailPages = max(detailPages, other.detailPages)
    guard !other.isEmpty else { return }
    size = Size(max(size.width, x + other.size.width), max(size.height, y + other.size.height))
  }

  /// Stacks blocks from the top. An empty one gets no gap.
  static func column(_ blocks: [Block], gap: Int = 0, _ position: Position = .start) -> Block {
    let width = blocks.map { $0.size.width }.max() ?? 0
    var column = Block()
    for block in blocks {
      column.add(
        block, x: position.offset(of: block.size.width, in: width),
        y: column.isEmpty ? 0 : column.size.height + gap)
    }
    return column
  }

  /// Lines blocks up from the start. An empty one gets no gap.
  static func row(_ blocks: [Block], gap: Int = 0, _ position: Position = .start) -> Block {
    let height = blocks.map { $0.size.height }.max() ?? 0
    var row = Block()
    for block in blocks {
      row.add(
        block, x: row.isEmpty ? 0 : row.size.width + gap,
        y: position.offset(of: block.size.height, in: height))
    }
    return row
  }

  /// Lines blocks up in as many rows of at most `width` as they need.
  static func flow(_ blocks: [Block], width: Int, gap: Size) -> Block {
    var rows: [Block] = []
    for block in blocks {
      if let last = rows.last, last.size.width + gap.width + block.size.width <= width {
        rows[rows.count - 1] = row([last, block], gap: gap.width)
      } else {
        rows.append(block)
      }
    }
    return column(rows, gap: gap.height)
  }

  // MARK: Changing one block

  /// This block in a box of another size, which it may stick out of. A side that is nil stays.
  func boxed(width: Int? = nil, height: Int? = nil, _ position: Position = .middle) -> Block {
    let box = Size(width ?? size.width, height ?? size.height)
    var boxed = moved(
      x: position.offset(of: size.width, in: box.width),
      y: Position.middle.offset(of: size.height, in: box.height))
    boxed.size = box
    return boxed
  }

  /// This block with room around it, unless it is empty.
  func padded(x: Int = 0, y: Int = 0) -> Block {
    isEmpty ? self : boxed(width: size.width + 2 * x, height: size.height + 2 * y)
  }

  func moved(x: Int = 0, y: Int = 0) -> Block {
    var moved = Block()
    moved.add(self, x: x, y: y)
    return moved
  }

  /// This block on a ground of its own size.
  func backed(by kind: Part.Kind) -> Block {
    var backed = self
    backed.parts.insert(Part(.tray, kind, frame: Rect(size)), at: 0)
    return backed
  }

  /// Mirrors everything if the stage is mirrored.
  func directed(on stage: Stage) -> Block {
    var directed = self
    directed.parts = parts.map { Part($0.role, $0.kind, frame: stage.directed($0.frame)) }
    directed.touchable = touchable.map { ($0.press, stage.directed($0.frame)) }
    return directed
  }
}

/// Shares things of these heights out among pages of the height `room`. Each page gets at least one.
func pages(ofHeights heights: [Int], room: Int) -> [Range<Int>] {
  var pages: [Range<Int>] = []
  var start = 0
  var used = 0
  for (index, height) in heights.enumerated() {
    if index > start && used + height > room {
      pages.append(start..<index)
      start = index
      used = 0
    }
    used += height
  }
  return pages + [start..<heights.count]
}
