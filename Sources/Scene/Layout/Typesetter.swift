import Graphics
import Model

/// Sets text, and keeps what the last layout used, because little changes from one layout to the
/// next.
final class Typesetter {
  private struct Request: Equatable {
    let width: Int
    let lines: Int?
    /// This is nil if the text is only to be broken into lines.
    let alignment: TextBlock.Alignment?
    let font: Font
  }

  private final class Entry {
    let request: Request
    var block: TextBlock?
    var lines: [String]?

    init(_ request: Request) { self.request = request }
  }

  /// A failure's cause may have a message after it.
  private static let longestText = 2 * Limits.textBytes + 1

  /// What the current layout has asked for, by its text.
  private var current = SortedTable<String, [Entry]>()
  /// What the layout before it asked for.
  private var previous = SortedTable<String, [Entry]>()

  private let assets: Assets
  /// The number of texts that have been set so far, not counting those that were kept.
  private(set) var textsSet = 0

  init(_ assets: Assets) { self.assets = assets }

  /// Begins a new layout, and forgets what the last one did not use.
  func startLayout() {
    previous = current
    current = SortedTable()
  }

  /// Returns `text` in at most `lines` lines of `width` pixels. If `lines` is nil, nothing is cut.
  func set(
    _ text: String, _ font: Font, width: Int = .max, lines: Int? = 1,
    alignment: TextBlock.Alignment = .center
  ) -> TextBlock {
    let entry = entry(text, Request(width: width, lines: lines, alignment: alignment, font: font))
    if let block = entry.block { return block }
    let shown = String(displayableLines: Array(text.utf8)[...], limit: Typesetter.longestText)
    textsSet &+= 1
    assets.noteUse(of: shown, in: font)
    let block = TextBlock(shown, font: font, width: width, lines: lines, alignment: alignment)
    entry.block = block
    return block
  }

  /// Breaks a paragraph of any length into lines of at most `width` pixels, and rasterises nothing.
  func wrap(_ paragraph: String, _ font: Font, width: Int) -> [String] {
    let entry = entry(paragraph, Request(width: width, lines: nil, alignment: nil, font: font))
    let lines = entry.lines ?? font.lines(of: paragraph, width: width)
    entry.lines = lines
    return lines
  }

  private func entry(_ text: String, _ request: Request) -> Entry {
    let known = current[text] ?? []
    if let entry = known.first(where: { $0.request == request }) { return entry }
    let entry = previous[text]?.first { $0.request == request } ?? Entry(request)
    current[text] = known + [entry]
    return entry
  }
}
