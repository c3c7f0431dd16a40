import Graphics
import Model
import System

/// The percentage, with the words around it.
///
/// The ten digits are set once and stand in cells of equal width, so the label neither jitters nor
/// allocates as it counts.
struct PercentLabel {
  /// The words on one side of the number.
  private struct Affix {
    let text: TextBlock
    /// The width in pixels. Unlike the text's own width, it includes any leading spaces.
    let width: Int

    init(_ words: String, font: Font) {
      text = TextBlock(words, font: font)
      width = font.width(of: words)
    }
  }

  let font: Font
  let frame: Rect
  /// The digits from 0 to 9.
  private let digits: [TextBlock]
  private let cellWidth: Int
  private let prefix: Affix
  private let suffix: Affix
  /// The box that holds the ink of every digit, measured from the top left corner of its cell.
  private let digitInk: Rect
  /// The rows of the screen that any of the pieces reaches. Its columns mean nothing.
  private let inkRows: Rect

  /// Makes a label that is centred in `frame`. The number replaces `{percent}` in `pattern`, or
  /// comes first if the pattern has no such place.
  init(font: Font, frame: Rect, pattern: String) {
    let words = pattern.displayable().cut(at: "{percent}") ?? ("", pattern.displayable())
    let cellWidth = PercentLabel.widthOfWidestDigit(in: font)
    self.font = font
    self.frame = frame
    self.cellWidth = cellWidth
    digits = (0...9).map { TextBlock(String($0), font: font) }
    prefix = Affix(words.before, font: font)
    suffix = Affix(words.after, font: font)
    digitInk = digits.reduce(.empty) { ink, digit in
      ink.union(digit.ink.moved(x: (cellWidth - digit.size.width) / 2, y: 0))
    }
    inkRows = digitInk.union(prefix.text.ink).union(suffix.text.ink).moved(x: 0, y: frame.y)
  }

  /// Returns the box around all that is drawn for `percent`.
  func bounds(of percent: Int) -> Rect {
    var bounds = Rect.empty
    forEachPiece(of: percent) { piece, x in
      bounds = bounds.union(piece.ink.moved(x: x, y: frame.y))
    }
    return bounds
  }

  /// Returns a box around the pixels that differ between two percentages.
  func change(from old: Int, to new: Int) -> Rect {
    guard old != new else { return .empty }
    let onlyLastDigitDiffers = old / 10 == new / 10
    guard onlyLastDigitDiffers else { return bounds(of: old).union(bounds(of: new)) }
    let count = digitCount(of: new)
    let lastCellX = firstCellX(digitCount: count) + (count - 1) * cellWidth
    return digitInk.moved(x: lastCellX, y: frame.y)
  }

  func draw(_ percent: Int, with paint: Paint, on canvas: Canvas) {
    guard canvas.clip.y < inkRows.bottom, canvas.clip.bottom > inkRows.y else { return }
    forEachPiece(of: percent) { piece, x in
      piece.draw(on: canvas, x: x, y: frame.y, with: paint)
    }
  }

  private static func widthOfWidestDigit(in font: Font) -> Int {
    // Each digit is measured in a row of copies, because rounding a single digit's width up would
    // set small digits too far apart.
    let copies = 10
    let widths = (0...9).map { font.width(of: String(repeating: String($0), count: copies)) }
    return (widths.max() ?? 0) / copies
  }

  private func digitCount(of percent: Int) -> Int {
    if percent < 10 { return 1 }
    return percent < 100 ? 2 : 3
  }

  private func firstCellX(digitCount: Int) -> Int {
    let spareWidth = frame.width - prefix.width - digitCount * cellWidth - suffix.width
    return frame.x + spareWidth / 2 + prefix.width
  }

  /// Calls `body` with the prefix, the suffix and each digit, and with the x of its left edge.
  private func forEachPiece(of percent: Int, _ body: (TextBlock, Int) -> Void) {
    let count = digitCount(of: percent)
    let numberLeft = firstCellX(digitCount: count)
    let numberRight = numberLeft + count * cellWidth
    body(prefix.text, numberLeft - prefix.width)
    body(suffix.text, numberRight + suffix.width - suffix.text.size.width)

    var rest = percent
    for cell in (0..<count).reversed() {
      let digit = digits[rest % 10]
      body(digit, numberLeft + cell * cellWidth + (cellWidth - digit.size.width) / 2)
      rest /= 10
    }
  }
}
