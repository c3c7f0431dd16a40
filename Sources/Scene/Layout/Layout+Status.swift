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
    stage.isBeam && bar.place == .onHorizon && (!stage.isSplash || stage.showsPercent)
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
    fit.showsCaption && !stage.isBeam ? fonts.caption.lineHeight + gap(Layout.gapBelowCaption) : 0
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
  func statusParts(at anchors: Anchors, message: String, floor: Int) -> [Part] {
    // A bar that the settings place may have pushed the status into the margin.
    let floor =
      floor < area.bottom ? floor : max(floor, min(anchors.statusEnd, stage.limits.bottom))
    if usesRow && content.phase == .working { return rowParts(at: anchors, floor: floor) }
    var top = anchors.statusTop + gap(proportions.centeredGap)
    let caption = centeredCaption(top: top)
    if let bottom = caption.map({ $0.frame.bottom }).max(), !stage.isBeam {
      top = bottom + gap(Layout.gapBelowCaption)
    } else if stage.style != nil && fontInsideRing == nil {
      top += captionHeight
    }
    // After a failure, `beam` has the checklist in its tray, or names the row in its details.
    guard !content.tasks.isEmpty && (content.isAtWork || !stage.isBeam) else {
      return caption + centeredText(message, top: top, floor: floor)
    }
    let size = Size(min(usualListWidth, textWidth, bottomWidth), max(0, floor - top))
    let room = frame(size, top: top, place: followingBar(Settings.Place()))
    return caption + checklistParts(in: room, message: message)
  }

  // MARK: In a row

  private func rowParts(at anchors: Anchors, floor: Int) -> [Part] {
    let barFrame = barFrame(at: anchors)
    let width = max(barFrame.width, textWidth * Layout.narrowestRowPercent / 100)
    var row = barFrame.centering(Size(width, 1)).kept(inside: stage.limits)
    if stage.isAlignedToStart { row.x = barFrame.x }
    let top = anchors.statusTop + gap(proportions.rowGap)

    var parts: [Part] = []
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
      if content.caption == .percent { parts.append(Part(.caption, .percent(face), frame: frame)) }
      if place == Settings.Place() { besideWidth -= size.width + gap(Layout.gapBesidePercent) }
    }
    guard content.tasks.isEmpty else {
      return parts
        + checklistBesidePercent(
          in: Rect(x: row.x, y: top, width: width, height: floor - top), besideWidth: besideWidth)
    }
    guard settings.message.place == Settings.Place() else {
      return parts + centeredText(content.message, top: top, floor: floor)
    }

    let color = stage.palette.text
    if isRowCompact {
      let detailsTop = top + fonts.caption.baseline - fonts.details.baseline
      let messageTop = top + fonts.caption.lineHeight
      let message = messageText(
        content.message, width: width, room: floor - messageTop, alignment: startAlignment)
      parts.append(
        Part(.details, detailsText(width: besideWidth), stage.palette.soft, x: row.x, y: detailsTop)
      )
      return parts + [Part(.message, message, color, x: row.x, y: messageTop)]
    }
    let message = messageText(
      content.message, width: besideWidth, room: floor - top - detailsHeight,
      alignment: startAlignment)
    parts.append(Part(.message, message, color, x: row.x, y: top))
    // A tiny screen cannot afford an empty line.
    let takenHeight =
      proportions.kind == .tiny ? message.size.height : max(message.size.height, messageHeight)
    let details = detailsText(width: besideWidth)
    let detailsTop =
      top + takenHeight + (proportions.kind == .tiny ? 0 : gap(Layout.gapAboveDetails))
    if detailsTop + details.size.height <= floor {
      parts.append(Part(.details, details, stage.palette.soft, x: row.x, y: detailsTop))
    }
    return parts
  }

  /// Returns the checklist and the details. `besideWidth` is the width that the percentage leaves.
  private func checklistBesidePercent(in room: Rect, besideWidth: Int) -> [Part] {
    let soft = stage.palette.soft
    let percentBottom =
      room.y + (showsPercent ? fonts.caption.lineHeight : fonts.details.lineHeight)
    switch proportions.kind {
    case .tiny:
      return checklistParts(
        in: room.columns(room.x, room.x + besideWidth), message: content.message)
    case .compact, .tall:
      let baseline = showsPercent ? fonts.caption.baseline : fonts.details.baseline
      let details = Part(
        .details, detailsText(width: besideWidth), soft, x: room.x,
        y: room.y + baseline - fonts.details.baseline)
      let listTop = percentBottom + (proportions.kind == .tall ? gap(Layout.gapBesidePercent) : 0)
      return [details]
        + checklistParts(in: room.rows(listTop, room.bottom), message: content.message)
    case .regular, .round:
      let listWidth = min(usualListWidth, besideWidth)
      let details = detailsText(width: room.width - listWidth - gap(Layout.gapBesidePercent))
      let list = checklistParts(
        in: room.columns(room.x, room.x + listWidth), message: content.message)
      guard percentBottom + details.size.height <= room.bottom, !details.isCut else { return list }
      return list + [
        Part(.details, details, soft, x: room.right - details.size.width, y: percentBottom)
      ]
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
      return block.placed(x: frame.x, y: frame.y)
    case .amount(let words), .outcome(let words, _):
      let text = typesetter.set(words, font, width: textWidth)
      return [
        Part(
          .caption, .text(text, stage.palette.text), frame: frame(text.size, top: top, place: place)
        )
      ]
    }
  }

  private func centeredText(_ words: String, top: Int, floor usualFloor: Int) -> [Part] {
    let place = followingBar(settings.message.place)
    let floor = place.y == nil ? usualFloor : stage.limits.bottom
    let details = detailsText(width: textWidth)
    // During work the details may come at any time, and must not make the message wrap anew.
    let keptForDetails = content.isAtWork ? detailsHeight : 0
    let room = place.y == nil ? floor - top - keptForDetails : stage.limits.height
    let message = messageText(words, width: textWidth, room: room, alignment: alignment)
    let isMainText =
      stage.isBeam && content.phase != .waiting && !(stage.isSplash && content.isAtWork)
    let messageFrame = frame(message.size, top: top, place: place)
    var parts = [
      Part(
        .message, .text(message, isMainText ? stage.palette.text : stage.palette.soft),
        frame: messageFrame)
    ]

    var below = place
    below.y = nil
    let detailsTop = messageFrame.bottom + gap(Layout.gapAboveDetails)
    if detailsTop + details.size.height <= floor {
      parts.append(
        Part(
          .details, .text(details, stage.palette.soft),
          frame: frame(details.size, top: detailsTop, place: below)))
    }
    return parts
  }

  // MARK: Setting the text

  /// Sets a message on as many lines as fit into the height `room`, which is always at least one.
  private func messageText(_ words: String, width: Int, room: Int, alignment: TextBlock.Alignment)
    -> TextBlock
  {
    let font = fonts.message
    let lines = max(1, min(settings.message.lines, room / max(1, font.lineHeight)))
    return typesetter.set(
      fit.showsMessage ? words : "", font, width: width, lines: lines, alignment: alignment)
  }

  /// Sets as many details as fit on one line.
  private func detailsText(width: Int) -> TextBlock {
    var details = fit.showsMessage ? content.details[...] : []
    while true {
      let text = typesetter.set(
        details.joined(separator: Layout.detailSeparator), fonts.details, width: width)
      guard text.isCut && details.count > 1 else { return text }
      details.removeLast()
    }
  }
}
