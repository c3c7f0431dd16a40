import Model
import PromptMachine
import System

/// The scenario of questions and the people who answer them. Askers of two users come, time out and are
/// withdrawn, while typists and scanners use a screen's keyboard, a serial line and the askers' own
/// terminals. A getty may read the keyboard.
final class Interview: Actor {
  private struct Asked {
    let id: JobID
    let question: Question
    let isTrusted: Bool
  }

  /// The keys that one person or scanner sends in one go. They are sent to the end, whatever happens.
  private struct Burst {
    enum Sender {
      case typist
      case chooser
      case scanner
    }

    let sender: Sender
    /// The screen's keyboard stands for whichever virtual terminal is active.
    let source: KeySource
    /// The prompt that took input there when the burst began, if any.
    let meantFor: Int64?
    let text: String
    let gaps: ClosedRange<Seconds>
    /// Whether nothing came for so long before it that it must count.
    let mustCount: Bool
    var keys: [Press]
    var nextKeyAt: Seconds
  }

  private static let line = "/dev/ttyS0"
  private static let keyboard = KeySource.screenTerminal(nil)
  private static let home = 1
  private static let spare = 63

  private let stage: Stage
  private var queue = PromptQueue()
  private var surroundings = PromptQueue.Surroundings()
  private let hasGetty: Bool
  private var asked: [Asked] = []
  private var lastID: Int64 = 0
  private var burst: Burst?
  /// The burst whose last key was the latest.
  private var lastBurst: Burst?
  /// The burst that has ended each asker's question.
  private var endedBy = [Int64: Burst]()
  private var lastDisturbance: Seconds = 0
  /// When the renderer next catches up.
  private var renderAt = Seconds.infinity
  private var drawn: Int64?
  /// The terminals that hold an unfinished line which nobody has read.
  private var unread: [KeySource] = []
  /// The asker of each prompt so far.
  private var askerOfPrompt = [Int64: JobID]()
  /// The prompts that have had keys of their own.
  private var typedInto = Set<Int64>()

  init(_ stage: Stage) {
    self.stage = stage
    hasGetty = stage.chance(0.5)
    surroundings.expectsScreen = stage.chance(0.7)
    surroundings.hasOwnScreen = surroundings.expectsScreen
    surroundings.console = surroundings.expectsScreen ? ConsoleClaim(number: Interview.home) : nil
    surroundings.awaitsAnswersFromElsewhere = true
    if stage.chance(0.6) { queue.textTerminal = Interview.line }
    stage.actors = [self]
  }

  func play() {
    for _ in 0..<stage.count(10...60) {
      switch stage.count(0...9) {
      case 0...2: ask()
      case 3: withdraw()
      default: if burst == nil { beginBurst() }
      }
      stage.run(until: stage.now + stage.number(stage.chance(0.5) ? 0...0.2 : 0...4), check: check)
    }
    for asker in asked where asker.question.timeout == nil { remove(asker.id) }
    stage.run(until: stage.now + Stage.timeToComeToRest, check: check)
    stage.require(.timeoutEnds, asked.isEmpty)
    stage.require(.rest, queue.isAtRest)
    stage.actors = []
  }

  // MARK: Askers

  private func ask() {
    lastID += 1
    let isTrusted = stage.chance(0.7)
    var choices = Choices([Choice("No"), Choice("Yes")])
    choices.all[1].isDestructive = true
    let kinds: [Question.Kind] = [
      .text(Question.Field(), preset: nil), .confirm(choices),
      .choice(Choices(choices.all + [Choice("Maybe")])),
    ]
    let secret = Question.Kind.secret(Question.Field(), isSilent: false)
    var question = Question(
      isTrusted && stage.chance(0.4) ? secret : stage.pick(kinds)!, "\(lastID)")
    if stage.chance(0.3) { question.timeout = stage.number(0...3) }
    let terminal = stage.chance(0.4) ? Asker.Terminal.passed(.standardInput) : .none
    stage.trace("asker \(lastID), trusted \(isTrusted), \(terminal): \(question.json)")
    asked.append(Asked(id: JobID(lastID), question: question, isTrusted: isTrusted))
    let owner = Owner(user: isTrusted ? 0 : 7, isTrusted: isTrusted)
    queue.add(question, from: JobID(lastID), Asker(owner, terminal: terminal))
  }

  private func withdraw() {
    if let id = stage.chance(0.7) ? openAsker : stage.pick(asked)?.id { remove(id) }
  }

  private func remove(_ id: JobID) {
    stage.trace("asker \(id.number) goes")
    asked.removeAll { $0.id == id }
    queue.remove(id, at: stage.now)
  }

  private var openAsker: JobID? { queue.open.map { JobID(Int64($0.question.text)!) } }

  // MARK: Keys

  private var activeTerminal: KeySource {
    .screenTerminal(surroundings.console?.keyboard ?? Interview.home)
  }

