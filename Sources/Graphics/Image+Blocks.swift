extension Image {
  /// The side of the equal square blocks that this is made of, such as a QR code's modules.
  package var blockSize: Int {
    func divisor(_ a: Int, _ b: Int) -> Int { b == 0 ? a : divisor(b, a % b) }
    var side = divisor(size.width, size.height)
    for y in 0..<size.height where side > 1 {
      let row = pixels(row: y)
      let above = pixels(row: max(0, y - 1))
      for x in 0..<size.width {
        if row[x] != above[x] { side = divisor(side, y) }
        if x > 0 && row[x] != row[x - 1] { side = divisor(side, x) }
      }
    }
    return side
  }

  /// With each block of `block` pixels a side made `side` pixels a side, and no smoothing.
  package func resizingBlocks(of block: Int, to side: Int) -> Image {
    let result = Image(size: Size(size.width / block * side, size.height / block * side))
    for y in 0..<result.size.height {
      let from = pixels(row: y / side * block)
      let to = result.pixels(row: y)
      for x in 0..<result.size.width { to[x] = from[x / side * block] }
    }
    return result
  }
}
