import Model
import System

// These rules decide what may answer the open question.
extension PromptQueue {
  /// Takes what a person has done. `isStale` says that it is known to be meant for something earlier, as
  /// is the repeat of a key that has been down since then.
  package mutating func take(
    _ input: UserInput, from source: KeySource, isStale: Bool = false, at now: Seconds
  ) {
    hasNews = true
    let mayAnswer = current.map {
      $0.isLive && source.mayAnswer($0.waiting.id, of: $0.waiting.asker.owner)
    }
    var taken = input
    switch input {
    case .key(let press), .terminalKey(let press):
      taken = source.isOnScreen ? .key(press) : .terminalKey(press)
      let isWanted = !isStale && (mayAnswer ?? !hasQuestions)
      guard sources.admits(press, from: source, isWanted: isWanted, at: now) else { return }
      guard current != nil else { return effects.append(.key(taken)) }
    case .pointer(let report):
      guard mayAnswer == true && !isStale else { return current?.dialog.disregard(report) ?? () }
    case .capsLock, .means: break
    }
    let pausedUntil = current?.dialog.deadline
    let answer = current?.dialog.take(taken, at: now)
    let hasPaused = current?.dialog.deadline != pausedUntil
    if let open = current, hasPaused, open.ownTerminal == .showing {
      effects.append(.cue(open.waiting.id, .pause))
    }
    if case .terminalKey = taken, hasPaused || open?.question.timeout == nil {
      effects.append(.pressed(isLineOpen: sources.hasOpenLine))
    }
    if let answer { close(with: answer, at: now) }
  }

  package mutating func pauseCountdown(at now: Seconds) {
    hasNews = true
    if live != nil { current?.dialog.pauseCountdown(at: now) }
  }

  /// Notes that Ctrl-C has been pressed on this terminal, after which nobody goes on typing there.
  package mutating func noteInterrupt(on device: UInt32) {
    hasNews = true
    sources.changeGates(of: device) { $0.noteInterrupt() }
  }

  package mutating func receive(_ news: Asker.News, from id: JobID, at now: Seconds) {
    hasNews = true
    guard current?.waiting.id == id else {
      guard news == .withdrawn || news == .interrupted else { return }
      if queue.contains(where: { $0.id == id }) { effects.append(.answer(id, .cancelled)) }
      // An asker says this only when it has let go of its terminal.
      if leaver?.id == id { openLine = nil }
      return remove(id, at: now)
    }
    let isCued = current?.ownTerminal != .unused
    let device = current?.waiting.ownDevice
    switch news {
    case .shown: if isCued { current?.ownTerminal = .showing }
    case .notShown: if isCued { current?.ownTerminal = .unusable }
    case .typing, .pressed:
      guard isCued else { return }
      openLine = news == .typing ? device.map { OpenLine(device: $0) } : nil
      current?.dialog.pauseCountdown(at: now)
    case .withdrawn, .interrupted:
      if news == .interrupted, asker?.owner.isTrusted == true, let device {
        noteInterrupt(on: device)
      }
      close(with: .cancelled, at: now)
      openLine = nil
      leaver = nil
    }
  }

  /// Takes the text of a `vitrine answer`. Returns why it was refused, or nil.
  package mutating func answer(saying text: LockedText, from answerer: Answerer, at now: Seconds)
    -> String?
  {
    guard answerer.owner.isTrusted else {
      return "only root and the listener's own user may answer"
    }
    guard let open = current else { return "no question is open" }
    // A passphrase that was typed too late must not go to whoever asks next.
    guard open.openedAt < answerer.connectedAt else { return "another question is open by now" }
    let owner = open.waiting.asker.owner
    let mayBeForAnother = open.question.field != nil || queue.contains { $0.asker.owner.isTrusted }
    guard answerer.intendedUser.map({ $0 == owner.user }) ?? (owner.isTrusted || !mayBeForAnother)
    else {
      return "the open question is from user \(owner.user); to answer it, give --user \(owner.user)"
    }
    do {
      close(with: try open.dialog.answer(saying: text), at: now)
      return nil
    } catch {
      return error.reason
    }
  }
}
