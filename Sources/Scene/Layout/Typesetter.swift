import Graphics
import Model

/// Sets text, and keeps the blocks that the last layout used, because little changes from one
/// layout to the next.
final class Typesetter {
  private struct Request: Equatable {
    let width: Int
    let lines: Int?
    let font: Font
    let text: String
  }

  private struct Entry {
    let request: Request
    let block: TextBlock
  }

  /// The blocks that the current layout has asked for.
  private var current: [Entry] = []
  /// The blocks that the layout before it asked for.
  private var previous: [Entry] = []

  /// Begins a new layout, and forgets the blocks that the last one did not use.
  func startLayout() {
    previous = current
    current = []
  }

  /// Returns `text` in at most `lines` lines of `width` pixels. If `lines` is nil, nothing is cut.
  func set(_ text: String, _ font: Font, width: Int, lines: Int?) -> TextBlock {
    let request = Request(width: width, lines: lines, font: font, text: text)
    if let entry = current.first(where: { $0.request == request }) { return entry.block }
    let keptBlock = previous.first { $0.request == request }?.block
    let shown = String(displayableLines: Array(text.utf8)[...], limit: Limits.textBytes)
    let block = keptBlock ?? TextBlock(shown, font: font, width: width, lines: lines)
    current.append(Entry(request: request, block: block))
    return block
  }
}
