import Graphics
import Model
import Settings
import System

// These are the countdown, the two buttons of a confirmation, and the cards of a choice. Lengths
// are in points.
extension PromptLayout {
  private static let ringSide = 40.0
  private static let buttonSize = (width: 172.0, height: 48.0)
  private static let cardSize = (width: 214.0, height: 56.0)
  private static let plainCardHeight = 44.0
  private static let gap = 12.0
  private static let padding = 18.0
  private static let focusRingWidth = 2.0
  private static let mostDetailLines = 4

  private var gap: Int { pixels(isSmall ? 8 : PromptLayout.gap, tiny: 1) }

  /// Returns the seconds in a ring, and a line that shrinks towards it from both sides.
  func countdown(left: Seconds) -> [Part] {
    let side = pixels(isSmall ? 30 : PromptLayout.ringSide, tiny: 15)
    let ring = Rect(Size(side, side), centerX: column.centerX, centerY: 0)
    let seconds = Int(floorOf: left.rounded(.up))
    let words = seconds < 100 ? String(seconds) : stage.settings.words.clock(seconds)
    let font = layout.fonts.bold(layout.fonts.message.size)
    let number = label(
      words, font, palette.text,
      in: column.centering(Size(column.width, side)).moved(x: 0, y: -column.centerY))
    var parts = [number]
    if seconds < 100 && !isTiny {
      parts.append(
        Part(
          .prompt, .outline(palette.accent, radius: side / 2, width: 1.7 * stage.proportions.unit),
          frame: ring))
    }
    let inner = max(side, number.frame.width) / 2 + pixels(PromptLayout.gap, tiny: 2)
    let reach = max(0, column.width / 2 - inner)
    let length = Int(nearest: Double(reach) * (left / max(left, question.timeout ?? 0, 1e-3)))
    func line(_ length: Int, _ thickness: Int, _ color: Color) -> [Part] {
      [column.centerX - inner - length, column.centerX + inner].map {
        Part(
          .prompt, .pill(color),
          frame: Rect(x: $0, y: -thickness / 2, width: length, height: thickness))
      }
    }
    return parts + line(reach, pixels(2, tiny: 1), palette.track)
      + line(length, pixels(4, tiny: 3), palette.accent)
  }

  /// Returns the countdown and the detail, and the row below them. `reserve` rows are kept free for
  /// what follows.
  private func head(detail: String, room: Int, reserve: Int) -> (parts: [Part], bottom: Int) {
    // The countdown keeps its room when it stops, so that no button moves under a finger.
    let ringRoom = pixels(isSmall ? 17 : 26, tiny: 9)
    var top = question.timeout == nil ? -pixels(isSmall ? 20 : 28, tiny: 8) : ringRoom
    var parts = motion.secondsLeft.map(countdown) ?? []
    let font = isSmall ? layout.fonts.details : layout.fonts.message
    let fitting = min(
      PromptLayout.mostDetailLines, (room - reserve - top - gap) / max(1, font.lineHeight))
    let text = lines(detail, font, palette.soft, top: top, count: fitting)
    parts += text
    top = text.first?.frame.bottom ?? top
    return (parts, top + gap)
  }

  func confirmation(detail: String, room: Int) -> Arrangement {
    let wantedHeight = max(finger, pixels(PromptLayout.buttonSize.height, tiny: 20))
    let head = head(detail: detail, room: room, reserve: wantedHeight)
    let top = head.bottom + (isSmall ? 0 : gap)
    let height = max(layout.fonts.message.lineHeight, min(wantedHeight, room - top))
    let between = pixels(PromptLayout.gap + 4, tiny: 4)
    let longest = allChoices.map { buttonFont.width(of: $0.name) }.max() ?? 0
    let wantedWidth = max(finger, stage.pixels(PromptLayout.buttonSize.width), longest + 2 * height)
    let width = min(wantedWidth, (column.width - between) / 2)
    var body = Arrangement(parts: head.parts)
    var frame = Rect(x: placed(width: 2 * width + between).x, y: top, width: width, height: height)
    for index in allChoices.indices {
      let look = look(of: index, ground: palette.track)
      body.parts += box(frame, look)
      let sign = allChoices[index].isDestructive ? diamond(in: frame, look: look) : []
      let margin = sign.first.map { frame.right - $0.frame.x } ?? gap
      body.parts +=
        sign + [
          label(
            allChoices[index].name, buttonFont, look.text, in: frame.inset(x: margin, y: 0))
        ]
      body.touchable.append((.choose(index), frame.inset(x: -gap / 2, y: -gap / 2)))
      frame.x += width + between
    }
    return body
  }

  func choices(detail: String, room: Int) -> Arrangement {
    let hasNotes = !isTiny && allChoices.contains { !$0.note.isEmpty }
    let usualHeight =
      hasNotes ? PromptLayout.cardSize.height : isSmall ? 32 : PromptLayout.plainCardHeight
    let height = max(finger, pixels(usualHeight, tiny: 14))
    let halfWidth = (column.width - gap) / 2
    let canPair =
      stage.proportions.kind == .regular && allChoices.count <= Limits.fewChoices
      && allChoices.allSatisfy {
        buttonFont.width(of: $0.name) + stage.pixels(3 * PromptLayout.padding) <= halfWidth
      }
    let across = canPair && allChoices.count > 1 ? 2 : 1
    let wantedRows =
      (min(allChoices.count, stage.proportions.kind == .tall ? 5 : 4) + across - 1) / across
    let head = head(detail: detail, room: room, reserve: min(2, wantedRows) * (height + gap))

    func rows(leaving rest: Int) -> Int {
      max(1, min(wantedRows, (room - head.bottom - rest + gap) / (height + gap)))
    }
    let hasPages = rows(leaving: 0) * across < allChoices.count
    let pagerHeight = hasPages && !isTiny ? max(finger, layout.fonts.details.lineHeight) : 0
    let rowCount = rows(leaving: pagerHeight == 0 ? 0 : pagerHeight + gap)
    let pageSize = rowCount * across
    let first = (prompt.focus ?? 0) / pageSize * pageSize

    var body = Arrangement(parts: head.parts)
    let width = across == 2 ? halfWidth : column.width
    for index in first..<max(first, min(first + pageSize, allChoices.count)) {
      let place = index - first
      let frame = Rect(
        x: column.x + place % across * (width + gap),
        y: head.bottom + place / across * (height + gap),
        width: width, height: height)
      body.parts += card(index, in: frame)
      body.touchable.append((.choose(index), frame.inset(x: -gap / 2, y: -gap / 2)))
    }
    guard pagerHeight > 0 else { return body }
    let top = head.bottom + rowCount * (height + gap)
    body += pager(
      first: first, pageSize: pageSize,
      in: Rect(x: column.x, y: top, width: column.width, height: pagerHeight))
    return body
  }