  private func beginBurst() {
    let sources = [Interview.keyboard, .line(Interview.line), .passed(openAsker ?? JobID(0))]
    let source = stage.pick(sources)!
    let isWritten =
      queue.isWritten(on: source, at: stage.now)
      && queue.sources.state(of: source) == .open(device: 1)
    let isShown = source.isOnScreen ? queue.isVisible : isWritten
    let prompt = isShown ? queue.live : nil
    // A person types only for what they see, but a scanner goes off at any time.
    guard prompt != nil || stage.chance(0.3) else { return }
    let isScanner = prompt == nil || stage.chance(0.4)
    let text = String((0..<stage.count(2...9)).map { _ in stage.pick(Array("yYmn17-xq"))! }) + "z"
    var keys = text.utf8.map { Press.byte($0) }
    var sender = isScanner ? Burst.Sender.scanner : .typist
    if isScanner && stage.chance(0.5) { keys.insert(.next, at: stage.count(0...keys.count)) }
    if prompt?.question.choices != nil && source.isOnScreen && (!isScanner || stage.chance(0.2)) {
      // A Tab alone moves from No to the destructive Yes.
      guard prompt?.focus == 0 else { return }
      keys = [.next]
      if !isScanner { sender = .chooser }
    }
    stage.trace("a \(sender) begins \(keys) on \(source) for \(prompt?.number ?? 0)")
    burst = Burst(
      sender: sender, source: source, meantFor: prompt?.number, text: text,
      gaps: isScanner ? 0.001...0.04 : 0.35...0.9,
      mustCount: !isScanner && stage.now > lastDisturbance + 2.5, keys: keys + [.enter],
      nextKeyAt: stage.now)
  }

  private func sendKey() {
    guard var sent = burst else { return }
    let press = sent.keys.removeFirst()
    sent.nextKeyAt = stage.now + stage.number(sent.gaps)
    burst = sent.keys.isEmpty ? nil : sent
    lastBurst = sent
    lastDisturbance = stage.now
    let source = sent.source.isOnScreen ? activeTerminal : sent.source
    let before = queue.live
    unread.removeAll { $0 == source }
    guard case .open = queue.sources.state(of: source) else {
      let id = sent.meantFor.flatMap { askerOfPrompt[$0] }
      stage.require(.noKeyForGetty, id == nil || sent.sender != .typist, "\(press) on \(source)")
      if press != .enter && !(hasGetty && source == .screenTerminal(Interview.home)) {
        unread.append(source)
      }
      return
    }
    let asker = openAsker
    queue.take(.key(press), from: source, at: stage.now)
    if let asker, queue.open == nil { endedBy[asker.number] = sent }
    guard sent.mustCount, press == .enter, before?.number == sent.meantFor,
      sent.sender == .chooser || before?.question.field != nil
    else { return }
    stage.require(.personCanAnswer, queue.open == nil)
  }

  // MARK: The session, its terminals and its renderer

  var wakeTime: Seconds { min(queue.deadline, renderAt, burst?.nextKeyAt ?? .infinity) }

  func wake() {
    if stage.now >= burst?.nextKeyAt ?? .infinity { sendKey() }
    if stage.now >= renderAt { render() }
    let before = queue.open?.number
    queue.advance(to: stage.now, in: surroundings)
    if let prompt = queue.open, askerOfPrompt[prompt.number] == nil {
      askerOfPrompt[prompt.number] = openAsker
      lastDisturbance = stage.now
    }
    for case .answer(let id, let answer) in queue.effects { check(answer, to: id) }
    queue.effects = []
    for entry in queue.sources.entries where entry.state == .wanted { open(entry.source) }
    let mustMove = queue.wantsOwnTerminal != (surroundings.console?.keyboard != nil)
    if surroundings.expectsScreen && (queue.open?.number != drawn || before != drawn || mustMove) {
      renderAt = min(renderAt, stage.now + stage.number(0.001...0.3))
    }
  }

  private func render() {
    renderAt = .infinity
    drawn = queue.open?.number
    surroundings.console?.keyboard = queue.wantsOwnTerminal ? Interview.spare : nil
    queue.note(
      drawn.map { TargetMap(prompt: $0, width: 1, height: 1, quarterTurns: 0, targets: []) })
  }

  private func open(_ source: KeySource) {
    let isShared = hasGetty && source == .screenTerminal(Interview.home)
    let opened = KeySources.Finding.opened(device: 1, hadOpenLine: unread.contains(source))
    unread.removeAll { $0 == source }
    queue.note(isShared ? .shared : opened, of: source, at: stage.now)
  }

  // MARK: The promises

  private func check() {
    guard let prompt = queue.live else { return }
    if queue.isVisible && hasGetty {
      stage.require(.noKeyForGetty, activeTerminal == .screenTerminal(Interview.spare))
    }
    // Each key is shown before the next comes, so this looks at all of them.
    let count = prompt.length + prompt.typed.utf8.count
    if let sent = lastBurst, sent.meantFor != prompt.number, !typedInto.contains(prompt.number) {
      stage.require(.keysForTheirQuestion, count == 0, "'\(prompt.typed)' came from \(sent)")
    }
    if lastBurst?.meantFor == prompt.number { typedInto.insert(prompt.number) }
  }

  private func check(_ answer: Answer, to id: JobID) {
    stage.trace("asker \(id.number) gets \(answer)")
    guard let asker = asked.first(where: { $0.id == id }) else { return }
    asked.removeAll { $0.id == id }
    let sent = endedBy[id.number]
    switch answer {
    case .cancelled, .unasked: return
    case .timedOut: return stage.require(.timeoutEnds, asker.question.timeout != nil)
    case .typed(let text):
      stage.require(.keysForTheirQuestion, String(bytes: text.bytes) == sent?.text)
    case .chosen, .ticked: stage.require(.scanChoosesNothing, sent?.sender == .chooser)
    }
    stage.require(.keysForTheirQuestion, sent?.meantFor.flatMap { askerOfPrompt[$0] } == id)
    let source = sent?.source
    stage.require(
      .sourceMayAnswer,
      source == Interview.keyboard || source == .passed(id)
        || (asker.isTrusted && source == .line(Interview.line)))
  }
}
