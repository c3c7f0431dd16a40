import Graphics
import Model
import Settings

/// Places all parts on one screen, for every style.
///
/// The logo, the title and the status hang on the horizon, which the bar lies on. `Anchors` puts
/// that where the screen and the settings say, so nothing moves as text comes and goes. The footer
/// stands at the bottom, and the tray above it takes what room is left. If any words that matter
/// would be lost that way, the screen grows, as Layout+Growing.swift tells.
///
/// Everything is laid out from left to right, and is mirrored at the end if need be. Lengths are in
/// pixels, unless they are handed to `gap` or `Stage.pixels`.
final class Layout {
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
  /// The part of the background's picture that nothing may be drawn on.
  let backdropArtwork: Rect
  private let allPictures: [Picture]
  /// The pictures in the tray, and those that stand at the side instead.
  let pictureRow: PictureRow
  let aside: Block

  /// Lays a screen out. `earlier` is how the last screen of the same work has grown.
  static func arrange(
    _ content: Content, pictures: [Picture], artwork: Rect, on stage: Stage, typesetter: Typesetter,
    after earlier: Growth?
  ) -> Arrangement {
    typesetter.startLayout()
    func layout(_ fit: Fit) -> Layout { Layout(stage, content, pictures, artwork, typesetter, fit) }
    var loosest = layout(Fit())
    if let page = loosest.page { return Arrangement(block: page.directed(on: stage)) }
    var anchors = Anchors(loosest, floor: loosest.leastFloor)
    if !anchors.fits {
      for fit in Fit.sequence.dropFirst() where !anchors.fits {
        loosest = layout(fit)
        anchors = Anchors(loosest, floor: loosest.leastFloor)
      }
    }
    if case .log(let lines) = content.overlay {
      return Arrangement(block: Block(loosest.logPage(lines)))
    }
    if earlier == nil && loosest.prompt == nil {
      let usual = loosest.screen(at: anchors)
      if !usual.hasLoss && !loosest.isOnArtwork(usual) {
        return Arrangement(block: usual.directed(on: stage))
      }
    }
    var grown = loosest.grown(from: anchors, after: earlier)
    grown.block = grown.block.directed(on: stage)
    if let prompt = loosest.prompt { grown.block.add(PromptLayout(loosest, prompt).cursor) }
    return grown
  }

  /// The screen, if it is one that has no horizon.
  private var page: Block? {
    guard content.overlay == nil else { return nil }
    if content.showsResults { return ResultsPage(layout: conceding([])).block }
    return content.isAtWork ? nil : CodePage(layout: conceding([])).block
  }

  /// Returns this layout for a screen that grows.
  func conceding(_ concessions: [Concession]) -> Layout {
    var grown = fit
    grown.concessions = concessions
    return Layout(stage, content, allPictures, backdropArtwork, typesetter, grown)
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
    _ stage: Stage, _ content: Content, _ pictures: [Picture], _ artwork: Rect,
    _ typesetter: Typesetter, _ fit: Fit
  ) {
    self.stage = stage
    self.content = content
    self.typesetter = typesetter
    self.fit = fit
    backdropArtwork = artwork
    allPictures = pictures
    fonts = Typography(stage: stage, fit: fit)
    var area = stage.area
    let leastHeight = pictures.map { PictureRow.leastSide(of: $0, on: stage) }.max() ?? 0
    if area.width > area.height && leastHeight > area.height * Layout.asideHeightPercent / 100 {
      let box = Size(area.width * Layout.largestAsideWidthPercent / 100, area.height)
      let row = PictureRow(pictures: pictures, stage: stage).block(within: box)
      let left = area.right - row.size.width
      aside = row.moved(x: left, y: stage.limits.centerY - row.size.height / 2)
      area = area.columns(area.x, left - stage.pixels(Layout.gapBesidePictures))
      pictureRow = PictureRow(pictures: [], stage: stage)
    } else {
      aside = Block()
      pictureRow = PictureRow(pictures: pictures, stage: stage)
    }
    bar = BarPlan(stage, fit, in: area)
  }

  /// All pictures, for a screen that has a side of its own.
  var everyPicture: PictureRow { PictureRow(pictures: allPictures, stage: stage) }
  var hasArtwork: Bool { !(stage.setArtwork ?? backdropArtwork).isEmpty }
  var prompt: Prompt? { content.overlay?.prompt }
  /// A tiny screen has room for only one of the two in its title.
  var keepsCauseAboveQuestion: Bool { prompt != nil && content.hasFailed && !stage.isTiny }
  var look: Look { stage.look }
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
    guard case .around(let ring) = bar.place, look.hasCaption else {
      return min(area.width, stage.pixels(proportions.bottomWidth))
    }
    // Towards its bottom, a ring is only about half as wide.
    return ring.width / 2
  }

  /// How the lines of a title, a message or a footer stand to each other.
  var alignment: TextBlock.Alignment {
    if stage.isAlignedToStart { return startAlignment }
    return look.setting.alignment
  }

  var startAlignment: TextBlock.Alignment { stage.isMirrored ? .right : .left }

  /// Converts a gap to pixels under the fit.
  func gap(_ length: Double) -> Int {
    stage.pixels(length * fit.gapScale * (fit.has(.closeGaps) ? 0.65 : 1))
  }

  /// Returns the frame of something whose top would be at `top`, unless the settings `place` it.
  func frame(_ size: Size, top: Int, place: Settings.Place) -> Rect {
    var frame = Rect(size, x: area.centerX - size.width / 2, y: top)
    if stage.isAlignedToStart { frame.x = stage.column(in: area).x }
    if let x = place.x { frame.x = stage.column(forSet: x) - size.width / 2 }
    if let y = place.y { frame.y = stage.metrics.down(y) - size.height / 2 }
    var kept = frame.kept(inside: stage.limits)
    // On a screen that grows, what hangs on the horizon takes the horizon up with it.
    if fit.grows && place.y == nil { kept.y = frame.y }
    return kept
  }

  /// Returns the screen with the horizon in its usual place.
  private func screen(at anchors: Anchors) -> Block {
    let heading = heading(at: anchors)
    var statusEnd = anchors.statusEnd
    // What stands below an outcome no longer changes, so the tray can leave it all the room it
    // wants.
    if !content.isAtWork && settings.message.place.y == nil {
      let wanted = status(at: anchors, message: heading.message, floor: floorWithoutTray)
      statusEnd = max(anchors.statusTop, wanted.parts.map { $0.frame.bottom }.max() ?? 0)
    }
    let bottom = trayAndFooter(below: statusEnd)
    var screen = bottom.block.behind(logo: Block(logoParts(at: anchors)))
    screen.add(Block(horizonParts(at: anchors)))
    screen.add(heading.block)
    screen.add(status(at: anchors, message: heading.message, floor: bottom.floor))
    screen.hasLoss = screen.hasLoss || content.mustListRows(on: stage)
    return screen
  }
}
