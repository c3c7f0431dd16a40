import Model
import System

/// Turns what a person does into changes of the open prompt, and at last into an answer.
package struct Dialog {
  /// An answer from `vitrine answer` does not fit, for this reason.
  package struct Misfit: Error {
    package let reason: String
  }

  private enum Body {
    case entry(TextEntry)
    case chooser(Chooser)
  }

  /// A finger or a mouse button that is down.
  private struct Contact {
    /// What it came down on. It chooses that only if it is lifted there too.
    let target: Press?
  }

  /// How long a key or a touch holds the countdown.
  package static let pauseOfCountdown: Seconds = 60
  /// A key that comes again within this time is stuck, and holds the countdown no longer.
  private static let repeatInterval: Seconds = 0.1

  package private(set) var prompt: Prompt
  /// This is nil while the prompt is on no screen, and a touch then means nothing.
  package var targets: TargetMap?
  private var body: Body
  private var pages = Pages()
  private var contact: Contact?
  private var pointer = Spot(0.5, 0.5)
  /// When a standing countdown goes on.
  private var resumesAt = Seconds.infinity
  private var lastKey: (press: Press, time: Seconds)?

  /// `secondsLeft` is what remains of the question's timeout.
  package init(_ question: Question, number: Int64, secondsLeft: Seconds? = nil) throws(Failure) {
    var prompt = Prompt(number: number, question)
    switch question.kind {
    case .text(let field, _), .secret(let field, _):
      body = .entry(try TextEntry(question, field, &prompt))
    case .confirm(let choices), .choice(let choices):
      body = .chooser(try Chooser(question, choices, &prompt))
    }
    if let left = secondsLeft ?? question.timeout { prompt.countdown = .standing(left: left) }
    self.prompt = prompt
  }

  private var question: Question { prompt.question }

  // MARK: The countdown

  package var deadline: Seconds {
    if case .running(let until) = prompt.countdown { until } else { resumesAt }
  }

  /// When `advance` must be called next.
  package var nextChange: Seconds { min(deadline, pages.nextTurn) }

  package mutating func startCountdown(at now: Seconds) {
    if prompt.countdown != .off { resumesAt = now }
  }

  package mutating func pauseCountdown(at now: Seconds) {
    guard let left = prompt.countdown.left(at: now) else { return }
    prompt.countdown = .standing(left: left)
    resumesAt = now + Dialog.pauseOfCountdown
  }

  /// Returns the answer if nobody has given one in time.
  package mutating func advance(to now: Seconds) -> Answer? {
    pages.advance(to: now, targets: targets, &prompt)
    if case .standing(let left) = prompt.countdown, now >= resumesAt {
      prompt.countdown = .running(until: now + left)
      resumesAt = .infinity
    }
    return now >= deadline ? answerAtDeadline : nil
  }

  var answerAtDeadline: Answer {
    if case .entry(let entry) = body { return entry.answerAtDeadline() }
    if let ticks = question.choices?.ticks, !ticks.isEmpty { return .ticked(ticks) }
    return question.choices?.preset.map { .chosen($0) } ?? .timedOut
  }

  /// Whether a person has made this press just now. A stray byte of a noisy line is seldom good UTF-8.
  private mutating func isByPerson(_ press: Press, at now: Seconds) -> Bool {
    let previous = lastKey
    lastKey = (press, now)
    if let previous, previous.press == press, now < previous.time + Dialog.repeatInterval {
      return false
    }
    guard case .byte(let byte) = press, !UTF8.isASCII(byte) else { return true }
    guard case .byte(let lead) = previous?.press else { return false }
    return UTF8.isContinuation(byte) && (0xC2...0xF4).contains(lead)
  }

  // MARK: Input

  /// The answer that a text from `vitrine answer` stands for.
  package func answer(saying text: LockedText) throws(Misfit) -> Answer {
    if case .entry(let entry) = body {
      if let reason = entry.objection(to: text) { throw Misfit(reason: reason) }
      return .typed(text)
    }
    let words = String(bytes: text.bytes)
    if let all = question.choices?.all, question.takesSeveral {
      // Each is on a line of its own, and a value may have spaces at its ends.
      let found = text.bytes.split(separator: UInt8(ascii: "\n")).map {
        question.choice(namedBy: String(bytes: $0))
      }
      if !found.contains(nil) { return .ticked(all.indices.filter(found.contains)) }
    } else if let index = question.choice(namedBy: words) {
      return .chosen(index)
    }
    guard !question.isConfirmation else { throw Misfit(reason: "the answer must be yes or no") }
    let names = (question.choices?.all ?? []).map { "'\($0.value ?? $0.name)'" }
    throw Misfit(
      reason: "the answer must be one of " + names.joined(separator: ", ").abridged(to: 1000))
  }

  package mutating func take(_ input: UserInput, at now: Seconds) -> Answer? {
    switch input {
    case .key(let press), .terminalKey(let press):
      if question.timeout != nil && isByPerson(press, at: now) { pauseCountdown(at: now) }
      if press == .interrupt || (press == .escape && !question.survivesEscape) { return .cancelled }
      guard input == .terminalKey(press) else {
        if prompt.means == .nothing { prompt.means = .keyboard }
        return take(press, hasWheel: prompt.means == .buttons, at: now)
      }
      guard case .chooser(var chooser) = body else { return take(press, hasWheel: false, at: now) }
      defer { body = .chooser(chooser) }
      return chooser.spell(press, at: now, &prompt)
    case .pointer(let report): return follow(report, at: now)
    case .capsLock(let isOn): prompt.isCapsLockOn = isOn && question.isSecret
    case .means(let means): prompt.means = means
    }
    return nil
  }

  private mutating func take(_ press: Press, hasWheel: Bool, at now: Seconds) -> Answer? {
    if pages.take(press, targets: targets, at: now, &prompt) { return nil }
    switch body {
    case .entry(var entry):
      defer { body = .entry(entry) }
      return entry.take(press, hasWheel: hasWheel, at: now, &prompt)
    case .chooser(var chooser):
      defer { body = .chooser(chooser) }
      return chooser.take(press, at: now, targets: targets, &prompt)
    }
  }

  // MARK: Touching

  /// Notes a finger that came down before the prompt took input, and so chooses nothing.
  mutating func disregard(_ report: PointerReport) {
    contact = report.isDown ? Contact(target: nil) : nil
  }

  private mutating func follow(_ report: PointerReport, at now: Seconds) -> Answer? {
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
      pauseCountdown(at: now)
    }
    let held = contact?.target == under ? under : nil
    if report.isDown {
      prompt.held = isSecretCharacter(held) ? nil : held
      return nil
    }
    contact = nil
    prompt.held = nil
    return held.flatMap { take($0, hasWheel: true, at: now) }
  }

  private func isSecretCharacter(_ press: Press?) -> Bool {
    if case .byte = press { question.isSecret } else { false }
  }
}
