import System

/// The source pixels that make up one result pixel along one axis, and their weights.
///
/// The weights form a tent that is as wide as the scale needs, so that shrinking skips no source
/// pixel and enlarging is bilinear.
private struct Taps {
  /// No weight is smaller than this, so the sum that the weights are divided by is never 0.
  private static let smallestWeight = 1e-6

  /// The index of the first source pixel.
  let first: Int
  /// The weights of the source pixels from `first` on, which add up to 1.
  let weights: [Float]

  init(resultIndex: Int, sourceCount: Int, resultCount: Int) {
    let ratio = Double(sourceCount) / Double(resultCount)
    let center = (Double(resultIndex) + 0.5) * ratio - 0.5
    let reach = max(1, ratio)
    first = max(0, Int(floorOf: center - reach) + 1)
    let last = max(first, min(sourceCount - 1, Int(ceilingOf: center + reach) - 1))
    let heights = (first...last).map { index in
      let distance = abs(Double(index) - center)
      return Float(max(Taps.smallestWeight, 1 - distance / reach))
    }
    let sum = heights.reduce(0, +)
    weights = heights.map { $0 / sum }
  }

  /// The index of the last source pixel.
  var last: Int { first + weights.count - 1 }

  /// Returns the result pixel that these taps make of a source row.
  @inline(__always)
  func blend(_ row: UnsafeMutableBufferPointer<SIMD4<Float>>) -> SIMD4<Float> {
    var sum = SIMD4<Float>.zero
    var index = first
    for weight in weights {
      sum += row[index] * weight
      index &+= 1
    }
    return sum
  }
}

/// Scales a picture whose rows arrive one by one, from the top down.
///
/// Each source row is scaled to the result's width, and is then added to the result rows that it
/// has a share in. A result row is open from its first source row to its last, and only the open
/// rows are held in floating point.
///
/// For example, when four rows shrink to two, the tents are centred on 0.5 and 2.5, and reach two
/// rows to either side:
///
///     source row   weight in result row 0   weight in result row 1
///     0            3/7, and the row opens
///     1            3/7                      1/7, and the row opens
///     2            1/7, and it is written   3/7
///     3                                     3/7, and it is written
struct RowScaler {
  /// Blue, green, red and alpha, each in 0...255. The colours are premultiplied, so that the colour
  /// of a transparent pixel cannot bleed into its neighbours.
  private typealias Levels = SIMD4<Float>

  let image: Image
  private let columnTaps: [Taps]
  private let rowTaps: [Taps]
  /// The newest source row, at its own width and at the result's width.
  private var sourceRow: [Levels]
  private var scaledRow: [Levels]
  /// The sums so far of the open result rows, which follow the written ones.
  private var openRows: [[Levels]] = []
  private var writtenCount = 0

  init(from source: Size, to result: Size, keeping kept: Rect) {
    image = Image(size: kept.size)
    columnTaps = (kept.x..<kept.right).map {
      Taps(resultIndex: $0, sourceCount: source.width, resultCount: result.width)
    }
    rowTaps = (kept.y..<kept.bottom).map {
      Taps(resultIndex: $0, sourceCount: source.height, resultCount: result.height)
    }
    sourceRow = [Levels](repeating: .zero, count: source.width)
    scaledRow = [Levels](repeating: .zero, count: kept.width)
  }

  /// Takes the RGBA pixels of the source row `y`.
  @_optimize(speed)
  mutating func add(_ pixels: UnsafePointer<RGBA>, y: Int) {
    openRows(startingBy: y)
    guard !openRows.isEmpty else { return }
    scaleToResultWidth(pixels)
    addToOpenRows(y: y)
    writeRows(endingAt: y)
  }

  @inline(__always)
  private mutating func openRows(startingBy y: Int) {
    var next = writtenCount + openRows.count
    while next < rowTaps.count && rowTaps[next].first <= y {
      openRows.append([Levels](repeating: .zero, count: scaledRow.count))
      next += 1
    }
  }

  @inline(__always)
  private mutating func scaleToResultWidth(_ pixels: UnsafePointer<RGBA>) {
    let usedColumns = (columnTaps.first?.first ?? 0)...(columnTaps.last?.last ?? 0)
    sourceRow.withUnsafeMutableBufferPointer { source in
      for x in usedColumns {
        let rgba = pixels[x]
        let opacity = Float(rgba.w) / 255
        source[x] = Levels(Float(rgba.z), Float(rgba.y), Float(rgba.x), 255) * opacity
      }
      scaledRow.withUnsafeMutableBufferPointer { scaled in
        for x in scaled.indices { scaled[x] = columnTaps[x].blend(source) }
      }
    }
  }

  @inline(__always)
  private mutating func addToOpenRows(y: Int) {
    for index in openRows.indices {
      let taps = rowTaps[writtenCount + index]
      let weight = taps.weights[y - taps.first]
      openRows[index].withUnsafeMutableBufferPointer { sums in
        scaledRow.withUnsafeBufferPointer { scaled in
          for x in sums.indices { sums[x] += scaled[x] * weight }
        }
      }
    }
  }

  @inline(__always)
  private mutating func writeRows(endingAt y: Int) {
    while !openRows.isEmpty && rowTaps[writtenCount].last == y {
      let sums = openRows.removeFirst()
      let target = image.pixels(row: writtenCount)
      for (x, levels) in sums.enumerated() {
        target[x] = packPixel(levels)
      }
      writtenCount += 1
    }
  }
}
