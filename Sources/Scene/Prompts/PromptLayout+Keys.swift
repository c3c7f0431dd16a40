import Graphics
import Model
import Settings
import System

// These are the keys on the screen: a keyboard, a keypad, or three keys that pick one character
// after another. Lengths are in points.
extension PromptLayout {
  private struct KeyCap {
    let press: Press
    /// The width, in pitches of a letter's key.
    var width = 1.0
  }

  private enum Board {
    /// Three rows of twelve pitches.
    case wide
    /// Three rows of ten.
    case narrow
    /// Four rows of ten.
    case tall
    case keypad
    case tallKeypad
    case picker
  }

  private static let pitch = (width: 50.0, height: 48.0)
  private static let keypadPitch = 91.0
  private static let keyGap = 5.0
  private static let keyRadius = 8.0
  /// A key may be this much narrower than a finger, before a board with fewer keys is taken.
  private static let leastShareOfFinger = 0.65

  var hasKeys: Bool {
    question.field != nil && (prompt.means == .buttons || prompt.means == .touch)
  }

  /// The rows that the keys want, with the gap above them.
  var wantedKeysHeight: Int { rows.count * rowHeight + pixels(PromptLayout.keyGap, tiny: 2) }

  private var boardWidth: Int {
    stage.proportions.kind == .round ? column.width : stage.limits.width
  }
  private var rowHeight: Int {
    max(finger, pixels(isSmall ? 36 : PromptLayout.pitch.height, tiny: 15))
  }

  private var board: Board {
    let least = Double(finger) * PromptLayout.leastShareOfFinger
    // The title and the field need about a third of the height.
    let hasHeight = Double(stage.limits.height) * 2 / 3 >= 3 * least
    guard prompt.means == .touch && !isTiny && hasHeight else { return .picker }
    let isTall = stage.proportions.kind == .tall
    if question.field?.wantsDigits == true { return isTall ? .tallKeypad : .keypad }
    guard Double(boardWidth) >= 10 * least, stage.proportions.kind != .round else { return .picker }
    return isTall ? .tall : boardWidth >= 12 * finger ? .wide : .narrow
  }

  private var rows: [[KeyCap]] {
    func caps(_ text: String) -> [KeyCap] { text.utf8.map { KeyCap(press: .byte($0)) } }
    func cap(_ press: Press, _ width: Double = 1) -> [KeyCap] {
      [KeyCap(press: press, width: width)]
    }
    let layer = prompt.layer
    let letters = layer.rows.map(caps)
    let space = Press.byte(UInt8(ascii: " "))
    let mode = Press.layer(layer.hasLetters ? .digits : .lower)
    let signs = Press.layer(layer == .symbols ? .digits : .symbols)
    let shift = layer.hasLetters ? Press.layer(layer == .upper ? .lower : .upper) : signs
    let parts: [[[KeyCap]]] =
      switch board {
      case .wide:
        [
          [cap(mode), letters[0], cap(.backspace)],
          [cap(signs, 1.4), letters[1], cap(.enter, 1.6)],
          [cap(shift, 1.8), letters[2], caps("."), cap(space, 2.2)],
        ]
      case .narrow:
        [
          [letters[0]], [letters[1], cap(.backspace)],
          [cap(shift), letters[2], cap(mode), cap(.enter)],
        ]
      case .tall:
        [
          [letters[0]], [letters[1]], [cap(shift, 1.5), letters[2], cap(.backspace, 1.5)],
          [cap(mode, 2), caps("-"), cap(space, 4), caps("."), cap(.enter, 2)],
        ]
      case .keypad: [[caps("123"), cap(.backspace)], [caps("4560")], [caps("789"), cap(.enter)]]
      case .tallKeypad:
        [[caps("123")], [caps("456")], [caps("789")], [cap(.backspace), caps("0"), cap(.enter)]]
      case .picker: [[cap(.previous), cap(.select), cap(.next)]]
      }
    return parts.map { $0.flatMap { $0 } }
  }

  /// Returns the keys from row 0 on, within `room` rows if they can.
  func keys(room: Int) -> Block {
    let rows = rows
    let pitches = rows.map { $0.reduce(0) { $0 + $1.width } }
    let isKeyboard = board == .wide || board == .narrow || board == .tall
    let usualPitch = max(
      Double(finger),
      Double(pixels(isKeyboard ? PromptLayout.pitch.width : PromptLayout.keypadPitch, tiny: 40)))
    let pitch = min(usualPitch, Double(boardWidth) / (pitches.max() ?? 1))
    let gap = pixels(PromptLayout.keyGap, tiny: 2)
    let height = max(layout.fonts.message.size, min(rowHeight, (room - gap) / rows.count))

    var keys = Block(width: stage.screen.width, height: gap + rows.count * height)
    for (index, row) in rows.enumerated() {
      var left = Double(stage.limits.centerX) - pitch * pitches[index] / 2
      for key in row {
        let right = left + pitch * key.width
        let top = gap + index * height
        let target = Rect(
          left: Int(nearest: left), top: top, right: Int(nearest: right), bottom: top + height)
        let frame = Rect(
          left: target.x + gap / 2, top: top + gap, right: target.right - (gap + 1) / 2,
          bottom: target.bottom)
        keys.parts += parts(of: key.press, in: frame)
        keys.touchable.append((key.press, target))
        left = right
      }
    }
    return keys
  }

  private func parts(of press: Press, in frame: Rect) -> [Part] {
    let wheel = Keyboard.wheel(digitsOnly: question.field?.wantsDigits == true)
    let shown = press == .select ? wheel[prompt.wheelIndex % wheel.count] : press
    var ground = palette.surface
    var ink = palette.text
    if case .byte = press { ground = palette.track }
    let isLit =
      press == .enter || press == .select || (press == .layer(.lower) && prompt.layer == .upper)
    if isLit || prompt.held == press {
      ground = prompt.held == press ? palette.text : palette.focus
      ink = prompt.held == press ? palette.scrim : palette.ink
    }
    let radius = pixels(PromptLayout.keyRadius, tiny: 3)
    let isHollow = stage.isOneBit && !isLit && prompt.held != press
    let box = Part(
      .prompt, isHollow ? .outline(ink, radius: radius, width: 1) : .box(ground, radius: radius),
      frame: frame)
    return [box, face(of: shown, ink, in: frame)]
  }

  private func face(of press: Press, _ ink: Color, in frame: Rect) -> Part {
    let size = min(pixels(19, tiny: 10), frame.height * 3 / 4, frame.width * 3 / 4)
    func sign(_ sign: Mark) -> Part { mark(sign, ink, side: size * 9 / 8, in: frame) }
    func word(_ text: String) -> Part {
      label(text, layout.fonts.bold(max(1, size * 2 / 3)), ink, in: frame)
    }
    switch press {
    case .byte(UInt8(ascii: " ")): return sign(.space)
    case .byte(let byte):
      return label(String(bytes: [byte]), layout.fonts.font(max(1, size)), ink, in: frame)
    case .backspace: return sign(.backspace)
    case .previous: return sign(.left)
    case .next: return sign(.right)
    case .layer(.digits): return word("123")
    case .layer(.symbols): return word("#+=")
    case .layer: return prompt.layer.hasLetters ? sign(.shift) : word("abc")
    default: return sign(.enter)
    }
  }
}
