import Graphics
import Model
import Settings
import System

// This is the field in which a text or a secret is typed, with the hints below it. Lengths are in
// points.
extension PromptLayout {
  private static let fieldSize = (width: 360.0, height: 40.0)
  private static let fieldWidthBesideMessage = 320.0
  private static let messageWidth = 248.0
  private static let gapBesideMessage = 24.0
  private static let outlineWidth = 1.7
  private static let bulletSide = 7.0
  private static let bulletPitch = 13.0
  /// The first bullets of a secret that is longer than the field have these shares of the side.
  private static var taper: [Double] { [0.35, 0.55, 0.75] }
  private static let swingReach = 6.0

  /// The field shows a wrong try only until something new is typed.
  private var isWrong: Bool { prompt.isRefused || (question.isRetry && prompt.length == 0) }

  var fieldHeight: Int { pixels(isSmall ? 32 : PromptLayout.fieldSize.height, tiny: 15) }

  /// Returns the body of a question whose answer is typed.
  func entering(detail: String, room: Int) -> Block {
    let font = hasKeys ? layout.fonts.details : layout.fonts.message
    let below = pixels(hasKeys ? 4 : 12, tiny: 2)
    let cardWidth = stage.pixels(PromptLayout.messageWidth)
    let between = stage.pixels(PromptLayout.gapBesideMessage)
    let besideWidth = stage.pixels(PromptLayout.fieldWidthBesideMessage)
    let said = layout.content.messageBesideQuestion
    let hasMessage = !said.isEmpty
    let isBeside = hasMessage && !isTiny && cardWidth + between + besideWidth <= widest
    let width =
      isBeside
      ? besideWidth : min(column.width, isTiny ? .max : stage.pixels(PromptLayout.fieldSize.width))

    let entry = Block.column(
      [field(width: width), hints(font, width: width)], gap: below, position)
    let keptForDetail = detail.isEmpty ? 0 : font.lineHeight + below
    let messageRoom = min(room - keptForDetail, layout.area.height * 3 / 5)
    var upper = entry
    if isBeside {
      upper = .row([message(said, cardWidth: cardWidth, room: messageRoom), entry], gap: between)
    } else if hasMessage {
      let rest = messageRoom - entry.size.height - below
      let hasCard = !isSmall && rest >= 4 * font.lineHeight
      upper = .column(
        [entry, message(said, cardWidth: hasCard ? width : nil, room: rest)], gap: below, position)
    }
    // The detail follows a hint as its next line.
    let gap = upper.size.height > fieldHeight && !hasMessage ? 0 : below
    let rest = room == Layout.boundless ? room : room - upper.size.height - gap
    return .column([upper, detailBlock(detail, font, room: rest)], gap: gap, position)
  }

  private func field(width fullWidth: Int) -> Block {
    let width = max(fieldHeight, Int(nearest: Double(fullWidth) * motion.opening))
    let frame = Rect(x: 0, y: -fieldHeight / 2, width: width, height: fieldHeight)
    let outline = Part.Kind.outline(
      isWrong ? palette.failed : palette.focus, radius: radius,
      width: isTiny ? 1 : PromptLayout.outlineWidth * stage.proportions.unit)
    var parts =
      stage.isOneBit ? [] : [Part(.prompt, .box(palette.surface, radius: radius), frame: frame)]
    parts.append(Part(.prompt, outline, frame: frame))

    var inside = frame.inset(x: pixels(14, tiny: 4), y: 0)
    if question.isSecret && !isTiny {
      let side = stage.pixels(16)
      let place = Rect(Size(side, side), x: inside.x, y: -side / 2)
      parts.append(
        Part(
          .prompt, isWrong ? .rowSeal(succeeded: false) : .mark(.lock, palette.soft), frame: place))
      inside = inside.columns(place.right + side * 3 / 4, inside.right)
    }
    if let left = motion.secondsLeft {
      let text = layout.typesetter.set(
        String(Int(floorOf: left.rounded(.up))), layout.fonts.details)
      parts.append(
        Part(
          .prompt, text, palette.soft, x: inside.right - text.size.width, y: -text.size.height / 2))
      inside = inside.columns(inside.x, inside.right - text.size.width - text.size.height / 2)
    }
    parts += typing(in: inside)

    let swing = Int(nearest: motion.swing * PromptLayout.swingReach * stage.proportions.unit)
    var field = Block(width: width, height: fieldHeight)
    field.parts = parts.map { $0.moved(x: swing, y: fieldHeight / 2) }
    return field.boxed(width: fullWidth, position)
  }

