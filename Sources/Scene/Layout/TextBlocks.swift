import Graphics
import Model
import Settings

/// The proportions of the layout's text.
private enum TextSize {
  /// The size of the log's font, as a share of the size of small text.
  static let logScale = 0.85
  // These three lengths are fractions of an em.
  static func markInset(_ font: Font) -> Int { font.size / 12 }
  static func gapAfterMark(_ font: Font) -> Int { font.size * 2 / 5 }
  static func gapAfterInfoName(_ font: Font) -> Int { font.size * 2 / 3 }
}

// These are the blocks of text. Each `width` is the most that a block may take, in pixels.
extension Layout {
  private static var detailSeparator: String { "  ·  " }

  // MARK: The centred column

  func titleBlock(width: Int) -> Block? {
    labelBlock(
      content.title, as: settings.title, lineLimit: fit.titleLines, width: width, bold: true,
      gapAbove: Gap.aboveTitle)
  }

  /// Returns the percentage, the amount or the outcome. The block stays even when it is empty, so
  /// that nothing jumps when the caption appears.
  func captionBlock(width: Int, barHoldsCaption: Bool) -> Block? {
    guard fit.showsCaption else { return nil }
    let font = font(settings.percent.size, bold: true)
    let parts = captionParts(font: font, width: width, barHoldsCaption: barHoldsCaption)
    let gapAbove = gap(barHoldsCaption ? Gap.aboveCaptionOfRing : Gap.aboveCaption)

    var block = Block(parts, gap: gapAbove, place: followingBar(settings.percent.place))
    block.isTransient = style == nil || barHoldsCaption
    if block.isTransient && parts.isEmpty {
      // The message moves up to where the caption would be, and the difference is kept in reserve.
      block.reserve = font.lineHeight + gap(Gap.aboveMessage)
      block.gap = max(0, gapAbove - gap(Gap.aboveMessage))
    } else {
      block.height = font.lineHeight
    }
    return block
  }

  private func captionParts(font: Font, width: Int, barHoldsCaption: Bool) -> [Part] {
    switch content.caption {
    case .none:
      return []
    case .percent:
      guard style != nil, !barHoldsCaption else { return [] }
      let size = Size(min(width, font.size * Layout.percentWidthInEms), font.lineHeight)
      return [Part(.percent(font), size: size)]
    case .amount(let text):
      guard style != nil else { return [] }
      return [Part(typesetter.set(text, font, width: width, lines: 1))]
    case .outcome(let text, let succeeded):
      // A bar that holds the caption shows the mark itself.
      if barHoldsCaption { return [Part(typesetter.set(text, font, width: width, lines: 1))] }
      return markAndWords(text, succeeded: succeeded, font: font, width: width)
    }
  }

  /// Returns a mark on a disc with the outcome's words to its right, centred together.
  private func markAndWords(_ text: String, succeeded: Bool, font: Font, width: Int) -> [Part] {
    let markInset = TextSize.markInset(font)
    let markSide = font.lineHeight - 2 * markInset
    let indent = markSide + TextSize.gapAfterMark(font)
    let words = typesetter.set(text, font, width: width - indent, lines: 1)
    let left = -(indent + words.size.width) / 2
    let markFrame = Rect(x: left, y: markInset, width: markSide, height: markSide)
    return [
      Part(.mark(succeeded: succeeded, onDisc: true), frame: markFrame),
      Part(.text(words, isSecondary: false), frame: Rect(words.size, x: left + indent)),
    ]
  }

  /// Returns the message, with room in reserve for all the lines that it may come to have.
  func messageBlock(width: Int) -> Block {
    let label = settings.message
    let lineLimit = min(label.lines, fit.messageLines)
    let message = labelBlock(
      content.message, as: label, lineLimit: lineLimit, width: width, bold: false,
      gapAbove: Gap.aboveMessage)
    var block = message ?? Block([], gap: gap(Gap.aboveMessage), place: label.place)
    block.reserve = lineLimit * font(label.size).lineHeight - block.height
    return inMessageGroup(block)
  }

  /// Returns as many details as fit on one line. If there are none, the line is kept in reserve.
  func detailsBlock(width: Int) -> Block {
    guard fit.showsDetails else { return inMessageGroup(Block([], gap: gap(Gap.aboveDetails))) }
    let font = font(settings.text.smallSize)
    var details = content.details[...]
    var line = details.joined(separator: Layout.detailSeparator)
    while details.count > 1 && font.width(of: line) > width {
      details.removeLast()
      line = details.joined(separator: Layout.detailSeparator)
    }
    var block = linesBlock([line], font: font, width: width, gapAbove: Gap.aboveDetails)
    block.reserve = font.lineHeight - block.height
    return inMessageGroup(block)
  }

