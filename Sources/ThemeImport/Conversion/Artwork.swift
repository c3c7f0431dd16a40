import Graphics

/// The pixels that catch the eye, in the columns in which vitrine writes. A faint glow and the soft shapes
/// of a wallpaper are not among them.
struct Artwork {
  /// What lies behind the artwork, which decides what counts.
  enum Ground {
    /// Any clear edge counts, and so does the inside of a shape.
    case plain(Image)
    /// Any clear edge counts.
    case wallpaper
    /// Only a sharp edge counts. This is for a wallpaper that has the artwork in front of it.
    case texture
  }

  private static let columnShare = 0.6
  /// An edge is sharp, or at least clear, if a channel changes by so much over two pixels.
  private static let sharpEdge = 60
  private static let clearEdge = 20
  /// A row counts from two sharp edges on, or from this many clear ones.
  private static let leastClearEdges = 8
  /// A bar and a message need these shares of the screen's height, above and below the bar's middle.
  private static let roomAboveBar = 0.05
  private static let roomBelowBar = 0.135
  /// A bar stands no higher than this if it can choose.
  private static let usualHeightOfBar = 0.65
  /// A title must have room above it.
  private static let highestStrip = 0.25
  /// Text may lie on a few stars or a thin line, if they cover no more than this share of its strip.
  private static let toleratedShare = 0.006

  private let screen: Rect
  private let columns: Rect
  /// Each row's part of the artwork, which is empty for most, and the number of its edges.
  private var rows: [(part: Rect, edges: Int)]

  init(on size: Size) {
    screen = Rect(size)
    columns = screen.centering(Size(Int(Double(size.width) * Artwork.columnShare), size.height))
    rows = [(part: Rect, edges: Int)](repeating: (.empty, 0), count: size.height)
  }

  /// Looks at the part `area` of the screen.
  @_optimize(speed)
  mutating func add(_ image: Image, showing area: Rect, on ground: Ground) {
    let part = area.intersection(columns)
    guard !part.isEmpty else { return }
    var least = Artwork.clearEdge
    if case .texture = ground { least = Artwork.sharpEdge }
    for y in part.y..<part.bottom {
      let row = image.pixels(row: y - area.y)
      let above = image.pixels(row: max(0, y - area.y - 2))
      var plain: UInt32?
      if case .plain(let colors) = ground { plain = colors.pixels(row: y)[0] }
      var found = Rect.empty
      var edges = 0
      var weight = 0
      for x in part.x..<part.right {
        let pixel = row[x - area.x]
        let contrast = max(
          difference(pixel, row[max(0, x - area.x - 2)]), difference(pixel, above[x - area.x]),
          difference(pixel, plain ?? pixel) / 2)
        guard contrast >= least else { continue }
        edges += 1
        weight += contrast >= Artwork.sharpEdge ? Artwork.leastClearEdges / 2 : 1
        found = Rect(left: found.isEmpty ? x : found.x, top: y, right: x + 1, bottom: y + 1)
      }
      guard weight >= Artwork.leastClearEdges else { continue }
      rows[y] = (rows[y].part.union(found), max(rows[y].edges, edges))
    }
  }

  var box: Rect { box(above: screen.bottom) }

  func box(above y: Int) -> Rect { rows[..<y].reduce(.empty) { $0.union($1.part) } }

  /// The rows that a bar and a message can have: below all the artwork, or else in its calmest strip.
  /// This is nil if the artwork must make room.
  var freeStrip: (rows: Rect, bar: Int)? {
    func pixels(_ share: Double) -> Int { Int(Double(screen.height) * share) }
    let above = pixels(Artwork.roomAboveBar)
    let height = above + pixels(Artwork.roomBelowBar)
    func strip(from top: Int) -> (Rect, Int) { (columns.rows(top, top + height), top + above) }
    let lowest = screen.height - height
    let belowAll = max(box.bottom, pixels(Artwork.usualHeightOfBar) - above)
    if belowAll <= lowest { return strip(from: belowAll) }
    let counts = (0...lowest).map { top in
      top < pixels(Artwork.highestStrip)
        ? .max : rows[top..<top + height].reduce(0) { $0 + $1.edges }
    }
    guard let least = counts.min(), let last = counts.lastIndex(of: least),
      Double(least) <= Artwork.toleratedShare * Double(columns.width * height)
    else { return nil }
    let first = counts[...last].lastIndex { $0 != least }.map { $0 + 1 } ?? 0
    return strip(from: (first + last) / 2)
  }

  /// The part of the screen in which vitrine's words will most likely stand.
  var placeOfText: Rect { freeStrip?.rows ?? columns.rows(screen.height * 3 / 4, screen.height) }
}