  private func pager(first: Int, pageSize: Int, in frame: Rect) -> Arrangement {
    let pages = (allChoices.count + pageSize - 1) / pageSize
    let page = first / pageSize
    let font = layout.fonts.details
    // The pager is a part as high as its targets, so that it counts in full for the body's height.
    var pager = Arrangement(parts: [
      Part(.prompt, .fill(palette.text.faded(to: 0)), frame: frame.columns(frame.x, frame.x + 1)),
      label("\(page + 1) / \(pages)", font, palette.soft, in: frame),
    ])
    let third = frame.width / 3
    for (isForward, box) in [
      (false, frame.columns(frame.x, frame.x + third)),
      (true, frame.columns(frame.right - third, frame.right)),
    ] {
      let other = (page + (isForward ? 1 : pages - 1)) % pages
      pager.parts.append(
        mark(
          isForward != stage.isMirrored ? .right : .left, palette.soft, side: font.lineHeight,
          in: box))
      pager.touchable.append((.focus(other * pageSize), box))
    }
    return pager
  }

  // MARK: One button or card

  private struct Look {
    let ground: Color
    let text: Color
    let note: Color
    let isLit: Bool
    let hasFocus: Bool
  }

  private var buttonFont: Font { layout.fonts.bold(layout.fonts.message.size) }

  private func look(of index: Int, ground: Color) -> Look {
    let isDestructive = allChoices[index].isDestructive
    let hasFocus = index == prompt.focus
    let isHeld = prompt.held == .choose(index)
    guard hasFocus || isHeld else {
      let text = isDestructive ? palette.failed : palette.text
      return Look(ground: ground, text: text, note: palette.soft, isLit: false, hasFocus: false)
    }
    let fill = isHeld ? palette.text : isDestructive ? palette.failed : palette.accent
    let ink = isHeld ? palette.scrim : palette.ink
    return Look(ground: fill, text: ink, note: ink, isLit: true, hasFocus: hasFocus)
  }

  private func box(_ frame: Rect, _ look: Look) -> [Part] {
    if stage.isOneBit && !look.isLit {
      return question.isConfirmation
        ? [Part(.prompt, .outline(palette.text, radius: radius, width: 1), frame: frame)] : []
    }
    let fill = Part(.prompt, .box(look.ground, radius: radius), frame: frame)
    guard look.hasFocus && !stage.isOneBit && !isTiny else { return [fill] }
    let outset = stage.pixels(2 * PromptLayout.focusRingWidth)
    let ring = Part.Kind.outline(
      palette.text, radius: radius + outset,
      width: PromptLayout.focusRingWidth * stage.proportions.unit)
    return [fill, Part(.prompt, ring, frame: frame.inset(x: -outset, y: -outset))]
  }

  /// Returns the place at a card's end where its sign goes.
  private func signFrame(in frame: Rect) -> Rect {
    let side = pixels(16, tiny: 9)
    return Rect(
      Size(side, side), centerX: frame.right - side - pixels(4, tiny: -2), centerY: frame.centerY)
  }

  /// A lit box has the colour of a diamond already, so its sign is a plain exclamation mark.
  private func diamond(in frame: Rect, look: Look) -> [Part] {
    let place = signFrame(in: frame)
    return [
      look.isLit
        ? label("!", buttonFont, look.text, in: place)
        : Part(.prompt, .rowSeal(succeeded: false), frame: place)
    ]
  }

  private func card(_ index: Int, in frame: Rect) -> [Part] {
    let choice = allChoices[index]
    let look = look(of: index, ground: palette.surface)
    let sign = signFrame(in: frame)
    var parts = box(frame, look)
    if choice.isDestructive {
      parts += diamond(in: frame, look: look)
    } else if look.hasFocus && !isTiny {
      parts.append(Part(.prompt, .mark(stage.isMirrored ? .left : .right, look.text), frame: sign))
    }
    let left = frame.x + pixels(isSmall ? PromptLayout.gap : PromptLayout.padding, tiny: 3)
    func set(_ words: String, _ font: Font) -> TextBlock {
      layout.typesetter.set(words, font, width: sign.x - left, alignment: layout.startAlignment)
    }
    let name = set(choice.name, isTiny && !look.isLit ? layout.fonts.message : buttonFont)
    let note = choice.note.isEmpty || isTiny ? nil : set(choice.note, layout.fonts.log)
    let top = frame.centerY - (name.size.height + (note?.size.height ?? 0)) / 2
    parts.append(Part(.prompt, name, look.text, x: left, y: top))
    if let note { parts.append(Part(.prompt, note, look.note, x: left, y: top + name.size.height)) }
    return parts
  }
}
