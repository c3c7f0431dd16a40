import Graphics
import Model
import Settings

// These are the percentage, the message and the details, which stand below the horizon.
//
// While `beam` works, they stand in a row at its two ends. In all other cases they are centred:
//
//     in a row                  in a compact row       centred
//     ━━━━━━━━━━━──────         ━━━━━━━━━──────        ━━━━━━━━━──────
//     message      62 %         details    62 %              62%
//     details                   message                    message
//                                                          details
extension Layout {
  private static let gapBelowCaption = 4.0
  private static let gapAboveDetails = 1.0
  private static let gapBesidePercent = 8.0
  /// However short the bar is, a row takes this many percent of the text's width.
  private static let narrowestRowPercent = 55
  static var detailSeparator: String { " · " }

  /// Whether the status stands in a row while the bar moves.
  private var usesRow: Bool {
    look.hasSeal && bar.place == .onHorizon && (!stage.isSplash || stage.showsPercent)
  }

  private var showsPercent: Bool { stage.showsPercent && fit.showsCaption }
  /// Whether the percentage leaves the message too little width beside it.
  private var isRowCompact: Bool {
    let percentWidthInEms = 3
    let isHuge = fonts.caption.size * percentWidthInEms > textWidth * 2 / 3
    return showsPercent && (proportions.kind == .compact || (isHuge && proportions.kind != .tiny))
  }

  private var messageHeight: Int { fit.showsMessage ? fonts.message.lineHeight : 0 }

  /// The room that is kept for the details. They are also shown wherever there happens to be room.
  private var detailsHeight: Int {
    let isWanted =
      fit.keepsRoomForDetails && proportions.kind != .tiny && !stage.isSplash && stage.style != nil
    return isWanted ? gap(Layout.gapAboveDetails) + fonts.details.lineHeight : 0
  }

  private var captionHeight: Int {
    fit.showsCaption && look.hasCaption ? fonts.caption.lineHeight + gap(Layout.gapBelowCaption) : 0
  }

  /// The height that is kept free below whatever lies on the horizon, for any state.
  var statusHeight: Int {
    guard fit.showsCaption || fit.showsMessage else { return 0 }
    let centered = gap(proportions.centeredGap) + captionHeight + messageHeight
    guard usesRow else { return centered + detailsHeight }
    let percentHeight = showsPercent ? fonts.caption.lineHeight : 0
    let row =
      isRowCompact
      ? percentHeight + messageHeight : max(percentHeight, messageHeight + detailsHeight)
    return max(centered, gap(proportions.rowGap) + row)
  }

  /// The lowest row that the settings can put the horizon on. They may crowd out the details and
  /// the margin, but not the message.
  func lowestSetHorizon(floor: Int) -> Int {
    let bottom = floor < area.bottom ? floor : stage.limits.bottom
    guard settings.message.place.y == nil else { return stage.limits.bottom - horizonReach }
    return bottom - horizonReach - statusHeight + (usesRow ? 0 : detailsHeight)
  }

  /// `floor` is the top of the tray or of the footer.
  func status(at anchors: Anchors, message: String, floor: Int) -> Block {
    // A bar that the settings place may have pushed the status into the margin.
    let floor =
      floor < area.bottom ? floor : max(floor, min(anchors.statusEnd, stage.limits.bottom))
    if usesRow && content.phase == .working { return row(at: anchors, floor: floor) }
    var top = anchors.statusTop + gap(proportions.centeredGap)
    var block = Block(centeredCaption(top: top))
    if !block.parts.isEmpty && look.hasCaption {
      top = block.size.height + gap(Layout.gapBelowCaption)
    } else if stage.style != nil && fontInsideRing == nil {
      top += captionHeight
    }
    if fit.grows && content.isOver && !content.rowsNotPassed.isEmpty {
      block.add(outcomeRows(message: message, top: top, floor: floor))
    } else if content.tasks.isEmpty || !(content.isAtWork || (content.hasFailed && look.hasCaption))
    {
      // After a failure, `beam` has a short checklist in its tray, or names the row in its details.
      block.add(centeredText(message, top: top, floor: floor))
    } else {
      let size = Size(min(usualListWidth, textWidth, bottomWidth), max(0, floor - top))
      let room = frame(size, top: top, place: followingBar(Settings.Place()))
      block.add(checklist(in: room, message: message))
    }
    return block
  }

  // MARK: In a row

