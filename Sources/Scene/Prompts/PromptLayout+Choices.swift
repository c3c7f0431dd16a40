import Graphics
import Model
import Settings
import System

// These are the countdown and the answers, which are a row of buttons or one column of cards. Lengths
// are in points.
extension PromptLayout {
  private static let ringSide = 40.0
  private static let buttonSize = (width: 172.0, height: 48.0)
  private static let widthOfThreeButtons = 136.0
  private static let mostButtons = 3
  private static let cardHeights = (twoLines: 56.0, oneLine: 48.0, tight: 40.0, compact: 32.0)
  private static let gapBetweenCards = 8.0
  private static let padding = 18.0
  private static let tickBoxSide = 20.0
  private static let focusRingWidth = 2.0

  /// Returns the body of a question whose answer is chosen.
  func choosing(detail: String, room: Int) -> Block {
    // The countdown keeps its room when it stops, so that no button moves under a finger.
    let countdown = question.timeout == nil ? Block() : countdown
    let gapAbove = isList || isSmall || layout.fit.has(.closeGaps) ? gap : 2 * gap
    let font = isSmall ? layout.fonts.details : layout.fonts.message
    let leastAnswers = isList ? list(room: 0).size.height : buttonHeight
    var rest = room - countdown.size.height - gapAbove - leastAnswers
    var message = message(
      layout.content.firstMessageBesideQuestion, cardWidth: nil,
      room: min(layout.area.height / 4, rest - gap - (detail.isEmpty ? 0 : 3 * font.lineHeight)))
    if !message.isEmpty { rest -= message.size.height + gap }
    // A list that leaves a detail hardly any room comes on a page of its own.
    var text = detailBlock(detail, font, room: room == Layout.boundless ? room : rest)
    let standsAlone =
      isList && !detail.isEmpty && rest < 3 * font.lineHeight
      && (text.detailPages > 1 || text.size.height > rest)
    if standsAlone {
      text = detailBlock(detail, font, room: rest + leastAnswers - buttonHeight, standsAlone: true)
    }

    let isLastPage = prompt.page >= text.detailPages - 1
    var answers =
      isList
      ? list(room: leastAnswers + rest - text.size.height) : buttonRow(isLastPage: isLastPage)
    if !isLastPage && (isList || !question.isConfirmation) {
      let turn = button(
        words[.nextPage], .page(prompt.page + 1),
        look(hasFocus: true, press: .page(prompt.page + 1)),
        width: buttonWidth(for: [words[.nextPage]]))
      answers = standsAlone ? turn : turn.boxed(height: answers.size.height)
    }
    let page = layout.text(
      .details,
      text.detailPages > 1
        ? words.describe(page: min(prompt.page, text.detailPages - 1), of: text.detailPages) : "",
      layout.fonts.details, palette.soft)
    if !page.isEmpty && position == .middle
      && answers.size.width + 2 * (page.size.width + gap) <= text.size.width
    {
      answers = answers.boxed(width: text.size.width)
      answers.add(page.boxed(height: answers.size.height))
    }
    let upper = Block.column([countdown, text, Block(height: gapAbove), answers], position)
    // A later message takes the room that is left, so that no answer moves under a finger.
    let said = layout.content.messageBesideQuestion
    if said != layout.content.firstMessageBesideQuestion && room < Layout.boundless {
      message = self.message(said, cardWidth: nil, room: room - upper.size.height - gap)
    }
    return .column([upper, message], gap: gap, position)
  }

  // MARK: The countdown

  /// How far the countdown reaches above the horizon and below it.
  var countdownReach: Int { pixels(isSmall ? 17 : 26, tiny: 9) }

