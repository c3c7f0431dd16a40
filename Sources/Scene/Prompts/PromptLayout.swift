import CSystem
import Graphics
import Model
import Settings
import System

/// Places a prompt. The question takes the title's place, and the countdown or the field takes the
/// bar's. After a failure, the cause and the seal keep those places, and the question stands below them.
///
/// All that is not the title is the *body*, which is one column:
///
///     the question, after a failure        the question, after a failure
///     the countdown                        the message   the field
///     the detail, or the reader                          the hints
///     the answers                          the detail, or the reader
///     the message
final class PromptLayout {
  /// The least side of anything that is touched, in millimetres.
  private static let fingerSize = 9.0
  private static let millimetresPerInch = 25.4
  // These lengths are in points.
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
  var words: Words { layout.words }
  var isTiny: Bool { stage.isTiny }
  var isSmall: Bool { isTiny || stage.proportions.kind == .compact }
  var column: Rect { stage.column(in: layout.area) }
  /// The width for what may be wider than the column.
  var widest: Int {
    stage.isAlignedToStart || stage.proportions.kind == .round ? column.width : layout.area.width
  }
  var radius: Int { pixels(PromptLayout.cornerRadius, tiny: 3) }
  var gap: Int {
    isTiny ? 1 : layout.fit.has(.closeGaps) || isSmall ? stage.pixels(8) : stage.pixels(12)
  }
  var position: Block.Position { stage.isAlignedToStart ? .start : .middle }
  private var isAfterFailure: Bool { layout.keepsCauseAboveQuestion }

  /// The least side of a target in pixels, which is 0 if nothing can be touched.
  var finger: Int {
    guard prompt.means == .touch else { return 0 }
    let pixelsPerInch =
      hypot(Double(stage.screen.width), Double(stage.screen.height)) / stage.diagonal
    return Int(nearest: PromptLayout.fingerSize / PromptLayout.millimetresPerInch * pixelsPerInch)
  }

  func pixels(_ points: Double, tiny: Int) -> Int { layout.pixels(points, tiny: tiny) }

  // MARK: The body

  func body(at anchors: Anchors, floor: Int) -> Block {
    var detail = question.detail
    // Nobody should answer a question of which they have seen only a part.
    func moveQuestionIntoDetail() { detail = (question.text + "\n" + detail).trimmed }
    var body = Block()
    var top = anchors.horizon
    var lead = Block()
    let heading = layout.heading(at: anchors)
    if isAfterFailure {
      // A ring's rim would run through the body.
      body.parts = layout.horizonParts(at: anchors).filter {
        layout.bar.place == .onHorizon || $0.frame.width < column.width
      }
      top = anchors.statusTop + gap / 2
      lead = layout.text(
        .details, question.text, buttonFont, palette.text, width: column.width, lines: 2,
        alignment: layout.alignment)
      if lead.hasLoss {
        moveQuestionIntoDetail()
        lead = Block()
      }
      // This has the rest of the cause, and what the script says to do.
      let advice = heading.message.removing(suffix: words[.advice]) ?? heading.message
      detail = (advice.trimmed + "\n" + detail).trimmed
    } else {
      if heading.block.parts.allSatisfy({ $0.isCut }) { moveQuestionIntoDetail() }
      if question.field != nil {
        top -= fieldHeight / 2
      } else if question.timeout != nil {
        top -= countdownReach
      } else {
        top = max(
          top - pixels(isSmall ? 20 : 28, tiny: 8),
          anchors.titleBaseline + pixels(isSmall ? 9 : 13, tiny: 3))
      }
    }
    let between = question.field == nil && question.timeout == nil && detail.isEmpty ? 0 : gap / 2
    let room =
      floor == Layout.boundless
      ? floor : floor - top - (lead.isEmpty ? 0 : lead.size.height + between)
    let rest =
      question.field == nil
      ? choosing(detail: detail, room: room) : entering(detail: detail, room: room)
    body.add(placed(lead), y: top)
    body.add(placed(rest), y: lead.isEmpty ? top : top + lead.size.height + between)
    return body
  }

  /// Moves a block to the middle of the column, or to its start.
  private func placed(_ block: Block) -> Block {
    block.moved(x: stage.isAlignedToStart ? column.x : column.centerX - block.size.width / 2)
  }

