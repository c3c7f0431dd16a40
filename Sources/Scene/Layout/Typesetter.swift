import Graphics
import Model

/// Sets text, and keeps the blocks that the last layout used, because little changes from one
/// layout to the next.
final class Typesetter {
  private struct Request: Equatable {
    let width: Int
    let lines: Int?
    let alignment: TextBlock.Alignment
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

  private let assets: Assets
  /// The number of texts that have been set so far, not counting those that were kept.
  private(set) var textsSet = 0

  init(_ assets: Assets) { self.assets = assets }

  /// Begins a new layout, and forgets the blocks that the last one did not use.
  func startLayout() {
    previous = current
    current = []
  }

  /// Returns `text` in at most `lines` lines of `width` pixels. If `lines` is nil, nothing is cut.
  func set(
    _ text: String, _ font: Font, width: Int = .max, lines: Int? = 1,
    alignment: TextBlock.Alignment = .center
  ) -> TextBlock {
    let request = Request(width: width, lines: lines, alignment: alignment, font: font, text: text)
    if let entry = current.first(where: { $0.request == request }) { return entry.block }
    let block = previous.first { $0.request == request }?.block ?? setAnew(request)
    current.append(Entry(request: request, block: block))
    return block
  }

  private func setAnew(_ request: Request) -> TextBlock {
    let shown = String(displayableLines: Array(request.text.utf8)[...], limit: Limits.textBytes)
    textsSet &+= 1
    assets.noteUse(of: shown, in: request.font)
    return TextBlock(
      shown, font: request.font, width: request.width, lines: request.lines,
      alignment: request.alignment)
  }
}
