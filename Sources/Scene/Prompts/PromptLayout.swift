import CSystem
import Graphics
import Model
import Settings
import System

/// Places a prompt. The question takes the title's place, and the countdown or the field takes the
/// bar's. All else of the prompt hangs below them, and is called the *body*.
///
/// The logo and the horizon stay where they are for the progress, unless the body needs more room.
/// They then rise together, and the logo goes if it no longer fits.
struct PromptLayout {
  /// The least side of anything that is touched, in millimetres.
  private static let fingerSize = 9.0
  private static let millimetresPerInch = 25.4
  private static let cornerRadius = 12.0
  private static let bottomMargin = 8.0
  private static let cursorSide = 14.0

  let layout: Layout
  let prompt: Prompt
  let motion: PromptMotion

  init(_ layout: Layout, _ prompt: Prompt) {
    self.layout = layout
    self.prompt = prompt
    motion = layout.content.promptMotion ?? PromptMotion(still: prompt)
  }

  var stage: Stage { layout.stage }
  var question: Question { prompt.question }
  var allChoices: [Choice] { question.choices?.all ?? [] }
  var palette: Palette { stage.palette }
  var isTiny: Bool { stage.proportions.kind == .tiny }
  var isSmall: Bool { isTiny || stage.proportions.kind == .compact }
  var column: Rect { stage.column(in: layout.area) }
  var radius: Int { isTiny ? 3 : stage.pixels(PromptLayout.cornerRadius) }

  /// The row at which the body must end.
  var floor: Int {
    if stage.proportions.kind == .round {
      return layout.area.bottom - stage.pixels(2 * PromptLayout.bottomMargin)
    }
    return stage.limits.bottom - (isTiny ? 0 : stage.pixels(PromptLayout.bottomMargin))
  }

  /// The least side of a target in pixels, which is 0 if nothing can be touched.
  var finger: Int {
    guard prompt.means == .touch else { return 0 }
    let pixelsPerInch =
      hypot(Double(stage.screen.width), Double(stage.screen.height)) / stage.diagonal
    return Int(nearest: PromptLayout.fingerSize / PromptLayout.millimetresPerInch * pixelsPerInch)
  }

  /// Converts a length in points, or takes another in pixels on a tiny screen.
  func pixels(_ points: Double, tiny: Int) -> Int { isTiny ? tiny : stage.pixels(points) }

  func arrangement(at anchors: Anchors) -> Arrangement {
    let title = layout.titleParts(question.text, at: anchors)
    var isCut = title.isEmpty
    if case .text(let text, _) = title.first?.kind { isCut = text.isCut }
    // Nobody should answer a question of which they have seen only a part.
    let detail =
      isCut && !isTiny ? (question.text + "\n" + question.detail).trimmed : question.detail

    let titleTop = title.first?.ink.y ?? anchors.titleBaseline
    let highest = anchors.horizon - max(0, titleTop - layout.area.y)
    var body = self.body(detail: detail, room: floor - highest)
    let keysHeight = keys(room: floor - highest - body.bottom).bottom
    let horizon = max(highest, min(anchors.horizon, floor - keysHeight - body.bottom))
    body = body.moved(y: horizon)

    let rise = horizon - anchors.horizon
    // A question of two lines must not touch the logo.
    let logoFloor = titleTop - stage.pixels(PromptLayout.bottomMargin)
    let logo = layout.logoParts(at: anchors)
      .map { $0.moved(y: rise + ($0.frame.y < titleTop ? min(0, logoFloor - $0.frame.bottom) : 0)) }
      .filter { $0.frame.y >= stage.limits.y }
    var whole = Arrangement(parts: logo + title.map { $0.moved(y: rise) })
    if keysHeight == 0 { whole.parts = bottomParts(below: body.bottom) + whole.parts }
    whole += body
    whole = whole.directed(on: stage)
    // The keys keep their order in every language.
    whole += keys(room: keysHeight).moved(y: floor - keysHeight)
    whole.parts = (whole.parts + cursorParts).filter { !$0.frame.isEmpty }
    return whole
  }

  /// Returns the body for a horizon at row 0, with `room` rows below that.
  private func body(detail: String, room: Int) -> Arrangement {
    switch question.kind {
    case .confirm: confirmation(detail: detail, room: room)
    case .choice: choices(detail: detail, room: room)
    case .text, .secret: field(detail: detail, room: room)
    }
  }

  /// The tray and the footer stay if there is room for them. Otherwise there may be room for a
  /// hint.
  private func bottomParts(below ceiling: Int) -> [Part] {
    let usual = layout.bottomParts(below: ceiling)
    if usual.parts.contains(where: { !$0.frame.isEmpty }) && usual.floor >= ceiling {
      return usual.parts
    }
    guard case .choice = question.kind, prompt.means == .keyboard && !isSmall else { return [] }
    let font = layout.fonts.footer
    let top = layout.area.bottom - font.lineHeight
    return top < ceiling
      ? [] : lines(stage.settings.words.keysHint, font, palette.soft, top: top, count: 1)
  }

  private var cursorParts: [Part] {
    guard let spot = prompt.cursor else { return [] }
    let side = pixels(PromptLayout.cursorSide, tiny: 5)
    let frame = Rect(
      Size(side, side), centerX: Int(nearest: spot.x * Double(stage.screen.width)),
      centerY: Int(nearest: spot.y * Double(stage.screen.height)))
    let rim = max(1, side / 7)
    return [
      Part(.prompt, .pill(palette.scrim), frame: frame),
      Part(.prompt, .pill(palette.text), frame: frame.inset(x: rim, y: rim)),
    ]
  }

  // MARK: Pieces that all kinds use

  /// Returns a text in the column, on at most `count` lines.
  func lines(_ words: String, _ font: Font, _ color: Color, top: Int, count: Int) -> [Part] {
    guard !words.isEmpty && count > 0 else { return [] }
    let text = layout.typesetter.set(
      words, font, width: column.width, lines: count, alignment: layout.alignment)
    return [Part(.details, text, color, x: placed(width: text.size.width).x, y: top)]
  }

  /// Returns columns of this width that stand in the middle of the column, or at its start.
  func placed(width: Int) -> Rect {
    let left = stage.isAlignedToStart ? column.x : column.centerX - width / 2
    return Rect(x: left, y: 0, width: width, height: 0)
  }

  func label(_ words: String, _ font: Font, _ color: Color, in frame: Rect) -> Part {
    let text = layout.typesetter.set(words, font, width: frame.width)
    return Part(.prompt, .text(text, color), frame: frame.centering(text.size))
  }

  func mark(_ mark: Mark, _ color: Color, side: Int, in frame: Rect) -> Part {
    Part(.prompt, .mark(mark, color), frame: frame.centering(Size(side, side)))
  }
}