  /// How much of the body's `wanted` height goes before the keys or a failure's tray.
  func essentialHeight(of wanted: Int) -> Int {
    guard hasKeys else {
      return isAfterFailure ? min(wanted, layout.area.height * 11 / 20) : wanted
    }
    return min(
      wanted,
      fieldHeight / 2 + (isAfterFailure ? 3 * fieldHeight / 2 : 0) + 3
        * layout.fonts.message.lineHeight)
  }

  // MARK: The bottom

  /// The row at which a prompt ends.
  private var end: Int {
    if stage.proportions.kind == .round {
      return layout.area.bottom - stage.pixels(2 * PromptLayout.bottomMargin)
    }
    return hasKeys
      ? stage.limits.bottom - pixels(PromptLayout.bottomMargin, tiny: 0) : layout.area.bottom
  }

  var wantedFloor: Int {
    if hasKeys { return end - wantedKeysHeight }
    if isAfterFailure { return min(end, layout.wantedFloorOfTray - gap) }
    return hint.isEmpty || stage.proportions.kind == .round ? end : end - hint.size.height - gap
  }

  /// Returns the keys or a failure's tray, which reach no higher than `ceiling` if they can help it.
  func bottom(below ceiling: Int) -> (block: Block, floor: Int) {
    if hasKeys {
      let keys = keys(room: end - ceiling)
      // The keys keep their order in every language, so they are mirrored twice.
      return (keys.moved(y: end - keys.size.height).directed(on: stage), end - keys.size.height)
    }
    guard isAfterFailure else { return (Block(), wantedFloor) }
    let tray = layout.trayAndFooter(below: ceiling + gap)
    return (tray.block, min(end, tray.floor - gap))
  }

  /// Returns `bottom`, or if that is empty, what has room below the body: a list's hint, or else the
  /// tray and the footer.
  func filling(_ bottom: (block: Block, floor: Int), below bodyEnd: Int) -> Block {
    if hasKeys { return bottom.block }
    if isAfterFailure { return bottom.floor + gap >= bodyEnd ? bottom.block : Block() }
    let usual = layout.trayAndFooter(below: bodyEnd + gap)
    let hasUsual = usual.block.parts.contains { !$0.frame.isEmpty } && usual.floor >= bodyEnd
    if hasUsual && !question.takesSeveral { return usual.block }
    return bodyEnd <= end - hint.size.height
      ? placed(hint).moved(y: end - hint.size.height) : Block()
  }

  /// The line below a list, which tells where the focus is and what the keys do.
  private var hint: Block {
    guard isList, !isSmall || (question.takesSeveral && !isTiny) else { return Block() }
    var pieces: [String] = []
    if question.takesSeveral {
      pieces.append(words.counting(.countTicked, prompt.ticks.count, of: allChoices.count))
    } else if allChoices.count > 5 {
      pieces.append(words.counting(.position, (prompt.focus ?? 0) + 1, of: allChoices.count))
    }
    if prompt.means == .keyboard {
      pieces.append(words[question.takesSeveral ? .ticksHint : .keysHint])
    }
    let text = layout.text(
      .footer, pieces.joined(separator: Layout.detailSeparator), layout.fonts.footer, palette.soft,
      width: widest, lines: 1)
    // The line keeps its room when a finger takes over from the keys.
    return text.boxed(width: max(1, text.size.width), height: layout.fonts.footer.lineHeight)
  }

  var cursor: Block {
    guard let spot = prompt.cursor else { return Block() }
    let side = pixels(PromptLayout.cursorSide, tiny: 5)
    let frame = Rect(
      Size(side, side), centerX: Int(nearest: spot.x * Double(stage.screen.width)),
      centerY: Int(nearest: spot.y * Double(stage.screen.height)))
    let rim = max(1, side / 7)
    return Block([
      Part(.prompt, .pill(palette.scrim), frame: frame),
      Part(.prompt, .pill(palette.text), frame: frame.inset(x: rim, y: rim)),
    ])
  }

  // MARK: Pieces that all kinds use

  func label(_ words: String, _ font: Font, _ color: Color, in frame: Rect) -> Part {
    let text = layout.typesetter.set(words, font, width: frame.width)
    return Part(.prompt, .text(text, color), frame: frame.centering(text.size))
  }

  func mark(_ mark: Mark, _ color: Color, side: Int, in frame: Rect) -> Part {
    Part(.prompt, .mark(mark, color), frame: frame.centering(Size(side, side)))
  }

  /// A card has the tray's colour. On a one-bit screen it is outlined.
  var cardGround: Part.Kind {
    stage.isOneBit
      ? .outline(palette.text, radius: radius, width: 1) : .box(palette.surface, radius: radius)
  }
}
