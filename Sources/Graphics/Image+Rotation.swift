extension Image {
  private typealias Four = SIMD4<UInt32>

  /// Copies the top left `size` of this, turned, to the top left of `result`.
  @_optimize(speed)
  func copy(_ size: Size, turned rotation: Rotation, into result: Image) {
    let from = pixels(row: 0)
    let to = result.pixels(row: 0)
    let fromStride = stride / 4
    let toStride = result.stride / 4
    guard rotation != .half else {
      for y in 0..<size.height {
        Image.reverse(
          size.width, from: from + (size.height - 1 - y) * fromStride, to: to + y * toStride)
      }
      return
    }
    // A quarter turn is a transposition that reads or writes its rows from the bottom up.
    let isRight = rotation == .right
    Image.transpose(
      size, from: isRight ? from + (size.height - 1) * fromStride : from,
      step: isRight ? -fromStride : fromStride, to: isRight ? to : to + (size.width - 1) * toStride,
      step: isRight ? toStride : -toStride)
  }

  @_optimize(speed) @inline(never)
  private static func reverse(
    _ count: Int, from: UnsafePointer<UInt32>, to: UnsafeMutablePointer<UInt32>
  ) {
    var source = from + count
    var target = to
    for _ in 0..<count >> 2 {
      source -= 4
      let four = UnsafeRawPointer(source).loadUnaligned(as: Four.self)
      UnsafeMutableRawPointer(target).storeBytes(
        of: Four(four.w, four.z, four.y, four.x), as: Four.self)
      target += 4
    }
    for x in 0..<count & 3 { target[x] = source[~x] }
  }

  @_optimize(speed) @inline(never)
  private static func transpose(
    _ size: Size, from: UnsafeMutablePointer<UInt32>, step fromStep: Int,
    to: UnsafeMutablePointer<UInt32>, step toStep: Int
  ) {
    let wholeWidth = size.width & ~3
    let wholeHeight = size.height & ~3
    for y in Swift.stride(from: 0, to: wholeHeight, by: 4) {
      var source = from + y * fromStep
      var target = to + y
      for _ in 0..<wholeWidth / 4 {
        func load(_ row: Int) -> Four {
          UnsafeRawPointer(source + row &* fromStep).loadUnaligned(as: Four.self)
        }
        func store(_ row: Int, _ four: Four) {
          UnsafeMutableRawPointer(target + row &* toStep).storeBytes(of: four, as: Four.self)
        }
        let a = load(0)
        let b = load(1)
        let c = load(2)
        let d = load(3)
        store(0, Four(a.x, b.x, c.x, d.x))
        store(1, Four(a.y, b.y, c.y, d.y))
        store(2, Four(a.z, b.z, c.z, d.z))
        store(3, Four(a.w, b.w, c.w, d.w))
        source += 4
        target += toStep &* 4
      }
    }
    for y in 0..<size.height {
      for x in (y < wholeHeight ? wholeWidth : 0)..<size.width {
        to[x &* toStep &+ y] = from[y &* fromStep &+ x]
      }
    }
  }
}
