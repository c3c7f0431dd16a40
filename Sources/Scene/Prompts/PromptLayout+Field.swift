import Graphics
import Model
import Settings
import System

// This is the field in which a text or a secret is typed, with the hints below it. Lengths are in
// points.
extension PromptLayout {
  private static let fieldSize = (width: 360.0, height: 40.0)
  private static let outlineWidth = 1.7
  private static let bulletSide = 7.0
  private static let bulletPitch = 13.0
  private static let swingReach = 6.0
  private static let mostDetailLines = 3

  /// The field shows a wrong try only until something new is typed.
  private var isWrong: Bool { prompt.isRefused || (question.isRetry && prompt.length == 0) }

  var fieldHeight: Int { pixels(isSmall ? 32 : PromptLayout.fieldSize.height, tiny: 15) }

  func field(detail: String, room: Int) -> Arrangement {
    let fullWidth = min(column.width, isTiny ? .max : stage.pixels(PromptLayout.fieldSize.width))
    let width = max(fieldHeight, Int(nearest: Double(fullWidth) * motion.opening))
    let left =
      placed(width: width).x
      + Int(nearest: motion.swing * PromptLayout.swingReach * stage.proportions.unit)
    let frame = Rect(x: left, y: -fieldHeight / 2, width: width, height: fieldHeight)
    let outline = Part.Kind.outline(
      isWrong ? palette.failed : palette.accent, radius: radius,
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

    let top = frame.bottom + pixels(hasKeys ? 4 : 12, tiny: 2)
    let font = hasKeys ? layout.fonts.details : layout.fonts.message
    let spareLines = (room - top - (hasKeys ? leastKeysHeight : 0)) / max(1, font.lineHeight)
    // With keys on the screen, the hint is inside the field, so that the keys never move.
    var below =
      hasKeys
      ? []
      : lines(
        hint?.words ?? "", font, hint?.color ?? palette.soft, top: top, count: min(1, spareLines))
    let count = min(PromptLayout.mostDetailLines, spareLines - below.count)
    below += lines(detail, font, palette.soft, top: below.first?.frame.bottom ?? top, count: count)
    return Arrangement(parts: parts + below)
  }

  private var hint: (words: String, color: Color)? {
    if prompt.isRefused { return (stage.settings.words.noMatch, palette.failed) }
    if prompt.isCapsLockOn { return (stage.settings.words.capsLock, palette.warning) }
    return isWrong ? (stage.settings.words.wrongTry, palette.failed) : nil
  }

  /// Returns the bullets or the end of the text, and the caret.
  private func typing(in inside: Rect) -> [Part] {
    let font = layout.fonts.message
    let caretSize = Size(pixels(1.5, tiny: 1), font.size * 6 / 5)
    var parts: [Part] = []
    var end = inside.x
    if question.isSecret {
      let side = pixels(PromptLayout.bulletSide, tiny: 4)
      let pitch = max(1, pixels(PromptLayout.bulletPitch, tiny: 7))
      for _ in 0..<min(prompt.length, inside.width / pitch) {
        parts.append(
          Part(.prompt, .pill(palette.text), frame: Rect(Size(side, side), x: end, y: -side / 2)))
        end += pitch
      }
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
          Part(.prompt, .box(palette.accent, radius: 2), frame: frame.inset(x: -2, y: 0)))
      }
      parts.append(
        Part(.prompt, .text(text, prompt.isPreselected ? palette.ink : palette.text), frame: frame))
      end = min(inside.right, frame.right + spaces * font.size / 4 + caretSize.width)
    }
    parts.append(
      Part(.prompt, .fill(palette.accent), frame: Rect(caretSize, x: end, y: -caretSize.height / 2))
    )
    guard hasKeys, let hint else { return parts }
    let left = end + font.size / 2
    let text = layout.typesetter.set(
      hint.words, layout.fonts.details, width: max(1, inside.right - left))
    return parts + [Part(.prompt, text, hint.color, x: left, y: -text.size.height / 2)]
  }
}
