import Graphics
import Model
import Settings

/// Places all parts on one screen, for every style.
///
/// The logo, the title and the status hang on the horizon, which the bar lies on. `Anchors` puts
/// that where the screen and the settings say, so nothing moves as text comes and goes. The footer
/// stands at the bottom, and the tray above it takes what room is left. Only if the tray must show
/// more than that does the horizon rise.
///
/// Everything is laid out from left to right, and is mirrored at the end if need be. Lengths are in
/// pixels, unless they are handed to `gap` or `Stage.pixels`.
struct Layout {
  /// Pictures leave the tray for the side of a wide screen if they need this much of its height.
  private static let asideHeightPercent = 40
  private static let largestAsideWidthPercent = 45
  private static let gapBesidePictures = 4.0

  let stage: Stage
  let content: Content
  let typesetter: Typesetter
  let fit: Fit
  let fonts: Typography
  let bar: BarPlan
  /// The pictures in the tray, and the parts of those that stand at the side.
  private var pictures: [Picture] = []
  private var asideParts: [Part] = []

  /// Returns the loosest arrangement that fits, or the tightest if none does.
  static func arrange(
    _ content: Content, pictures: [Picture], on stage: Stage, typesetter: Typesetter
  ) -> Arrangement {
    typesetter.startLayout()
    var layout = Layout(stage, content, pictures, typesetter, Fit())
    var anchors = layout.anchors()
    if !anchors.fits {
      for fit in Fit.sequence.dropFirst() where !anchors.fits {
        layout = Layout(stage, content, pictures, typesetter, fit)
        anchors = layout.anchors()
      }
    }
    switch content.overlay {
    case .prompt(let prompt): return PromptLayout(layout, prompt).arrangement(at: anchors)
    case .log(let lines): return Arrangement(parts: layout.logPage(lines))
    case nil: return Arrangement(parts: layout.parts(at: anchors)).directed(on: stage)
    }
  }

  /// Returns the last of `lines` that fit on the screen, from its top.
  private func logPage(_ lines: [String]) -> [Part] {
    let font = fonts.details
    var parts: [Part] = []
    var top = area.y
    for line in lines.suffix(max(1, area.height / max(1, font.lineHeight))) {
      let text = typesetter.set(line, font, width: area.width, alignment: .left)
      parts.append(Part(.log, text, stage.palette.text, x: area.x, y: top))
      top += font.lineHeight
    }
    return parts.filter { !$0.frame.isEmpty }
  }

  private init(
    _ stage: Stage, _ content: Content, _ pictures: [Picture], _ typesetter: Typesetter, _ fit: Fit
  ) {
    self.stage = stage
    self.content = content
    self.typesetter = typesetter
    self.fit = fit
    fonts = Typography(stage: stage, fit: fit)
    var area = stage.area
    let leastHeight = pictures.map { PictureRow.leastSide(of: $0, on: stage) }.max() ?? 0
    if area.width > area.height && leastHeight > area.height * Layout.asideHeightPercent / 100 {
      let box = Size(area.width * Layout.largestAsideWidthPercent / 100, area.height)
      let row = PictureRow(pictures: pictures, stage: stage).block(within: box)
      let left = area.right - row.size.width
      asideParts = row.placed(x: left, y: stage.limits.centerY - row.size.height / 2)
      area = area.columns(area.x, left - stage.pixels(Layout.gapBesidePictures))
    } else {
      self.pictures = pictures
    }
    bar = BarPlan(stage, fit, in: area)
  }

  var settings: Settings { stage.settings }
  var proportions: Proportions { stage.proportions }
  var area: Rect { bar.textArea }

  /// The most width of the text below the bar.
  var textWidth: Int {
    let usual = stage.column(in: area).width
    return bar.place == .onHorizon ? min(area.width, max(usual, bar.size.width)) : usual
  }

  /// The most width of the footer and of what the tray holds.
  var bottomWidth: Int {
    guard case .around(let ring) = bar.place, !stage.isBeam else {
      return min(area.width, stage.pixels(proportions.bottomWidth))
    }
    // Towards its bottom, a ring is only about half as wide.
    return ring.width / 2
  }

