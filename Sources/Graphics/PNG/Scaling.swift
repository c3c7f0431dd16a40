import System

/// The source pixels that make up one result pixel along one axis: a tent as wide as the scale
/// needs, so that shrinking skips none and enlarging is bilinear.
private struct Taps {
  let first: Int
  let weights: [Float]

  init(result index: Int, from source: Int, to result: Int) {
    let ratio = Double(source) / Double(result)
    let center = (Double(index) + 0.5) * ratio - 0.5
    let reach = max(1, ratio)
    first = max(0, Int(floorOf: center - reach) + 1)
    let last = max(first, min(source - 1, Int(ceilingOf: center + reach) - 1))
    let raw = (first...last).map { Float(max(1e-6, 1 - abs(Double($0) - center) / reach)) }
    let sum = raw.reduce(0, +)
    weights = raw.map { $0 / sum }
  }

  var last: Int { first + weights.count - 1 }
}

extension PNGReader {
  /// Premultiplied, so that the colour of a transparent pixel cannot bleed into its neighbours.
  @inline(__always)
  private static func levels(_ rgba: SIMD4<UInt8>) -> SIMD4<Float> {
    let opacity = Float(rgba.w) / 255
    return SIMD4(Float(rgba.z), Float(rgba.y), Float(rgba.x), 255) * opacity
  }

  /// The part `kept` of the picture as it is when scaled to `scaled`.
  @_optimize(speed)
  package func image(scaledTo scaled: Size, keeping kept: Rect? = nil) throws(Failure) -> Image {
    let kept = kept ?? Rect(scaled)
    let image = Image(size: kept.size)
    let columns = (kept.x..<kept.right).map { Taps(result: $0, from: size.width, to: scaled.width) }
    let rows = (kept.y..<kept.bottom).map { Taps(result: $0, from: size.height, to: scaled.height) }
    var source = [SIMD4<Float>](repeating: .zero, count: size.width)
    var narrowed = [SIMD4<Float>](repeating: .zero, count: kept.width)
    // The sums of the result rows that have begun and not ended, from row `finished` on.
    var open: [[SIMD4<Float>]] = []
    var finished = 0

    try forEachRow { y, rgba in
      while finished + open.count < rows.count && rows[finished + open.count].first <= y {
        open.append([SIMD4<Float>](repeating: .zero, count: kept.width))
      }
      guard !open.isEmpty else { return }
      for x in source.indices { source[x] = PNGReader.levels(rgba[x]) }
      for x in columns.indices {
        var sum = SIMD4<Float>.zero
        var index = columns[x].first
        for weight in columns[x].weights {
          sum += source[index] * weight
          index += 1
        }
        narrowed[x] = sum
      }
      for index in open.indices {
        let weight = rows[finished + index].weights[y - rows[finished + index].first]
        for x in narrowed.indices { open[index][x] += narrowed[x] * weight }
      }
      while !open.isEmpty && rows[finished].last == y {
        let row = image.pixels(row: finished)
        for (x, levels) in open.removeFirst().enumerated() { row[x] = packPixel(levels) }
        finished += 1
      }
    }
    return image
  }
}
