import Model
import System

// These rules decide where the open question is asked, and from when it takes input.
extension PromptQueue {
  /// How long the screen keeps a terminal of its own after the last question.
  private static var stayOnOwnTerminal: Seconds { 10 }
  private static var patienceForMove: Seconds { 2 }

  package static var foreignTerminal: String {
    "the terminal's keys go to another program, as under a getty, in the background, or under "
      + "'timeout' without --foreground"
  }

  /// Notes what the renderer shows. A report about an earlier prompt counts as none.
  package mutating func note(_ targets: TargetMap?) {
    guard current != nil else { return }
    hasNews = true
    let isCurrent = targets != nil && targets?.prompt == open?.number && !isWithheld
    current?.dialog.targets = isCurrent ? targets : nil
    if isCurrent { current?.place = .screen }
  }

  /// Returns whether `source` may read the terminal `device`, which nobody else of ours does.
  package mutating func claim(device: UInt32, for source: KeySource) -> Bool {
    guard case .line = source, current?.waiting.ownDevice == device else {
      return !sources.isReading(device: device)
    }
    current?.isLeftToAsker = true
    return false
  }

  package mutating func note(_ finding: KeySources.Finding, of source: KeySource, at now: Seconds) {
    guard sources.state(of: source) != nil else { return }
    hasNews = true
    let hasJustMoved = source.isOnScreen && current?.movesBy != nil
    sources.note(finding, of: source, mayBeInLine: hasJustMoved, at: now)
    guard case .opened(let device, _) = finding, let line = openLine, line.device == device else {
      return
    }
    openLine = nil
    sources.changeGates(of: device) { $0.inheritOpenLine(leftAt: min(now, line.leftAt)) }
  }

  /// Tells an asker's own queue that someone may be typing on its terminal for an earlier question.
  package mutating func expectOpenLine(on device: UInt32) { openLine = OpenLine(device: device) }

  /// The terminal that a source stands for, if an asker has passed it.
  package func passedTerminal(of source: KeySource) -> File? {
    current.flatMap { source == .passed($0.waiting.id) ? $0.waiting.passedTerminal : nil }
  }

  /// Whether the open question is to be written on this source's terminal.
  package func isWritten(on source: KeySource, at now: Seconds) -> Bool {
    guard let current, current.isLive, !source.isOnScreen, sources.hasSettled(source, at: now)
    else { return false }
    return source.mayAnswer(current.waiting.id, of: current.waiting.asker.owner)
  }

  var deadlinesOfPlaces: [Seconds] {
    guard let current else { return [] }
    var times = [current.movesBy ?? .infinity, sources.settlesAt]
    if case .undecided(let until) = current.place { times.append(until) }
    if case .cued(let until) = current.ownTerminal { times.append(until) }
    return times
  }

  mutating func advancePlaces(to now: Seconds, in surroundings: Surroundings) {
    guard var open = current else {
      if ownTerminalUntil == .infinity { ownTerminalUntil = now + PromptQueue.stayOnOwnTerminal }
      if now >= ownTerminalUntil ?? .infinity { ownTerminalUntil = nil }
      return sources.want(sourcesOutsidePrompts(surroundings), at: now)
    }
    if case .undecided(let until) = open.place, now >= until { open.place = .noScreen }
    if !surroundings.expectsScreen { open.place = .noScreen }
    if open.place == .withheld && open.movesBy != nil && surroundings.console?.keyboard != nil {
      open.place = .undecided(until: now + PromptQueue.patience)
      open.movesBy = nil
    }
    if ownTerminalUntil != nil { ownTerminalUntil = .infinity }
    let isMoving = guardKeyboard(of: &open, at: now, in: surroundings)
    sources.want(sources(for: open, in: surroundings), at: now)
    cueAsker(of: &open, at: now)

    var isSettled = !isMoving && now >= sources.settlesAt
    if case .undecided = open.place { isSettled = false }
    if case .cued = open.ownTerminal { isSettled = false }
    let isSeen = isSeen(open)
    if isSettled && !isSeen && fallsBackOnConsoles && !open.usesConsoles {
      open.usesConsoles = true
      hasNews = true
    } else if isSettled && !open.isLive {
      open.isLive = true
      open.dialog.startCountdown(at: now)
    }
    open.hasBeenSeen = open.hasBeenSeen || isSeen
    current = open
    if isSettled && open.isLive && !isSeen { dealWithUnseenQuestion(at: now, in: surroundings) }
  }

  // MARK: The screen's keyboard

  private func screenTerminal(in surroundings: Surroundings) -> KeySource {
    if let console = surroundings.console {
      return .screenTerminal(console.keyboard ?? console.number)
    }
    // The keys go on while a renderer is being replaced.
    let known = sources.entries.last { $0.source.isOnScreen && $0.source != .screenDevices }
    return known?.source ?? .screenTerminal(nil)
  }

