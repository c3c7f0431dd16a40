import Graphics
import Model
import System

/// How the percentage is set.
package struct PercentFace: Equatable {
  enum Alignment {
    case left
    case center
    case right
  }

  /// The number replaces `{percent}` in this text, or comes first if there is no such place.
  let pattern: String
  let digits: Font
  /// The font of the words around the number.
  let sign: Font
  let color: Color
  let signColor: Color
  let alignment: Alignment

  var words: (before: String, after: String) {
    pattern.displayable().cut(at: "{percent}") ?? ("", pattern.displayable())
  }

  /// A small sign stands this many pixels away from the digits.
  var signGap: Int { sign.size < digits.size ? sign.size / 8 : 0 }
}

/// The percentage, with the words around it.
///
/// The digits stand in cells of equal width, so the label does not jitter as it counts. All ten are
/// set at the start, so it does not allocate either.
final class PercentLabel: Element {
  /// The words on one side of the number.
  private struct Affix {
    let text: TextBlock
    /// The width in pixels. Unlike the text's own width, it includes any leading spaces.
    let width: Int

    init(_ words: String, face: PercentFace) {
      text = TextBlock(words, font: face.sign)
      width = words.isEmpty ? 0 : face.sign.width(of: words) + face.signGap
    }
  }

  private let face: PercentFace
  private let frame: Rect
  /// The digits from 0 to 9.
  private let digits: [TextBlock]
  private let cellWidth: Int
  private let prefix: Affix
  private let suffix: Affix
  private let paint: Paint
  private let signPaint: Paint
  /// The box that holds the ink of every digit, measured from the top left corner of its cell.
  private let digitInk: Rect
  private var percent = 0
  private(set) var bounds = Rect.empty

  init(_ face: PercentFace, frame: Rect) {
    let cellWidth = PercentLabel.widthOfWidestDigit(in: face.digits)
    self.face = face
    self.frame = frame
    self.cellWidth = cellWidth
    digits = (0...9).map { TextBlock(String($0), font: face.digits) }
    prefix = Affix(face.words.before, face: face)
    suffix = Affix(face.words.after, face: face)
    paint = Paint(face.color)
    signPaint = Paint(face.signColor)
    digitInk = digits.reduce(.empty) { ink, digit in
      ink.union(digit.ink.moved(x: (cellWidth - digit.size.width) / 2, y: 0))
    }
  }

  func advance(to moment: Moment, damage: inout Damage) {
    let old = percent
    let oldBounds = bounds
    percent = moment.bar.percent
    guard percent != old || oldBounds.isEmpty else { return }
    bounds = .empty
    forEachPiece { piece, x, y, _ in bounds = bounds.union(piece.ink.moved(x: x, y: y)) }
    guard !oldBounds.isEmpty else { return }
    let onlyLastDigitDiffers = old / 10 == percent / 10
    let lastCellX = firstCellX + (digitCount - 1) * cellWidth
    damage.add(
      onlyLastDigitDiffers ? digitInk.moved(x: lastCellX, y: frame.y) : oldBounds.union(bounds))
  }

  func draw(on canvas: Canvas) {
    guard bounds.intersects(canvas.clip) else { return }
    forEachPiece { piece, x, y, paint in piece.draw(on: canvas, x: x, y: y, with: paint) }
  }

  private static func widthOfWidestDigit(in font: Font) -> Int {
    // Each digit is measured in a row of copies, because rounding a single digit's width up would
    // set small digits too far apart.
    let copies = 10
    let widths = (0...9).map { font.width(of: String(repeating: String($0), count: copies)) }
    return (widths.max() ?? 0) / copies
  }

  private var digitCount: Int {
    if percent < 10 { return 1 }
    return percent < 100 ? 2 : 3
  }

  private var firstCellX: Int {
    let spareWidth = frame.width - prefix.width - digitCount * cellWidth - suffix.width
    switch face.alignment {
    case .left: return frame.x + prefix.width
    case .center: return frame.x + spareWidth / 2 + prefix.width
    case .right: return frame.x + spareWidth + prefix.width
    }
  }

  /// Calls `body` with the prefix, the suffix and each digit, with its top left corner and its
  /// paint.
  private func forEachPiece(_ body: (TextBlock, Int, Int, Paint) -> Void) {
    let numberLeft = firstCellX
    let numberRight = numberLeft + digitCount * cellWidth
    let signTop = frame.y + face.digits.baseline - face.sign.baseline
    body(prefix.text, numberLeft - prefix.width, signTop, signPaint)
    body(suffix.text, numberRight + suffix.width - suffix.text.size.width, signTop, signPaint)

    var rest = percent
    for cell in (0..<digitCount).reversed() {
      let digit = digits[rest % 10]
      body(
        digit, numberLeft + cell * cellWidth + (cellWidth - digit.size.width) / 2, frame.y, paint)
      rest /= 10
    }
  }
}
