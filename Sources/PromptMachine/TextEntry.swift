import Model
import System

/// The field of a text or a secret.
struct TextEntry {
  /// The keys that have come in quick succession.
  private struct Burst {
    var count = 0
    var lastKeyAt = -Seconds.infinity
    var hasTab = false
    /// A person sees that a key was left out, but a scan would be changed unnoticed.
    var hasLostCharacter = false
    var hasJoinedFields = false

    var isDamagedScan: Bool {
      hasJoinedFields || (hasLostCharacter && count >= TextEntry.shortestScan)
    }
  }

  /// No field shows more of a text than this many bytes.
  private static let shownBytes = 256

  /// So many keys, each so soon after the last, are a scan.
  private static let shortestScan = 8
  private static let scannersPace: Seconds = 0.1

  private let question: Question
  private let field: Question.Field
  private let typed: LockedText
  private let pattern: WholeMatch?
  private var burst = Burst()

  init(_ question: Question, _ field: Question.Field, _ prompt: inout Prompt) throws(Failure) {
    self.question = question
    self.field = field
    typed = try attempt("hold an answer", LockedText())
    pattern = try field.pattern.map { pattern throws(Failure) in
      try WholeMatch(pattern, readsCharacters: !question.isSecret)
    }
    guard case .text(_, let preset?) = question.kind else { return }
    for byte in preset.utf8 { typed.append(byte) }
    prompt.isPreselected = true
    show(in: &prompt)
  }

  /// What was typed so far never goes out by itself.
  func answerAtDeadline() -> Answer {
    guard case .text(_, let preset?) = question.kind else { return .timedOut }
    typed.removeAll()
    for byte in preset.utf8 { typed.append(byte) }
    return .typed(typed)
  }

  /// Why a text is no answer, or nil if it is one.
  func objection(to text: LockedText) -> String? {
    if field.wantsDigits && !text.bytes.allSatisfy(TextEntry.isDigit) {
      return "the answer must be digits"
    }
    if text.bytes.contains(where: { $0 == 0 || $0 == UInt8(ascii: "\n") }) {
      return "the answer must be one line and one argument; put quotes around it"
    }
    return pattern?.accepts(text) == false ? "the answer must match \(field.pattern ?? "")" : nil
  }

  private static func isDigit(_ byte: UInt8) -> Bool {
    byte >= UInt8(ascii: "0") && byte <= UInt8(ascii: "9")
  }

  /// `hasWheel` says whether the keys that move and select pick one character after another.
  mutating func take(_ press: Press, hasWheel: Bool, at now: Seconds, _ prompt: inout Prompt)
    -> Answer?
  {
    defer { show(in: &prompt) }
    if now >= burst.lastKeyAt + TextEntry.scannersPace { burst = Burst() }
    burst.lastKeyAt = now
    if press == .next && !hasWheel && burst.count > 0 { burst.hasTab = true }
    switch press {
    case .enter: return submit(&prompt)
    case .select where !hasWheel: return submit(&prompt)
    case .select, .next, .previous, .arrow:
      return hasWheel ? turnWheel(press, at: now, &prompt) : nil
    case .byte(let byte):
      burst.count += 1
      burst.hasJoinedFields = burst.hasTab
      guard TextEntry.isDigit(byte) || !field.wantsDigits else {
        burst.hasLostCharacter = true
        return nil
      }
      if prompt.isPreselected { typed.removeAll() }
      typed.append(byte)
      if prompt.layer == .upper { prompt.layer = .lower }
    case .backspace: typed.removeLastCharacter()
    case .clear, .escape: typed.removeAll()
    case .layer(let layer):
      prompt.layer = layer
      return nil
    case .interrupt, .choose, .focus, .page, .other: return nil
    }
    prompt.isPreselected = false
    prompt.isRefused = false
    return nil
  }

  private mutating func submit(_ prompt: inout Prompt) -> Answer? {
    defer { burst = Burst() }
    guard objection(to: typed) != nil || burst.isDamagedScan else { return .typed(typed) }
    prompt.isRefused = true
    // The next scan must replace this one, but a person may rather correct a text that they can see.
    if question.isSecret { typed.removeAll() }
    prompt.isPreselected = typed.byteCount > 0
    return nil
  }

  private mutating func turnWheel(_ press: Press, at now: Seconds, _ prompt: inout Prompt)
    -> Answer?
  {
    let wheel = Keyboard.wheel(digitsOnly: field.wantsDigits)
    guard press == .select else {
      prompt.wheelIndex = (prompt.wheelIndex + wheel.count + press.step) % wheel.count
      return nil
    }
    let key = wheel[prompt.wheelIndex]
    // A secret's last character must not stay on the screen.
    if question.isSecret { prompt.wheelIndex = 0 }
    return take(key, hasWheel: true, at: now, &prompt)
  }

  private func show(in prompt: inout Prompt) {
    if case .secret(_, let isSilent) = question.kind {
      prompt.length = isSilent ? 0 : typed.characterCount
      return
    }
    prompt.length = typed.characterCount
    prompt.typed = String(
      bytes: typed.bytes.suffix(TextEntry.shownBytes).drop(while: UTF8.isContinuation))
  }
}

extension Press {
  /// How far this moves along a list.
  var step: Int {
    if self == .next || self == .arrow(.down) || self == .arrow(.right) { return 1 }
    return self == .previous || self == .arrow(.up) || self == .arrow(.left) ? -1 : 0
  }
}