  private func row(at anchors: Anchors, floor: Int) -> Block {
    let barFrame = barFrame(at: anchors)
    let width = max(barFrame.width, textWidth * Layout.narrowestRowPercent / 100)
    var row = barFrame.centering(Size(width, 1)).kept(inside: stage.limits)
    if stage.isAlignedToStart { row.x = barFrame.x }
    let top = anchors.statusTop + gap(proportions.rowGap)

    var block = Block()
    var besideWidth = width
    if showsPercent {
      let place = settings.percent.place
      let end: PercentFace.Alignment = stage.isMirrored ? .left : .right
      let face = percentFace(fonts.caption, alignment: place.x == nil ? end : .center)
      let size = size(of: face)
      var frame = frame(size, top: top, place: place)
      if place.x == nil { frame.x = row.right - size.width }
      if proportions.kind == .tiny && place.y == nil {
        frame.y += fonts.message.baseline - face.digits.baseline
      }
      if content.caption == .percent {
        block = Block([Part(.caption, .percent(face), frame: frame)])
      }
      if place == Settings.Place() { besideWidth -= size.width + gap(Layout.gapBesidePercent) }
    }
    let room = Rect(x: row.x, y: top, width: width, height: floor - top)
    if !content.tasks.isEmpty {
      block.add(checklistBesidePercent(in: room, besideWidth: besideWidth))
    } else if settings.message.place != Settings.Place() {
      block.add(centeredText(content.message, top: top, floor: floor))
    } else {
      block.add(messageBesidePercent(in: room.size, besideWidth: besideWidth), x: room.x, y: room.y)
    }
    return block
  }

  /// Returns the message and the details. `besideWidth` is the width that the percentage leaves.
  private func messageBesidePercent(in room: Size, besideWidth: Int) -> Block {
    let details = details(width: besideWidth)
    if isRowCompact {
      let top = fonts.caption.lineHeight
      var block = details.moved(y: fonts.caption.baseline - fonts.details.baseline)
      block.add(
        message(
          content.message, palette.text, width: room.width, room: room.height - top, startAlignment),
        y: top)
      return block
    }
    var block = message(
      content.message, palette.text, width: besideWidth, room: room.height - detailsHeight,
      startAlignment)
    // A tiny screen cannot afford an empty line.
    let top =
      stage.isTiny
      ? block.size.height : max(block.size.height, messageHeight) + gap(Layout.gapAboveDetails)
    if top + details.size.height <= room.height { block.add(details, y: top) }
    if fit.grows {
      block.add(Block(height: min(room.height, max(block.size.height, top + detailsHeight))))
    }
    return block
  }

  /// Returns the checklist and the details.
  private func checklistBesidePercent(in room: Rect, besideWidth: Int) -> Block {
    let percentBottom =
      room.y + (showsPercent ? fonts.caption.lineHeight : fonts.details.lineHeight)
    switch proportions.kind {
    case .tiny:
      return checklist(in: room.columns(room.x, room.x + besideWidth), message: content.message)
    case .compact, .tall:
      let baseline = showsPercent ? fonts.caption.baseline : fonts.details.baseline
      var block = details(width: besideWidth).moved(
        x: room.x, y: room.y + baseline - fonts.details.baseline)
      let listTop = percentBottom + (proportions.kind == .tall ? gap(Layout.gapBesidePercent) : 0)
      block.add(checklist(in: room.rows(listTop, room.bottom), message: content.message))
      return block
    case .regular, .round:
      let listWidth = min(usualListWidth, besideWidth)
      let details = details(width: room.width - listWidth - gap(Layout.gapBesidePercent))
      var block = checklist(in: room.columns(room.x, room.x + listWidth), message: content.message)
      if percentBottom + details.size.height <= room.bottom
        && !details.parts.contains(where: { $0.isCut })
      {
        block.add(details, x: room.right - details.size.width, y: percentBottom)
      }
      return block
    }
  }

  // MARK: Centred

  /// Gives a place that has no x of its own the bar's x.
  private func followingBar(_ place: Settings.Place) -> Settings.Place {
    var place = place
    place.x = place.x ?? settings.bar.place.x
    return place
  }

  /// Returns the percentage, the amount or the outcome, as far as a ring does not hold them.
  private func centeredCaption(top: Int) -> [Part] {
    guard fit.showsCaption else { return [] }
    let font = fonts.caption
    let place = followingBar(settings.percent.place)
    switch content.caption {
    case .none:
      return []
    case .percent:
      guard fontInsideRing == nil else { return [] }
      let start: PercentFace.Alignment = stage.isMirrored ? .right : .left
      let face = percentFace(font, alignment: stage.isAlignedToStart ? start : .center)
      return [Part(.caption, .percent(face), frame: frame(size(of: face), top: top, place: place))]
    case .outcome(let words, let succeeded) where fontInsideRing == nil:
      let mark = Mark(succeeded: succeeded)
      let block = iconAndText(
        mark, barColor, words, stage.palette.text, role: .caption, font: font, width: textWidth,
        lines: 1)
      let frame = frame(block.size, top: top, place: place)
      return block.moved(x: frame.x, y: frame.y).parts
    case .amount(let words), .outcome(let words, _):
      let text = typesetter.set(words, font, width: textWidth)
      return [
        Part(
          .caption, .text(text, stage.palette.text), frame: frame(text.size, top: top, place: place)
        )
      ]
    }
  }

