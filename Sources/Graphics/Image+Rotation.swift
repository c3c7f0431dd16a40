extension Image {
  private typealias FourPixels = SIMD4<UInt32>

  /// Copies the top left `size` of this image, turned, to the top left of `result`. The rotation
  /// must not be `.none`.
  ///
  /// A quarter turn is a transposition, which makes each row a column. A right turn reads the
  /// source's rows from the bottom up, and a left turn writes the result's rows from the bottom up:
  ///
  ///     right:  1 2 3   read upward   4 5 6   transposed   4 1
  ///             4 5 6                 1 2 3                5 2
  ///                                                        6 3
  ///
  ///     left:   1 2 3   transposed    1 4   written upward   3 6
  ///             4 5 6                 2 5                    2 5
  ///                                   3 6                    1 4
  ///
  /// A half turn reads the rows from the bottom up, and reverses each of them.
  @_optimize(speed)
  func copy(_ size: Size, turned rotation: Rotation, into result: Image) {
    let source = pixels(row: 0)
    let target = result.pixels(row: 0)
    let sourceStep = pixelsPerRow
    let targetStep = result.pixelsPerRow

    if rotation == .half {
      for y in 0..<size.height {
        let sourceRow = source + (size.height - 1 - y) * sourceStep
        Image.reverse(size.width, from: sourceRow, to: target + y * targetStep)
      }
    } else if rotation == .right {
      let lastSourceRow = source + (size.height - 1) * sourceStep
      Image.transpose(size, from: lastSourceRow, step: -sourceStep, to: target, step: targetStep)
    } else {
      let lastTargetRow = target + (size.width - 1) * targetStep
      Image.transpose(size, from: source, step: sourceStep, to: lastTargetRow, step: -targetStep)
    }
  }

  /// Copies `count` pixels in reverse order, four at a time as far as possible.
  @_optimize(speed) @inline(never)
  private static func reverse(
    _ count: Int, from sourceRow: UnsafePointer<UInt32>, to targetRow: UnsafeMutablePointer<UInt32>
  ) {
    let groupCount = count >> 2
    let leftoverCount = count & 3
    var source = sourceRow + count
    var target = targetRow
    for _ in 0..<groupCount {
      source -= 4
      let group = UnsafeRawPointer(source).loadUnaligned(as: FourPixels.self)
      let reversed = FourPixels(group.w, group.z, group.y, group.x)
      UnsafeMutableRawPointer(target).storeBytes(of: reversed, as: FourPixels.self)
      target += 4
    }
    for x in 0..<leftoverCount {
      target[x] = source[-1 &- x]
    }
  }

  /// Copies each row of a source of `size` to a column of the target, in squares of 4x4 pixels as
  /// far as possible. A step is the number of pixels from one row to the next, and may be negative.
  @_optimize(speed) @inline(never)
  private static func transpose(
    _ size: Size, from sourceStart: UnsafeMutablePointer<UInt32>, step sourceStep: Int,
    to targetStart: UnsafeMutablePointer<UInt32>, step targetStep: Int
  ) {
    // The whole squares cover the size rounded down to multiples of four.
    let coveredWidth = size.width & ~3
    let coveredHeight = size.height & ~3
    for y in Swift.stride(from: 0, to: coveredHeight, by: 4) {
      var source = sourceStart + y * sourceStep
      var target = targetStart + y
      for _ in 0..<coveredWidth / 4 {
        func load(row: Int) -> FourPixels {
          UnsafeRawPointer(source + row &* sourceStep).loadUnaligned(as: FourPixels.self)
        }
        func store(row: Int, _ pixels: FourPixels) {
          UnsafeMutableRawPointer(target + row &* targetStep)
            .storeBytes(of: pixels, as: FourPixels.self)
        }
        let first = load(row: 0)
        let second = load(row: 1)
        let third = load(row: 2)
        let fourth = load(row: 3)
        store(row: 0, FourPixels(first.x, second.x, third.x, fourth.x))
        store(row: 1, FourPixels(first.y, second.y, third.y, fourth.y))
        store(row: 2, FourPixels(first.z, second.z, third.z, fourth.z))
        store(row: 3, FourPixels(first.w, second.w, third.w, fourth.w))
        source += 4
        target += targetStep &* 4
      }
    }

    // The pixels to the right of the squares and below them are copied one by one.
    for y in 0..<size.height {
      let firstLeftover = y < coveredHeight ? coveredWidth : 0
      for x in firstLeftover..<size.width {
        targetStart[x &* targetStep &+ y] = sourceStart[y &* sourceStep &+ x]
      }
    }
  }
}
