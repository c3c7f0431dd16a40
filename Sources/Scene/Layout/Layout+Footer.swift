import Graphics
import Settings

// These are the tray, the footer and its warning, which stand at the bottom.
extension Layout {
  private var tray: Tray { Tray(layout: self, pictures: pictureRow) }

  private func trayBlock(within room: Int) -> Block {
    guard fit.grows && content.hasFailed else { return tray.block(within: room) }
    return FailureTray(layout: self, pictures: pictureRow).block(within: room)
  }

  /// The top of the tray and the footer, if the tray has this height.
  private func floor(trayHeight: Int, withWarning: Bool) -> Int {
    let footerHeight = takenHeight(ofFooter: footerBlock(withWarning: withWarning))
    let isPanelAtEdge = trayHeight > 0 && footerHeight == 0 && stage.hasPanel
    return (isPanelAtEdge ? stage.limits.bottom : area.bottom - footerHeight) - trayHeight
  }

  /// The top of what must have room at the bottom. The warning keeps its room after the work, so that
  /// its going moves nothing.
  var leastFloor: Int { floor(trayHeight: tray.leastHeight, withWarning: true) }
  var floorWithoutTray: Int { floor(trayHeight: 0, withWarning: false) }

  /// The top of the tray if it shows all that it has.
  var wantedFloorOfTray: Int {
    let height =
      content.hasFailed ? trayBlock(within: area.height * 2 / 3).size.height : tray.wantedHeight
    return floor(trayHeight: height, withWarning: content.isAtWork)
  }

  /// How much of the area's bottom the footer takes. One that the settings have moved away takes
  /// none.
  private func takenHeight(ofFooter footer: Block) -> Int {
    let top = frame(
      footer.size, top: area.bottom - footer.size.height, place: settings.footer.place
    ).y
    let isAtBottom = settings.footer.place.y == nil || top > area.bottom - area.height / 4
    return isAtBottom && footer.size.height > 0 ? max(1, area.bottom - top) : 0
  }

  /// Returns the tray and the footer, where the tray reaches no higher than `ceiling` if it can
  /// help it. `floor` is the row at which they begin.
  func trayAndFooter(below ceiling: Int) -> (block: Block, floor: Int) {
    let tray = trayBlock(within: floor(trayHeight: 1, withWarning: content.isAtWork) + 1 - ceiling)
    let floor = floor(trayHeight: tray.size.height, withWarning: content.isAtWork)
    var block = Block()
    if stage.hasPanel && tray.size.height > 0 {
      block = Block([Part(.tray, .fill(palette.surface), frame: stage.screen.rows(floor, .max))])
    }
    let left =
      stage.isAlignedToStart
      ? min(stage.column(in: area).x, area.right - tray.size.width)
      : area.centerX - tray.size.width / 2
    block.add(tray, x: left, y: floor)
    // During work, the facts that have no room are counted, and move nothing.
    if content.isAtWork { block.hasLoss = false }
    block.add(aside)
    let footer = footerBlock(withWarning: content.isAtWork)
    let frame = frame(
      footer.size, top: area.bottom - footer.size.height, place: settings.footer.place)
    block.add(footer, x: frame.x, y: frame.y)
    return (block, floor)
  }

  /// Returns the warning above the footer's text. The block is empty if there is neither.
  func footerBlock(withWarning: Bool) -> Block {
    let lines = min(settings.footer.lines ?? 0, fit.footerLines)
    guard lines > 0 else { return Block() }
    let font = fonts.footer
    let color = stage.palette.soft
    let width = stage.isAlignedToStart ? textWidth : bottomWidth
    let text = typesetter.set(
      content.footer, font, width: width, lines: lines, alignment: alignment)
    var rows = [Block([Part(.footer, text, color, x: 0, y: 0)])]
    if withWarning && !content.warning.isEmpty {
      let plug: Mark? = proportions.kind == .tiny ? nil : .plug
      let warning = iconAndText(
        plug, stage.palette.warning, content.warning, color, role: .footer, font: font,
        width: width, lines: lines)
      rows.insert(warning, at: 0)
    }
    return .column(rows, stage.isAlignedToStart ? .start : .middle)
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
    var block = Block(parts)
    block.size = Size(indent + text.size.width, max(text.size.height, font.lineHeight))
    return block
  }
}

extension Block {
  /// Joins the tray with the logo, which stands on the tray's ground unless it would cover its words.
  func behind(logo: Block) -> Block {
    let isInTheWay = logo.parts.contains { own in
      own.role != .logo || parts.contains { $0.overlaps(own) }
    }
    var both = isInTheWay ? logo : self
    both.add(isInTheWay ? self : logo)
    return both
  }
}
