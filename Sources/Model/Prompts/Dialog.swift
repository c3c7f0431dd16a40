import System

/// Turns what a person does into changes of the open prompt, and at last into an answer.
package struct Dialog {
  /// A finger or a mouse button that is down.
  private struct Contact {
    /// What it came down on. It chooses that only if it is lifted there too.
    let target: Press?
  }

  /// No field shows more of a text than this many bytes.
  private static let shownBytes = 256

  package private(set) var prompt: Prompt
  /// This is nil while the prompt is on no screen, and a touch then means nothing.
  package var targets: TargetMap?
  private let typed: LockedText
  private var contact: Contact?
  private var pointer = Spot(0.5, 0.5)

  package init(_ question: Question, number: Int64) throws(Errno) {
    typed = try LockedText()
    prompt = Prompt(number: number, question)
    let firstHarmless = question.choices.firstIndex { !$0.isDestructive }
    prompt.focus = question.defaultChoice ?? firstHarmless ?? 0
    if let timeout = question.timeout { prompt.countdown = .standing(left: timeout) }
    if let text = question.defaultText {
      for byte in text.utf8 { typed.append(byte) }
      prompt.isPreselected = true
      showTyped()
    }
  }

  private var question: Question { prompt.question }

  // MARK: The countdown

  package var deadline: Seconds {
    if case .running(let until) = prompt.countdown { until } else { .infinity }
  }

  package mutating func startCountdown(at now: Seconds) {
    if case .standing(let left) = prompt.countdown {
      prompt.countdown = .running(until: now + left)
    }
  }

  /// The answer if nobody gives one in time.
  package var answerAtDeadline: Answer {
    if let index = question.defaultChoice { return .chosen(index) }
    return question.defaultText == nil ? .timedOut : .typed(typed)
  }

  // MARK: Input

  /// Returns the answer that a text from `vitrine answer` stands for, or nil if it does not fit.
  package func answer(saying text: LockedText) -> Answer? {
    guard question.isTyped else {
      return question.choice(namedBy: String(bytes: text.bytes)).map { .chosen($0) }
    }
    let isOneLine = !text.bytes.contains { $0 == 0 || $0 == UInt8(ascii: "\n") }
    let isDigits = text.bytes.allSatisfy(Dialog.isDigit)
    return isOneLine && (isDigits || !question.wantsDigits) ? .typed(text) : nil
  }

  package mutating func take(_ input: UserInput) -> Answer? {
    switch input {
    case .key(let press): return take(press, isFromTerminal: false)
    case .terminalKey(let press): return take(press, isFromTerminal: true)
    case .pointer(let report): return follow(report)
    case .capsLock(let isOn): prompt.isCapsLockOn = isOn && question.kind == .secret
    case .means(let means): prompt.means = means
    }
    return nil
  }

  private mutating func take(_ press: Press, isFromTerminal: Bool) -> Answer? {
    prompt.countdown = .off
    defer { showTyped() }
    if press == .escape || press == .interrupt { return .cancelled }
    if question.isTyped { return type(press) }
    return isFromTerminal ? spellChoice(press) : choose(press)
  }

  private mutating func showTyped() {
    prompt.length = question.isSilent ? 0 : typed.characterCount
    guard question.kind != .secret else { return }
    let end = typed.bytes.suffix(Dialog.shownBytes).drop { UTF8.isContinuation($0) }
    prompt.typed = String(bytes: end)
  }

  // MARK: Typing

  package static func isDigit(_ byte: UInt8) -> Bool {
    byte >= UInt8(ascii: "0") && byte <= UInt8(ascii: "9")
  }

  private mutating func type(_ press: Press) -> Answer? {
    switch press {
    case .enter: return .typed(typed)
    case .byte(let byte) where Dialog.isDigit(byte) || !question.wantsDigits:
      if prompt.isPreselected { typed.removeAll() }
      typed.append(byte)
      if prompt.layer == .upper { prompt.layer = .lower }
    case .backspace: typed.removeLastCharacter()
    case .clear: typed.removeAll()
    case .layer(let layer):
      prompt.layer = layer
      return nil
    case .next, .previous, .select: return turnWheel(press)
    default: return nil
    }
    prompt.isPreselected = false
    return nil
  }

  private mutating func turnWheel(_ press: Press) -> Answer? {
    let wheel = Keyboard.wheel(digitsOnly: question.wantsDigits)
    guard press == .select else {
      prompt.focus = (prompt.focus + (press == .next ? 1 : wheel.count - 1)) % wheel.count
      return nil
    }
    let key = wheel[prompt.focus]
    // A secret's last character must not stay on the screen.
    if question.kind == .secret { prompt.focus = 0 }
    return type(key)
  }

  // MARK: Choosing

  private mutating func choose(_ press: Press) -> Answer? {
    let count = question.choices.count
    typed.removeAll()
    switch press {
    case .enter, .select, .byte(UInt8(ascii: " ")): return .chosen(prompt.focus)
    case .choose(let index) where question.choices.indices.contains(index): return .chosen(index)
    case .focus(let index) where question.choices.indices.contains(index): prompt.focus = index
    case .next: prompt.focus = (prompt.focus + 1) % count
    case .previous: prompt.focus = (prompt.focus + count - 1) % count
    case .arrow(let direction): move(direction)
    case .byte(let byte): jump(toInitial: String(bytes: [byte]).asciiLowercased)
    default: break
    }
    return nil
  }

  /// At the edge of a page, and where nothing is known of the layout, an arrow steps along the
  /// list.
  private mutating func move(_ direction: Press.Direction) {
    if let neighbour = targets?.choice(direction, of: prompt.focus) {
      prompt.focus = neighbour
      return
    }
    let isSideways = direction == .left || direction == .right
    guard !(question.kind == .confirm && isSideways && targets != nil) else { return }
    let order = question.shownOrder
    let step = direction == .down || direction == .right ? 1 : -1
    let place = (order.firstIndex(of: prompt.focus) ?? 0) + step
    prompt.focus = order[place.clamped(to: 0...order.count - 1)]
  }

  private mutating func jump(toInitial letter: String) {
    let count = question.choices.count
    let inTurn = (1...count).map { (prompt.focus + $0) % count }
    let starting = inTurn.first {
      question.choices[$0].name.asciiLowercased.starts(withText: letter)
    }
    prompt.focus = starting ?? question.choice(namedBy: letter) ?? prompt.focus
  }

  /// On a terminal, a word that names no choice is asked for again. It never takes the default.
  private mutating func spellChoice(_ press: Press) -> Answer? {
    let spelled = String(bytes: typed.bytes).trimmed
    switch press {
    case .byte(let byte): typed.append(byte)
    case .backspace: typed.removeLastCharacter()
    case .enter where !spelled.isEmpty:
      typed.removeAll()
      return question.choice(namedBy: spelled).map { .chosen($0) }
    case .arrow(let direction):
      return choose(direction == .down || direction == .right ? .next : .previous)
    default: return choose(press)
    }
    return nil
  }

  // MARK: Touching

  private mutating func follow(_ report: PointerReport) -> Answer? {
    guard let targets else { return nil }
    switch report.motion {
    case .to(let spot): pointer = targets.upright(spot)
    case .by(let x, let y):
      pointer.x = (pointer.x + Double(x) / Double(targets.width)).asShare
      pointer.y = (pointer.y + Double(y) / Double(targets.height)).asShare
    case .lost:
      contact = nil
      prompt.held = nil
      return nil
    }
    prompt.means = .touch
    prompt.cursor = report.isFinger ? nil : pointer
    let under = targets.press(at: pointer)
    if report.isDown && contact == nil {
      contact = Contact(target: under)
      prompt.countdown = .off
    }
    let held = contact?.target == under ? under : nil
    if report.isDown {
      prompt.held = isSecretCharacter(held) ? nil : held
      return nil
    }
    contact = nil
    prompt.held = nil
    return held.flatMap { take($0, isFromTerminal: false) }
  }

  private func isSecretCharacter(_ press: Press?) -> Bool {
    if case .byte = press { question.kind == .secret } else { false }
  }
}