  private var complaint: (words: String, color: Color)? {
    if prompt.isRefused { return (words[.noMatch], palette.failed) }
    if prompt.isCapsLockOn && !namesLayout { return (words[.capsLock], palette.warning) }
    return isWrong ? (words[.wrongTry], palette.failed) : nil
  }

  /// The keys on the screen have a layout of their own.
  private var namesLayout: Bool { !layout.content.keyboardLayout.isEmpty && !hasKeys && !isTiny }

  /// Returns the keyboard's layout with Caps Lock, and below them what was wrong. With keys on the
  /// screen, that is inside the field, so that the keys never move.
  private func hints(_ font: Font, width: Int) -> Block {
    guard !hasKeys else { return Block() }
    let wrong = complaint.map {
      layout.text(
        .details, $0.words, font, $0.color,
        width: max(width, isTiny ? 0 : min(column.width, width * 9 / 8)), lines: isTiny ? 1 : 2,
        alignment: layout.alignment)
    }
    guard namesLayout else { return wrong ?? Block() }
    func line(_ mark: Mark, _ words: String, _ color: Color, width: Int) -> Block {
      layout.iconAndText(
        mark, color, words, color, role: .details, font: layout.fonts.details, width: width,
        lines: 1)
    }
    let capsLock =
      prompt.isCapsLockOn
      ? line(.shift, words[.capsLock], palette.warning, width: width * 2 / 3) : Block()
    var both = line(
      .keyboard, layout.content.keyboardLayout, palette.soft,
      width: width - capsLock.size.width - gap)
    both.add(capsLock.boxed(width: width, .end))
    return .column([both, wrong ?? Block()], position)
  }

  /// Returns the bullets, and the column after them.
  ///
  /// Past the field's end, the row moves to and fro by half a pitch, so that each key can be seen to count.
  private func bullets(in inside: Rect) -> (parts: [Part], end: Int) {
    let pitch = max(1, pixels(PromptLayout.bulletPitch, tiny: 7))
    let side = pixels(PromptLayout.bulletSide, tiny: 4)
    let room = (inside.width - pitch / 2) / pitch
    let count = max(0, min(prompt.length, room))
    let isPastEnd = prompt.length > room
    let start = inside.x + (isPastEnd && (prompt.length - room) % 2 == 1 ? pitch / 2 : 0)
    let parts = (0..<count).map { index in
      let share = isPastEnd ? PromptLayout.taper.dropFirst(index).first ?? 1 : 1
      let own = max(1, Int(nearest: Double(side) * share))
      let color = motion.isNewestLit && index == count - 1 ? palette.accent : palette.text
      let place = Rect(Size(side, side), x: start + index * pitch, y: -side / 2)
      return Part(.prompt, .pill(color), frame: place.centering(Size(own, own)))
    }
    return (parts, start + count * pitch)
  }

  /// Returns the bullets or the end of the text, and the caret.
  private func typing(in inside: Rect) -> [Part] {
    let font = layout.fonts.message
    let caretSize = Size(pixels(1.5, tiny: 1), font.size * 6 / 5)
    var parts: [Part] = []
    var end = inside.x
    if question.isSecret {
      (parts, end) = bullets(in: inside)
    } else if !prompt.typed.isEmpty && !(prompt.isRefused && hasKeys) {
      var shown = prompt.typed.unicodeScalars[...]
      while !shown.isEmpty && font.width(of: String(shown)) > inside.width - 2 * caretSize.width {
        shown = shown.dropFirst()
      }
      let text = layout.typesetter.set(String(shown), font)
      let spaces = shown.reversed().prefix { $0 == " " }.count
      let frame = Rect(text.size, x: inside.x, y: -text.size.height / 2)
      if prompt.isPreselected {
        parts.append(
          Part(.prompt, .box(palette.focus, radius: 2), frame: frame.inset(x: -2, y: 0)))
      }
      parts.append(
        Part(.prompt, .text(text, prompt.isPreselected ? palette.ink : palette.text), frame: frame))
      end = min(inside.right, frame.right + spaces * font.size / 4 + caretSize.width)
    }
    parts.append(
      Part(.prompt, .fill(palette.focus), frame: Rect(caretSize, x: end, y: -caretSize.height / 2))
    )
    guard hasKeys, let complaint else { return parts }
    let left = end + font.size / 2
    let text = layout.typesetter.set(
      complaint.words, layout.fonts.details, width: max(1, inside.right - left))
    return parts + [Part(.prompt, text, complaint.color, x: left, y: -text.size.height / 2)]
  }
}