  /// Gets the keyboard away from another program that reads it. Returns whether that is under way.
  private mutating func guardKeyboard(
    of open: inout OpenQuestion, at now: Seconds, in surroundings: Surroundings
  ) -> Bool {
    guard open.place == .screen,
      sources.state(of: screenTerminal(in: surroundings))?.isForeign == true
    else {
      return false
    }
    if let console = surroundings.console, console.keyboard == nil {
      ownTerminalUntil = .infinity
      let movesBy = open.movesBy ?? now + PromptQueue.patienceForMove
      open.movesBy = movesBy
      if now < movesBy { return true }
    }
    if open.question.isSecret && open.dialog.prompt.means == .keyboard {
      open.place = .withheld
      open.dialog.targets = nil
    }
    return false
  }

  // MARK: The sources

  private func sourcesOutsidePrompts(_ surroundings: Surroundings) -> [KeySource] {
    guard surroundings.wantsKeys else { return [] }
    guard surroundings.expectsScreen else { return [.line("/dev/console")] }
    return [surroundings.console == nil ? .screenDevices : screenTerminal(in: surroundings)]
  }

  private func sources(for open: OpenQuestion, in surroundings: Surroundings) -> [KeySource] {
    var wanted: [KeySource] = []
    switch open.place {
    // The earlier question's sources stay, so that no key goes unnoticed between the two.
    case .undecided: return sources.entries.map { $0.source }.filter { !$0.isPassed }
    case .screen:
      let terminal = screenTerminal(in: surroundings)
      let mayOpen = surroundings.hasOwnScreen && open.dialog.targets != nil
      wanted = [.screenDevices] + (mayOpen || sources.state(of: terminal) != nil ? [terminal] : [])
    case .noScreen, .withheld: break
    }
    if open.waiting.passedTerminal != nil && open.wantsAskersTerminal {
      wanted.append(.passed(open.waiting.id))
    }
    var paths = [textTerminal].compactMap { $0 }
    if open.usesConsoles {
      // That console is whichever virtual terminal is active, and so the screen's.
      let isScreens = surroundings.hasOwnScreen && open.place != .noScreen
      paths += consoles.filter { $0 != textTerminal && !($0 == "/dev/tty0" && isScreens) }
    }
    return wanted
      + paths.map { KeySource.line($0) }.filter {
        $0.mayAnswer(open.waiting.id, of: open.waiting.asker.owner)
      }
  }

  private mutating func cueAsker(of open: inout OpenQuestion, at now: Seconds) {
    if case .cued(let until) = open.ownTerminal, now >= until { open.ownTerminal = .unusable }
    guard open.ownTerminal == .unused, open.wantsAskersTerminal,
      let device = open.waiting.ownDevice,
      sources.settlesAt.isFinite, !sources.isReading(device: device)
    else { return }
    open.ownTerminal = .cued(until: now + PromptQueue.patience)
    let cue = Asker.Cue.takeTurn(
      secondsLeft: open.dialog.prompt.countdown.left(at: now),
      isAfterOpenLine: openLine.map { $0.device == device && now < $0.leftAt + KeyGate.pause }
        ?? false)
    effects.append(.cue(open.waiting.id, cue))
    openLine = nil
  }

  // MARK: A question that can be seen nowhere

  private func isSeen(_ open: OpenQuestion) -> Bool {
    guard open.place != .screen && open.ownTerminal != .showing else { return true }
    return sources.entries.contains { entry in
      guard case .open = entry.state, !entry.source.isOnScreen else { return false }
      return entry.source.mayAnswer(open.waiting.id, of: open.waiting.asker.owner)
    }
  }

  private mutating func dealWithUnseenQuestion(at now: Seconds, in surroundings: Surroundings) {
    // A terminal that it wants may be in use for the rest of an earlier line.
    guard sources.drainsUntil(at: now) == nil else { return }
    let isShared = sources.entries.contains { $0.state == .shared }
    let mayGetTerminal =
      sources.entries.contains { $0.state == .busy } || (isShared && current?.hasBeenSeen == true)
    guard surroundings.awaitsAnswersFromElsewhere || mayGetTerminal else {
      let reason =
        isShared
        ? PromptQueue.foreignTerminal : "there is no listener, display or terminal to ask on"
      return close(with: .unasked(reason), at: now)
    }
    current?.waiting.wasUnseen = true
    let index = queue.firstIndex {
      let hasTerminal =
        $0.ownDevice != nil || $0.passedTerminal != nil || $0.question.terminals == .consoles
      // It would have to give way at once to a secret.
      let mayGoFirst =
        $0.asker.owner.isTrusted
        || (open?.question.isSecret != true && !queue.contains { $0.question.isSecret })
      return hasTerminal && !$0.wasUnseen && mayGoFirst
    }
    if let index { giveWay(to: index, at: now) }
  }
}