  /// The seconds in a ring, and a line that shrinks towards it from both sides.
  private var countdown: Block {
    var block = Block(width: column.width, height: 2 * countdownReach)
    guard let left = motion.secondsLeft else { return block }
    let box = Rect(block.size)
    let side = pixels(isSmall ? 30 : PromptLayout.ringSide, tiny: 15)
    let seconds = Int(floorOf: left.rounded(.up))
    let number = label(
      seconds < 100 ? String(seconds) : words.clock(seconds), buttonFont, palette.text, in: box)
    block.parts = [number]
    if seconds < 100 && !isTiny {
      let ring = Part.Kind.outline(
        palette.focus, radius: side / 2, width: 1.7 * stage.proportions.unit)
      block.parts.append(
        Part(
          .prompt, ring, frame: Rect(Size(side, side), centerX: box.centerX, centerY: box.centerY)))
    }
    let inner = max(side, number.frame.width) / 2 + pixels(12, tiny: 2)
    let reach = max(0, box.width / 2 - inner)
    let length = Int(nearest: Double(reach) * (left / max(left, question.timeout ?? 0, 1e-3)))
    for (length, thickness, color) in [
      (reach, pixels(2, tiny: 1), palette.track), (length, pixels(4, tiny: 3), palette.focus),
    ] {
      block.parts += [box.centerX - inner - length, box.centerX + inner].map {
        Part(
          .prompt, .pill(color),
          frame: Rect(x: $0, y: box.centerY - thickness / 2, width: length, height: thickness))
      }
    }
    return block
  }

  // MARK: Buttons

  var buttonFont: Font { layout.fonts.bold(layout.fonts.message.size) }
  private var buttonHeight: Int {
    let usual =
      layout.fit.has(.tightRows)
      ? (isSmall ? PromptLayout.cardHeights.compact : PromptLayout.cardHeights.tight)
      : PromptLayout.buttonSize.height
    return max(
      min(finger, stage.limits.height / 4),
      pixels(usual, tiny: layout.fit.has(.tightRows) ? 14 : 20), layout.fonts.message.lineHeight)
  }
  private var gapBetweenButtons: Int { pixels(16, tiny: 4) }
  private var signSide: Int { pixels(16, tiny: 9) }

  /// The width of each of the buttons with these labels.
  private func buttonWidth(for labels: [String]) -> Int {
    let usual =
      labels.count < PromptLayout.mostButtons
      ? PromptLayout.buttonSize.width : PromptLayout.widthOfThreeButtons
    let longest = labels.map(buttonFont.width(of:)).max() ?? 0
    let wanted = max(finger, stage.pixels(usual), longest + 2 * buttonHeight)
    return min(wanted, (column.width + gapBetweenButtons) / labels.count - gapBetweenButtons)
  }

  /// Whether the answers are cards, because they are not a few short labels.
  var isList: Bool {
    guard question.choices != nil else { return false }
    guard allChoices.count <= PromptLayout.mostButtons && !question.takesSeveral else {
      return true
    }
    let width = buttonWidth(for: allChoices.map { $0.name })
    return allChoices.contains {
      !$0.note.isEmpty
        || buttonFont.width(of: $0.name) > width - 2 * margin(isDestructive: $0.isDestructive)
    }
  }

  /// The room that a label leaves free at either end of its button.
  private func margin(isDestructive: Bool) -> Int {
    isDestructive ? pixels(28, tiny: 12) : pixels(8, tiny: 1)
  }

  private func buttonRow(isLastPage: Bool) -> Block {
    let width = buttonWidth(for: allChoices.map { $0.name })
    let buttons = allChoices.indices.map { index in
      // The button that confirms turns the pages first.
      let turnsPage = !isLastPage && index == Choices.yes
      let look = look(
        hasFocus: index == prompt.focus, press: .choose(index),
        isDestructive: allChoices[index].isDestructive && !turnsPage)
      return button(
        turnsPage ? words[.nextPage] : allChoices[index].name, .choose(index), look, width: width)
    }
    return .row(buttons, gap: gapBetweenButtons)
  }

  private func button(_ name: String, _ press: Press, _ look: AnswerLook, width: Int) -> Block {
    var button = ground(
      Size(width, buttonHeight), press, look, unlit: palette.track, isOutlined: true)
    let frame = Rect(button.size)
    button.parts.append(
      label(
        name, buttonFont, look.text,
        in: frame.inset(x: margin(isDestructive: look.isDestructive), y: 0)))
    if look.isDestructive { button.parts.append(diamond(in: frame, look)) }
    return button
  }

  // MARK: Cards

