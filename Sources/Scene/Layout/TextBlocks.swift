import Graphics
import Model
import Settings

// The blocks of text.
extension Layout {
  private func block(
    _ text: String, as label: Settings.Label, lines: Int, width: Int, bold: Bool, gap points: Double
  ) -> Block? {
    guard !text.isEmpty, lines > 0 else { return nil }
    let set = typesetter.set(
      text, font(label.size, bold: bold), width: width, lines: min(label.lines, lines))
    return Block([Part(set, isSecondary: !bold)], gap: gap(points), place: label.place)
  }

  func titleBlock(width: Int) -> Block? {
    block(
      content.title, as: settings.title, lines: fit.titleLines, width: width, bold: true, gap: 22)
  }

  func footerBlock(width: Int) -> Block? {
    block(
      content.footer, as: settings.footer, lines: fit.footerLines, width: width, bold: false,
      gap: 10)
  }

  /// What stands below the bar follows it sideways.
  private func belowBar(_ place: Settings.Place) -> Settings.Place {
    var place = place
    place.x = place.x ?? settings.bar.place.x
    return place
  }

  /// The percentage, amount or outcome. Its row stays when it is empty, so that nothing jumps.
  func captionBlock(width: Int, barHoldsIt: Bool) -> Block? {
    guard fit.showsCaption else { return nil }
    let font = font(settings.percent.size, bold: true)
    var parts: [Part] = []
    switch content.caption {
    case .percent where style != nil && !barHoldsIt:
      parts = [Part(.percent(font), size: Size(min(width, font.size * 3), font.lineHeight))]
    case .amount(let text) where style != nil:
      parts = [Part(typesetter.set(text, font, width: width, lines: 1))]
    case .outcome(let text, _) where barHoldsIt:
      parts = [Part(typesetter.set(text, font, width: width, lines: 1))]
    case .outcome(let text, let succeeded):
      let side = font.lineHeight - 2 * (font.size / 12)
      let lead = side + font.size * 2 / 5
      let words = typesetter.set(text, font, width: width - lead, lines: 1)
      let left = -(lead + words.size.width) / 2
      parts = [
        Part(
          .mark(succeeded: succeeded, onDisc: true),
          frame: Rect(x: left, y: font.size / 12, width: side, height: side)),
        Part(.text(words, isSecondary: false), frame: Rect(words.size, x: left + lead)),
      ]
    default: break
    }
    var block = Block(
      parts, gap: gap(barHoldsIt ? 14 : 12), place: belowBar(settings.percent.place))
    block.isPassing = style == nil || barHoldsIt
    if block.isPassing && parts.isEmpty {
      block.reserve = font.lineHeight + gap(4)
      block.gap = max(0, block.gap - gap(4))
    } else {
      block.height = font.lineHeight
    }
    return block
  }

  /// The message, a failed command's last lines, and the line of details.
  func messageBlocks(width: Int) -> [Block?] {
    let label = settings.message
    let lines = min(label.lines, fit.messageLines)
    let small = font(settings.text.smallSize)
    var message =
      block(content.message, as: label, lines: lines, width: width, bold: false, gap: 4)
      ?? Block([], gap: gap(4), place: label.place)
    message.reserve = lines * font(label.size).lineHeight - message.height

    var details = content.details[...]
    while details.count > 1 && small.width(of: details.joined(separator: "  ·  ")) > width {
      details.removeLast()
    }
    var detail = column(
      fit.showsDetails ? [details.joined(separator: "  ·  ")] : [], small, width: width, gap: 5)
    if fit.showsDetails { detail.reserve = small.lineHeight - detail.height }

    let failure = column(content.failureLines.suffix(fit.failureLines), small, width: width, gap: 8)
    return [message, detail, failure.parts.isEmpty ? nil : failure].map { block in
      guard var block else { return nil }
      block.isPassing = true
      block.place = belowBar(block.place)
      block.place.x = label.place.x ?? block.place.x
      return block
    }
  }

  private func column(_ lines: [String], _ font: Font, width: Int, gap points: Double) -> Block {
    let parts = lines.enumerated().map { index, line in
      Part(typesetter.set(line, font, width: width, lines: 1), isSecondary: true)
        .moved(y: index * font.lineHeight)
    }
    return Block(parts.filter { !$0.frame.isEmpty }, gap: gap(points))
  }

  /// Flush left, like a terminal. All its lines are kept free from the start.
  func logBlock(width: Int) -> Block? {
    let count = min(settings.logLines, fit.logLines)
    let font = font(settings.text.smallSize, scale: 0.85)
    guard count > 0 else { return nil }
    var block = column(content.log.suffix(count), font, width: width, gap: 10)
    block.parts = block.parts.map { $0.moved(x: -width / 2 - $0.frame.x) }
    block.height = count * font.lineHeight
    return block
  }

  /// Names and texts in two columns where they fit; else each row wraps as far as it needs.
  func infoBlock(width: Int) -> Block? {
    guard !content.info.isEmpty else { return nil }
    let font = font(settings.message.size)
    let names = content.info.map { typesetter.set($0.name, font, width: .max, lines: 1) }
    let texts = content.info.map { typesetter.set($0.text, font, width: .max, lines: 1) }
    let nameWidth = names.map { $0.size.width }.max() ?? 0
    let whole = nameWidth + font.size * 2 / 3 + (texts.map { $0.size.width }.max() ?? 0)
    var parts = [Part]()
    var y = 0
    for (index, row) in content.info.enumerated() {
      if whole <= width {
        let name = names[index]
        let text = texts[index]
        parts.append(
          Part(
            .text(name, isSecondary: true),
            frame: Rect(name.size, x: nameWidth - whole / 2 - name.size.width, y: y)))
        parts.append(
          Part(
            .text(text, isSecondary: false),
            frame: Rect(text.size, x: nameWidth - whole / 2 + font.size * 2 / 3, y: y)))
      } else {
        parts.append(
          Part(typesetter.set("\(row.name): \(row.text)", font, width: width, lines: nil)).moved(
            y: y))
      }
      y = parts.last?.frame.bottom ?? y
    }
    return Block(parts, gap: 0)
  }
}