  private func centeredText(_ words: String, top: Int, floor usualFloor: Int) -> Block {
    let place = followingBar(settings.message.place)
    let floor = place.y == nil ? usualFloor : stage.limits.bottom
    let details = details(width: textWidth)
    // During work the details may come at any time, and must not make the message wrap anew.
    let keptForDetails = content.isAtWork ? detailsHeight : 0
    let room = place.y == nil ? floor - top - keptForDetails : stage.limits.height
    let isMainText =
      look.hasSeal && content.phase != .waiting && !(stage.isSplash && content.isAtWork)
    let message = message(
      words, isMainText ? palette.text : palette.soft, width: textWidth, room: room, alignment)
    let messageFrame = frame(message.size, top: top, place: place)
    var block = message.moved(x: messageFrame.x, y: messageFrame.y)
    // A message that the settings place needs no room below the horizon.
    if place.y != nil { block.hasLoss = false }

    var below = place
    below.y = nil
    let detailsTop = messageFrame.bottom + gap(Layout.gapAboveDetails)
    if detailsTop + details.size.height <= floor {
      let frame = frame(details.size, top: detailsTop, place: below)
      block.add(details, x: frame.x, y: frame.y)
      if fit.grows && !message.isEmpty {
        block.add(Block(height: keptForDetails), y: messageFrame.bottom)
      }
    } else if (content.phase == .notice || content.namesDelay) && !details.isEmpty {
      block.hasLoss = true
    }
    if place.y != nil { block.size = Size(0, 0) }
    return block
  }

  /// Returns the message, and below it the rows that have not passed.
  private func outcomeRows(message words: String, top: Int, floor: Int) -> Block {
    let room = floor - top - gap(stage.isTiny ? 0 : Layout.gapBelowCaption)
    var rows = ResultRows(self, width: textWidth, rows: content.rowsNotPassed)
    var text = message(words, palette.text, width: textWidth, room: Layout.boundless, alignment)
    if !content.hasFailed { text = .column([text, details(width: textWidth)], .middle) }
    // A message that would crowd the rows out is paged with them.
    if floor < Layout.boundless
      && text.size.height > max(room / 2, room - rows.block(within: Layout.boundless).size.height)
    {
      rows.notes = [words]
      text = Block()
    }
    let between = text.isEmpty ? 0 : gap(stage.isTiny ? 0 : proportions.centeredGap)
    let table = rows.block(
      within: floor < Layout.boundless ? room - text.size.height - between : Layout.boundless)
    let column = Block.column(
      [text, table], gap: between, stage.isAlignedToStart ? .start : .middle)
    return column.moved(
      x: frame(column.size, top: top, place: followingBar(Settings.Place())).x, y: top)
  }

  // MARK: Setting the text

  /// Sets a message on as many lines as fit into the height `room`, which is always at least one.
  /// After the work, a message for which even a screen that has grown has no room is paged.
  private func message(
    _ words: String, _ color: Color, width: Int, room: Int, _ alignment: TextBlock.Alignment
  ) -> Block {
    let font = fonts.message
    let fitting = max(1, room / max(1, font.lineHeight))
    let lines = min(settings.message.lines ?? .max, fitting)
    let isAllowedMore = lines < settings.message.lines ?? .max
    let text = typesetter.set(
      fit.showsMessage ? words : "", font, width: width,
      lines: room > stage.screen.height && isAllowedMore ? nil : lines, alignment: alignment)
    guard text.isCut && isAllowedMore else {
      return Block([Part(.message, text, color, x: 0, y: 0)])
    }
    guard fit.grows && !content.isAtWork else {
      var block = Block([Part(.message, text, color, x: 0, y: 0)])
      // A tiny screen would lose its bar to a message that only passes by.
      block.hasLoss = !(stage.isTiny && content.isAtWork)
      return block
    }
    let position: Block.Position = alignment == startAlignment ? .start : .middle
    return paged(
      self.lines(.message, words, font, color, width: width), room: fitting * font.lineHeight,
      position)
  }

  /// Sets as many details as fit on one line. A notice's further lines and a boot's delay wrap.
  private func details(width: Int) -> Block {
    var details = fit.showsMessage ? content.details[...] : []
    while true {
      let text = typesetter.set(
        details.joined(separator: Layout.detailSeparator), fonts.details, width: width,
        lines: content.phase == .notice ? nil : content.namesDelay && !stage.isTiny ? 3 : 1,
        alignment: usesRow && content.phase == .working ? startAlignment : alignment)
      guard text.isCut && details.count > 1 else {
        return Block([Part(.details, text, palette.soft, x: 0, y: 0)])
      }
      details.removeLast()
    }
  }
}
