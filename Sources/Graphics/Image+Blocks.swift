extension Image {
  /// The side, in pixels, of the largest equal squares of one colour that this image is made of,
  /// such as a QR code's modules. The side is 1 for an image that has no such blocks.
  package var blockSize: Int {
    // The side must divide the width, the height, and each position at which the colour changes.
    var side = greatestCommonDivisor(size.width, size.height)
    for y in 0..<size.height where side > 1 {
      let row = pixels(row: y)
      let rowAbove = pixels(row: max(0, y - 1))
      for x in 0..<size.width {
        if row[x] != rowAbove[x] {
          side = greatestCommonDivisor(side, y)
        }
        if x > 0 && row[x] != row[x - 1] {
          side = greatestCommonDivisor(side, x)
        }
      }
    }
    return side
  }

  /// Returns a copy in which each block has a side of `newSide` pixels instead of `oldSide`.
  /// Nothing is smoothed.
  package func resizingBlocks(of oldSide: Int, to newSide: Int) -> Image {
    let result = Image(size: Size(size.width / oldSide * newSide, size.height / oldSide * newSide))
    for y in 0..<result.size.height {
      let source = pixels(row: y / newSide * oldSide)
      let target = result.pixels(row: y)
      for x in 0..<result.size.width {
        target[x] = source[x / newSide * oldSide]
      }
    }
    return result
  }
}

private func greatestCommonDivisor(_ first: Int, _ second: Int) -> Int {
  second == 0 ? first : greatestCommonDivisor(second, first % second)
}
