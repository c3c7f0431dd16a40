/// Copies a block of pixels, turned, to another place.
struct TurningLoops {
  private typealias FourPixels = SIMD4<UInt32>

  enum Direction {
    case right
    case half
    case left
  }

  let direction: Direction
  /// The size of the block before it is turned.
  let width: Int
  let height: Int
  let source: UnsafeMutablePointer<UInt32>
  /// A step is the number of pixels from one row to the next.
  let sourceStep: Int
  let target: UnsafeMutablePointer<UInt32>
  let targetStep: Int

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
  func turn() {
    switch direction {
    case .half:
      for y in 0..<height {
        let sourceRow = source + (height - 1 - y) * sourceStep
        TurningLoops.reverse(width, from: sourceRow, to: target + y * targetStep)
      }
    case .right:
      let lastSourceRow = source + (height - 1) * sourceStep
      transpose(from: lastSourceRow, step: -sourceStep, to: target, step: targetStep)
    case .left:
      let lastTargetRow = target + (width - 1) * targetStep
      transpose(from: source, step: sourceStep, to: lastTargetRow, step: -targetStep)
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

  /// Copies each row of the source to a column of the target, in squares of 4x4 pixels as
  /// far as possible. The steps may be negative.
  @_optimize(speed) @inline(never)
  private func transpose(
    from sourceStart: UnsafeMutablePointer<UInt32>, step sourceStep: Int,
    to targetStart: UnsafeMutablePointer<UInt32>, step targetStep: Int
  ) {
    // The whole squares cover the size rounded down to multiples of four.
    let coveredWidth = width & ~3
    let coveredHeight = height & ~3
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
    for y in 0..<height {
      let firstLeftover = y < coveredHeight ? coveredWidth : 0
      for x in firstLeftover..<width {
        targetStart[x &* targetStep &+ y] = sourceStart[y &* sourceStep &+ x]
      }
    }
  }
}