  /// Returns a failed command's last lines, or nil if there are none to show.
  func failureBlock(width: Int) -> Block? {
    let block = linesBlock(
      content.failureLines.suffix(fit.failureLines), font: font(settings.text.smallSize),
      width: width, gapAbove: Gap.aboveFailureLines)
    return block.parts.isEmpty ? nil : inMessageGroup(block)
  }

  /// Marks a block as transient, and has it follow the message sideways, or else the bar.
  private func inMessageGroup(_ block: Block) -> Block {
    var block = block
    block.isTransient = true
    block.place.x = settings.message.place.x ?? settings.bar.place.x
    return block
  }

  /// Gives a place that has no x of its own the bar's x.
  private func followingBar(_ place: Settings.Place) -> Settings.Place {
    var place = place
    place.x = place.x ?? settings.bar.place.x
    return place
  }

  // MARK: The bottom of the screen

  /// Returns the rows of `@info`, or nil if there are none. Names and texts stand in two columns if
  /// those fit. Otherwise each row wraps onto as many lines as it needs.
  func infoBlock(width: Int) -> Block? {
    guard !content.info.isEmpty else { return nil }
    let font = font(settings.message.size)
    let parts = infoTable(font: font, width: width) ?? wrappedInfoRows(font: font, width: width)
    return Block(parts, gap: 0)
  }

  /// Sets the names flush right and the texts flush left. Returns nil if that is too wide.
  private func infoTable(font: Font, width: Int) -> [Part]? {
    let names = content.info.map { typesetter.set($0.name, font, width: .max, lines: 1) }
    let texts = content.info.map { typesetter.set($0.text, font, width: .max, lines: 1) }
    let namesWidth = names.map { $0.size.width }.max() ?? 0
    let textsWidth = texts.map { $0.size.width }.max() ?? 0
    let gapBetween = TextSize.gapAfterInfoName(font)
    let tableWidth = namesWidth + gapBetween + textsWidth
    guard tableWidth <= width else { return nil }

    let namesRight = namesWidth - tableWidth / 2
    var parts: [Part] = []
    var y = 0
    for (name, text) in zip(names, texts) {
      let nameFrame = Rect(name.size, x: namesRight - name.size.width, y: y)
      let textFrame = Rect(text.size, x: namesRight + gapBetween, y: y)
      parts.append(Part(.text(name, isSecondary: true), frame: nameFrame))
      parts.append(Part(.text(text, isSecondary: false), frame: textFrame))
      y = textFrame.bottom
    }
    return parts
  }

  private func wrappedInfoRows(font: Font, width: Int) -> [Part] {
    var parts: [Part] = []
    var y = 0
    for row in content.info {
      let text = typesetter.set("\(row.name): \(row.text)", font, width: width, lines: nil)
      let part = Part(text).moved(y: y)
      parts.append(part)
      y = part.frame.bottom
    }
    return parts
  }

  /// Returns the log, flush left as in a terminal, or nil if no log is shown. The block has its
  /// full height from the start.
  func logBlock(width: Int) -> Block? {
    let lineCount = min(settings.logLines, fit.logLines)
    guard lineCount > 0 else { return nil }
    let font = font(settings.text.smallSize, scale: TextSize.logScale)
    var block = linesBlock(
      content.log.suffix(lineCount), font: font, width: width, gapAbove: Gap.aboveLog)
    let left = -width / 2
    block.parts = block.parts.map { $0.moved(x: left - $0.frame.x) }
    block.height = lineCount * font.lineHeight
    return block
  }

  func footerBlock(width: Int) -> Block? {
    labelBlock(
      content.footer, as: settings.footer, lineLimit: fit.footerLines, width: width, bold: false,
      gapAbove: Gap.aboveFooter)
  }

  // MARK: Setting text

  /// Wraps `text` with the size and the place of `label`. Text that is not bold is secondary.
  /// Returns nil if the text is empty or may have no lines.
  private func labelBlock(
    _ text: String, as label: Settings.Label, lineLimit: Int, width: Int, bold: Bool,
    gapAbove: Double
  ) -> Block? {
    guard !text.isEmpty, lineLimit > 0 else { return nil }
    let font = font(label.size, bold: bold)
    let wrapped = typesetter.set(text, font, width: width, lines: min(label.lines, lineLimit))
    return Block([Part(wrapped, isSecondary: !bold)], gap: gap(gapAbove), place: label.place)
  }

  /// Sets each of `lines` as one line of secondary text, which is shortened if it is too wide.
  private func linesBlock(_ lines: [String], font: Font, width: Int, gapAbove: Double) -> Block {
    let parts = lines.enumerated().map { index, line in
      let text = typesetter.set(line, font, width: width, lines: 1)
      return Part(text, isSecondary: true).moved(y: index * font.lineHeight)
    }
    return Block(parts.filter { !$0.frame.isEmpty }, gap: gap(gapAbove))
  }
}