  /// Returns as many cards as fit into `room`, and at least one. The focus stays in their middle.
  private func list(room: Int) -> Block {
    let between = pixels(
      layout.fit.has(.tightRows) && isSmall ? 6 : PromptLayout.gapBetweenCards, tiny: 1)
    let count = allChoices.count
    var ending = Block()
    if question.takesSeveral {
      let look = look(hasFocus: prompt.focus == count, press: .choose(count))
      ending = button(
        words[.continue], .choose(count), look, width: buttonWidth(for: [words[.continue]]))
    }
    let cardRoom =
      min(room, 2 * stage.screen.height) - (ending.isEmpty ? 0 : ending.size.height + gap) + between
    var form = cardForm(width: column.width)
    let scrolls = count * (form.size.height + between) > cardRoom && count > 1
    if scrolls { form = cardForm(width: column.width - railWidth) }
    let shownCount = (cardRoom / (form.size.height + between)).clamped(to: 1...count)
    let lead = (shownCount - 1) / 2
    let first = ((prompt.focus ?? 0) - lead).clamped(to: 0...count - shownCount)
    let shown = first..<first + shownCount
    var cards = Block.column(shown.map { card($0, form) }, gap: between)
    if scrolls {
      let back = max(0, first - shownCount + lead)
      let forward = min(count - 1, first + shownCount + lead)
      cards = .row([
        cards,
        rail(
          height: cards.size.height, shown: shown, of: count, back: .focus(back),
          forward: .focus(forward)),
      ])
    }
    return .column([cards, ending], gap: gap, position)
  }

  /// What all cards of a list have in common.
  private struct CardForm {
    var size: Size
    /// The columns for the name and the note.
    let left: Int
    let textWidth: Int
    var isOneLine = false
  }

  private func cardForm(width: Int) -> CardForm {
    let padding = pixels(isSmall ? 12 : PromptLayout.padding, tiny: 3)
    let left =
      padding + (question.takesSeveral ? pixels(PromptLayout.tickBoxSide + 12, tiny: 12) : 0)
    let hasSigns = !question.takesSeveral && !isTiny || allChoices.contains { $0.isDestructive }
    var form = CardForm(
      size: Size(width, 0), left: left,
      textWidth: width - left
        - (hasSigns ? margin(isDestructive: true) + pixels(4, tiny: 0) : padding))
    form.isOneLine =
      layout.fit.has(.oneLineChoices)
      && allChoices.allSatisfy { choice in
        let (name, note) = texts(of: choice, look(hasFocus: false, press: .other), form)
        return Block.row([name, note], gap: padding).size.width <= form.textWidth
          && note.size.height <= layout.fonts.log.lineHeight
      }
    let heights = PromptLayout.cardHeights
    let hasNotes = allChoices.contains { !$0.note.isEmpty }
    var usual =
      hasNotes && !form.isOneLine
      ? heights.twoLines : layout.fit.has(.tightRows) ? heights.tight : heights.oneLine
    if isSmall { usual = heights.compact }
    let highest =
      allChoices.map { choice in
        let (name, note) = texts(of: choice, look(hasFocus: false, press: .other), form)
        return form.isOneLine
          ? max(name.size.height, note.size.height) : name.size.height + note.size.height
      }.max() ?? 0
    form.size.height = max(
      min(finger, stage.limits.height / 4), pixels(usual, tiny: 14), highest + pixels(8, tiny: 0))
    return form
  }

  /// A text that could not stand on any screen of this size whole is the only one that is cut.
  private func texts(of choice: Choice, _ look: AnswerLook, _ form: CardForm) -> (
    name: Block, note: Block
  ) {
    let lines = max(
      1, layout.grownArea.height / (layout.keepsCauseAboveQuestion ? 6 : 3) / buttonFont.lineHeight)
    let name = layout.text(
      .prompt, choice.name, isTiny && !look.isLit ? layout.fonts.message : buttonFont, look.text,
      width: form.textWidth, lines: lines)
    let noteLines = lines + 1 - name.size.height / buttonFont.lineHeight
    return (
      name,
      layout.text(
        .prompt, choice.note, layout.fonts.log, look.note, width: form.textWidth,
        lines: max(1, noteLines))
    )
  }

