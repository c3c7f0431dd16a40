import Graphics
import Settings

// These are the footer and its warning, which stand at the bottom.
extension Layout {
  /// Returns the warning above the footer's text. The block is empty if there is neither.
  func footerBlock(withWarning: Bool) -> Block {
    let lines = min(settings.footer.lines, fit.footerLines)
    guard lines > 0 else { return Block() }
    let font = fonts.footer
    let color = stage.palette.soft
    let width = stage.isAlignedToStart ? textWidth : bottomWidth
    let text = typesetter.set(
      settings.footer.text, font, width: width, lines: lines, alignment: alignment)
    var rows = [Block(parts: [Part(.footer, text, color, x: 0, y: 0)], size: text.size)]
    if withWarning && !settings.warning.isEmpty {
      let plug: Mark? = proportions.kind == .tiny ? nil : .plug
      let warning = iconAndText(
        plug, stage.palette.warning, settings.warning, color, role: .footer, font: font,
        width: width, lines: lines)
      rows.insert(warning, at: 0)
    }

    var block = Block(size: Size(rows.map { $0.size.width }.max() ?? 0, 0))
    for row in rows {
      let left = stage.isAlignedToStart ? 0 : (block.size.width - row.size.width) / 2
      block.parts += row.placed(x: left, y: block.size.height)
      block.size.height += row.size.height
    }
    return block
  }

  /// Returns a mark that is about as high as a line, followed by words.
  func iconAndText(
    _ mark: Mark?, _ markColor: Color, _ words: String, _ color: Color, role: Part.Role, font: Font,
    width: Int, lines: Int
  ) -> Block {
    let side = mark == nil ? 0 : font.size * 7 / 6
    let indent = mark == nil ? 0 : side + font.size * 2 / 5
    let text = typesetter.set(
      words, font, width: width - indent, lines: lines, alignment: startAlignment)
    var parts = [Part(role, text, color, x: indent, y: 0)]
    if let mark {
      let frame = Rect(Size(side, side), y: (font.lineHeight - side) / 2)
      parts.append(Part(role, .mark(mark, markColor), frame: frame))
    }
    return Block(
      parts: parts, size: Size(indent + text.size.width, max(text.size.height, font.lineHeight)))
  }
}
