import Graphics

/// The picture of `@image` and the code of `@qr`, side by side.
struct PictureRow {
  // These sizes are in points.
  static let codeSide = 96.0
  private static let imageSide = 170.0
  private static let leastImageSide = 64.0
  private static let gap = 12.0
  /// A camera needs this many pixels for a module, and is glad of one more.
  private static let leastModuleSide = 2

  let pictures: [Picture]
  let stage: Stage

  /// The smallest side at which a picture is still of use.
  static func leastSide(of picture: Picture, on stage: Stage) -> Int {
    picture.moduleCount.map { $0 * leastModuleSide } ?? stage.metrics.points(leastImageSide)
  }

  /// Returns the pictures at their usual sizes, or as large as `box` allows.
  func block(within box: Size) -> Block {
    block(within: box) { picture in
      let usual = stage.metrics.points(
        picture.isQRCode ? PictureRow.codeSide : PictureRow.imageSide)
      return max(usual, (picture.moduleCount ?? 0) * (PictureRow.leastModuleSide + 1))
    }
  }

  func block(within box: Size, side: Int) -> Block { block(within: box) { _ in side } }

  /// Returns the pictures at their least sizes, or as large as `box` allows.
  func smallestBlock(within box: Size) -> Block {
    block(within: box) { PictureRow.leastSide(of: $0, on: stage) }
  }

  private func block(within box: Size, side: (Picture) -> Int) -> Block {
    guard !pictures.isEmpty else { return Block() }
    let gap = stage.pixels(PictureRow.gap)
    let share = Size(max(1, (box.width + gap) / pictures.count - gap), max(1, box.height))
    let sizes = pictures.map { $0.size(within: share, preferring: side($0)) }
    let blocks = zip(pictures, sizes).map { Block([Part(.picture, .picture($0), frame: Rect($1))]) }
    return .row(blocks, gap: gap, .middle)
  }
}