  private func card(_ index: Int, _ form: CardForm) -> Block {
    let choice = allChoices[index]
    let look = look(
      hasFocus: index == prompt.focus, press: .choose(index), isDestructive: choice.isDestructive)
    var card = ground(form.size, .choose(index), look, unlit: palette.surface, isOutlined: false)
    let frame = Rect(form.size)
    if choice.isDestructive {
      card.parts.append(diamond(in: frame, look))
    } else if look.hasFocus && !isTiny && !question.takesSeveral {
      card.parts.append(
        Part(
          .prompt, .mark(stage.isMirrored ? .left : .right, look.text), frame: signFrame(in: frame))
      )
    }
    if question.takesSeveral {
      card.add(
        tickBox(isTicked: prompt.ticks.contains(index), look).boxed(height: frame.height),
        x: pixels(isSmall ? 12 : PromptLayout.padding, tiny: 2))
    }
    let (name, note) = texts(of: choice, look, form)
    let text =
      form.isOneLine
      ? Block.row([name.boxed(width: form.textWidth - note.size.width, .start), note], .middle)
      : .column([name, note])
    card.add(text.boxed(height: frame.height), x: form.left)
    return card
  }

  private func tickBox(isTicked: Bool, _ look: AnswerLook) -> Block {
    let side = pixels(PromptLayout.tickBoxSide, tiny: 10)
    guard isTicked else {
      return layout.square(
        .prompt,
        .outline(
          look.isLit ? look.text : palette.edge, radius: side / 4, width: max(1, Double(side) / 12)),
        side: side)
    }
    let tick = layout.square(.prompt, .mark(.boldTick, look.fill ?? palette.ink), side: side)
    return tick.backed(by: .box(look.isLit ? look.text : palette.focus, radius: side / 4))
  }

  // MARK: What buttons and cards share

  private struct AnswerLook {
    /// This is nil unless the answer is lit.
    let fill: Color?
    let text: Color
    let note: Color
    let hasFocus: Bool
    let isDestructive: Bool

    var isLit: Bool { fill != nil }
  }

  private func look(hasFocus: Bool, press: Press, isDestructive: Bool = false) -> AnswerLook {
    let isHeld = prompt.held == press
    guard hasFocus || isHeld else {
      let text = isDestructive ? palette.failed : palette.text
      return AnswerLook(
        fill: nil, text: text, note: palette.soft, hasFocus: false, isDestructive: isDestructive)
    }
    let fill = isHeld ? palette.text : isDestructive ? palette.failed : palette.focus
    let ink = isHeld ? palette.scrim : palette.ink
    return AnswerLook(
      fill: fill, text: ink, note: ink, hasFocus: hasFocus, isDestructive: isDestructive)
  }

  /// Returns the box of an answer, which can be touched, with the ring of the focus.
  private func ground(
    _ size: Size, _ press: Press, _ look: AnswerLook, unlit: Color, isOutlined: Bool
  ) -> Block {
    var block = Block(width: size.width, height: size.height)
    let frame = Rect(size)
    let reach = pixels(PromptLayout.gapBetweenCards / 2, tiny: 0)
    block.touchable = [(press, frame.inset(x: -reach, y: -reach))]
    if stage.isOneBit && !look.isLit {
      if isOutlined { block.parts = [Part(.prompt, cardGround, frame: frame)] }
      return block
    }
    block.parts = [Part(.prompt, .box(look.fill ?? unlit, radius: radius), frame: frame)]
    guard look.hasFocus && !stage.isOneBit && !isTiny else { return block }
    let outset = stage.pixels(2 * PromptLayout.focusRingWidth)
    let ring = Part.Kind.outline(
      palette.text, radius: radius + outset,
      width: PromptLayout.focusRingWidth * stage.proportions.unit)
    block.parts.append(Part(.prompt, ring, frame: frame.inset(x: -outset, y: -outset)))
    return block
  }

  /// Returns the place at an answer's end where its sign goes.
  private func signFrame(in frame: Rect) -> Rect {
    Rect(
      Size(signSide, signSide), centerX: frame.right - signSide - pixels(4, tiny: -2),
      centerY: frame.centerY)
  }

  private func diamond(in frame: Rect, _ look: AnswerLook) -> Part {
    let seal = Part.Kind.stillSeal(succeeded: false, look.text, ink: look.fill ?? palette.ink)
    return Part(.prompt, seal, frame: signFrame(in: frame))
  }
}