  /// How the lines of a title, a message or a footer stand to each other.
  var alignment: TextBlock.Alignment {
    if stage.isAlignedToStart { return startAlignment }
    return stage.isBeam ? .balanced : .center
  }

  var startAlignment: TextBlock.Alignment { stage.isMirrored ? .right : .left }

  /// Converts a gap to pixels under the fit.
  func gap(_ length: Double) -> Int { stage.pixels(length * fit.gapScale) }

  /// Returns the frame of something whose top would be at `top`, unless the settings `place` it.
  func frame(_ size: Size, top: Int, place: Settings.Place) -> Rect {
    var frame = Rect(size, x: area.centerX - size.width / 2, y: top)
    if stage.isAlignedToStart { frame.x = stage.column(in: area).x }
    if let x = place.x { frame.x = stage.column(forSet: x) - size.width / 2 }
    if let y = place.y { frame.y = stage.metrics.down(y) - size.height / 2 }
    return frame.kept(inside: stage.limits)
  }

  private var tray: Tray {
    Tray(layout: self, pictures: PictureRow(pictures: pictures, stage: stage))
  }

  /// The row at which the tray ends, given the height of the footer below it.
  private func trayFloor(footerHeight: Int) -> Int {
    footerHeight == 0 && stage.hasPanel ? stage.limits.bottom : area.bottom - footerHeight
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

  private func anchors() -> Anchors {
    // The warning keeps its room after the work, so that its going moves nothing.
    let footerHeight =
      takenHeight(ofFooter: footerBlock(withWarning: true))
    let trayHeight = tray.leastHeight
    let floor =
      trayHeight > 0
      ? trayFloor(footerHeight: footerHeight) - trayHeight : area.bottom - footerHeight
    return Anchors(self, floor: floor)
  }

  /// Returns the tray and the footer, where the tray reaches no higher than `ceiling` if it can
  /// help it. `floor` is the row at which they begin.
  func bottomParts(below ceiling: Int) -> (parts: [Part], floor: Int) {
    let footer = footerBlock(withWarning: content.isAtWork)
    let footerFrame = frame(
      footer.size, top: area.bottom - footer.size.height, place: settings.footer.place)
    let footerParts = footer.placed(x: footerFrame.x, y: footerFrame.y)
    let footerHeight = takenHeight(ofFooter: footer)
    let trayFloor = trayFloor(footerHeight: footerHeight)
    let trayBlock = tray.block(within: trayFloor - ceiling)
    guard trayBlock.size.height > 0 else {
      return (asideParts + footerParts, area.bottom - footerHeight)
    }

    let floor = trayFloor - trayBlock.size.height
    let left =
      stage.isAlignedToStart
      ? min(stage.column(in: area).x, area.right - trayBlock.size.width)
      : area.centerX - trayBlock.size.width / 2
    let panel = Part(.tray, .fill(stage.palette.surface), frame: stage.screen.rows(floor, .max))
    let trayParts = (stage.hasPanel ? [panel] : []) + trayBlock.placed(x: left, y: floor)
    return (trayParts + asideParts + footerParts, floor)
  }

  private func parts(at anchors: Anchors) -> [Part] {
    let heading = heading(at: anchors)
    var statusEnd = anchors.statusEnd
    // What stands below an outcome no longer changes, so the tray can leave it all the room it
    // wants.
    if !content.isAtWork && settings.message.place.y == nil {
      let floor = area.bottom - takenHeight(ofFooter: footerBlock(withWarning: false))
      let wanted = statusParts(at: anchors, message: heading.message, floor: floor)
      statusEnd = wanted.map { $0.frame.bottom }.max() ?? anchors.statusTop
    }
    let bottom = bottomParts(below: statusEnd)
    var parts = logoParts(at: anchors) + bottom.parts.filter { $0.role != .footer }
    parts += horizonParts(at: anchors)
    parts += heading.parts
    parts += statusParts(at: anchors, message: heading.message, floor: bottom.floor)
    parts += bottom.parts.filter { $0.role == .footer }
    return parts.filter { !$0.frame.isEmpty }
  }
}
