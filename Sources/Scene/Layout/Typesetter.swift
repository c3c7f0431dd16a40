import Graphics
import Model

/// Sets text, and keeps what the last layout used: from one to the next, little changes.
final class Typesetter {
  private struct Request: Equatable {
    let width: Int
    let lines: Int?
    let font: Font
    let text: String
  }

  private var current: [(request: Request, block: TextBlock)] = []
  private var previous: [(request: Request, block: TextBlock)] = []

  func startLayout() {
    previous = current
    current = []
  }

  /// With `lines` nil, nothing is cut.
  func set(_ text: String, _ font: Font, width: Int, lines: Int?) -> TextBlock {
    let request = Request(width: width, lines: lines, font: font, text: text)
    if let known = current.first(where: { $0.request == request }) { return known.block }
    let block =
      previous.first { $0.request == request }?.block
      ?? TextBlock(text.displayable(), font: font, width: width, lines: lines)
    current.append((request, block))
    return block
  }
}
