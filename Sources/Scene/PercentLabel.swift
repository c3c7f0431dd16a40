import Graphics
import Model
import System

/// The percentage. Its digits are set once and stand in cells of equal width, so it neither
/// jitters nor allocates as it counts.
struct PercentLabel {
  let font: Font
  let frame: Rect
  private let digits: [TextBlock]
  private let cell: Int
  /// The words on either side of the number, and their widths with any spaces.
  private let before: (text: TextBlock, width: Int)
  private let after: (text: TextBlock, width: Int)
  private let digitInk: Rect
  /// As high as any of its pieces reaches.
  private let rows: Rect

  /// `pattern` holds `{percent}`.
  init(font: Font, frame: Rect, pattern: String) {
    let words = pattern.displayable().cut(at: "{percent}") ?? ("", pattern.displayable())
    self.font = font
    self.frame = frame
    digits = (0...9).map { TextBlock(String($0), font: font) }
    // Measured in tens, since rounding one digit's width up would set small ones far apart.
    let cell =
      ((0...9).map { font.width(of: String(repeating: String($0), count: 10)) }.max() ?? 0) / 10
    self.cell = cell
    before = (TextBlock(words.before, font: font), font.width(of: words.before))
    after = (TextBlock(words.after, font: font), font.width(of: words.after))
    digitInk = digits.reduce(.empty) { $0.union($1.ink.moved(x: (cell - $1.size.width) / 2, y: 0)) }
    rows = digitInk.union(before.text.ink).union(after.text.ink).moved(x: 0, y: frame.y)
  }

  private func length(of percent: Int) -> Int { percent < 10 ? 1 : percent < 100 ? 2 : 3 }

  private func start(ofDigits count: Int) -> Int {
    frame.x + (frame.width - before.width - count * cell - after.width) / 2 + before.width
  }

  /// Calls `body` with each piece and its left edge.
  private func forEachPiece(of percent: Int, _ body: (TextBlock, Int) -> Void) {
    let count = length(of: percent)
    let left = start(ofDigits: count)
    body(before.text, left - before.width)
    body(after.text, left + count * cell + after.width - after.text.size.width)
    var rest = percent
    for place in (0..<count).reversed() {
      body(digits[rest % 10], left + place * cell + (cell - digits[rest % 10].size.width) / 2)
      rest /= 10
    }
  }

  func bounds(of percent: Int) -> Rect {
    var bounds = Rect.empty
    forEachPiece(of: percent) { bounds = bounds.union($0.ink.moved(x: $1, y: frame.y)) }
    return bounds
  }

  func change(from old: Int, to new: Int) -> Rect {
    guard old != new else { return .empty }
    guard old / 10 == new / 10 else { return bounds(of: old).union(bounds(of: new)) }
    let count = length(of: new)
    return digitInk.moved(x: start(ofDigits: count) + (count - 1) * cell, y: frame.y)
  }

  func draw(_ percent: Int, with paint: Paint, on canvas: Canvas) {
    guard canvas.clip.y < rows.bottom, canvas.clip.bottom > rows.y else { return }
    forEachPiece(of: percent) { $0.draw(on: canvas, x: $1, y: frame.y, with: paint) }
  }
}
