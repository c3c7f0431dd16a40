import System

/// The FriBidi library, which finds the direction that each character of a text is written in.
struct FriBidi {
  /// A `FriBidiParType`, which is the base direction of a paragraph.
  typealias Direction = UInt32
  /// A `FriBidiLevel`, which tells how deeply a character is nested in changes of direction. An
  /// even level runs from left to right, and an odd level from right to left.
  typealias Level = Int8

  private typealias Unused = UnsafeMutableRawPointer?
  private typealias LogicalToVisual =
    @convention(c) (
      _ text: UnsafePointer<UInt32>, _ count: Int32, _ direction: UnsafeMutablePointer<Direction>,
      _ visualText: Unused, _ visualPositions: Unused, _ logicalPositions: Unused,
      _ levels: UnsafeMutablePointer<Level>
    ) -> Level

  /// `FRIBIDI_PAR_ON` has FriBidi take the direction from the first letter that has a strong one.
  static let undecidedDirection: Direction = 0x40
  /// This is `FRIBIDI_PAR_RTL`.
  static let rightToLeft: Direction = 0x111

  private let logicalToVisual: LogicalToVisual

  /// Loads the library.
  init() throws(Failure) {
    logicalToVisual = try SharedLibrary("libfribidi.so.0").function("fribidi_log2vis")
  }

  /// Returns the level of each code point. An undecided `direction` is replaced with the text's.
  func levels(of codePoints: [UInt32], direction: inout Direction) -> [Level] {
    var levels = [Level](repeating: 0, count: codePoints.count)
    _ = logicalToVisual(codePoints, Int32(codePoints.count), &direction, nil, nil, nil, &levels)
    return levels
  }
}
