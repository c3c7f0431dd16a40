import CSystem
import Display
import Formats
import Model
import PromptMachine
import Prompts
import Session
import SessionMachine
import Settings
import System
import Wire

/// Serves Plymouth's socket, so that the programs which talk to Plymouth work with this session.
package final class PlymouthServer: Watcher {
  /// How the server begins.
  package struct Start {
    package var mode = PlymouthMode.bootUp
    /// `plymouthd` shows nothing until it is told to.
    package var isShown = true
    /// Whether messages are printed on the console, because there is to be no picture.
    package var isInTextMode = false
    /// `plymouthd` is up on every boot, and asks on the consoles where it has no screen.
    package var ownsConsoles = false
    package var ignoresSerialConsoles = false

    package init() {}
  }

  private static let mostCallers = 256
  private static let mostWatchedLists = 16
  private static let bufferSize = 4096
  /// How long the server stops accepting callers when it has no descriptor left.
  private static let acceptingPause: Seconds = 0.1

  private let supervisor: Supervisor
  private let settings: Settings
  private let job: JobID
  private let isInTextMode: Bool
  private var socket: File?
  private var acceptsFrom: Seconds = 0
  private var callers: [PlymouthCaller] = []
  private var talk = PlymouthTalk()
  private var mode = PlymouthMode.bootUp
  private var isShown: Bool
  private var retries = RetryMemory()

  package init(_ supervisor: Supervisor, settings: Settings, start: Start) throws(Errno) {
    socket = try Socket.listen(at: PlymouthRequest.socket, .stream)
    self.supervisor = supervisor
    self.settings = settings
    job = supervisor.addJob(Identity(.stream, origin: Identity.Origin()))
    isInTextMode = start.isInTextMode
    isShown = start.isShown
    if !isShown { emit([.visibility(isHidden: true)]) }
    supervisor.session.prompts.fallsBackOnConsoles = start.ownsConsoles
    supervisor.ignoresSerialConsoles = start.ignoresSerialConsoles
    change(to: start.mode)
    supervisor.keyWatcher = { self.tellWatchers(of: $0) }
  }

  /// Acknowledges each `quit`, and hangs up on all. This is called once the session has ended.
  package func finish() {
    socket = nil
    for caller in callers where caller.wait != nil { caller.reply(.acknowledged) }
    callers = []
  }

  private func emit(_ events: [Event]) {
    for event in events { supervisor.receive(event, image: nil, from: job) }
  }

  // MARK: The loop

  package func prepare(_ turn: inout Turn) {
    if turn.now >= acceptsFrom { turn.watch(socket) } else { turn.wake(at: acceptsFrom) }
    for caller in callers {
      if caller.wait == nil { turn.watch(caller.file) }
      if caller.wait == .untilCaughtUp && supervisor.session.isCaughtUp { turn.wake(at: 0) }
    }
  }

  package func handle(_ turn: Turn) {
    let hasNewCaller = turn.isReady(socket)
    if hasNewCaller { accept(at: turn.now) }
    for caller in callers {
      if caller.wait == .untilCaughtUp && supervisor.session.isCaughtUp {
        caller.wait = nil
        caller.reply(.acknowledged)
      }
      if caller.wait == nil && (hasNewCaller || turn.isReady(caller.file)) { read(from: caller) }
      while caller.wait == nil && !caller.backlog.isEmpty {
        obey(caller.backlog.removeFirst(), of: caller, at: turn.now)
      }
      if caller.hasHungUp && caller.backlog.isEmpty { dismiss(caller) }
    }
    supervisor.session.hasKeyWatcher = callers.contains { !$0.watchedKeys.isEmpty }
  }

  private func accept(at now: Seconds) {
    do {
      guard let socket, let file = try Socket.accept(on: socket) else { return }
      callers.append(PlymouthCaller(file))
    } catch {
      acceptsFrom = now + PlymouthServer.acceptingPause
    }
    // Anyone can connect, so other users' connections go first.
    guard callers.count > PlymouthServer.mostCallers,
      let spare = callers.first(where: { !$0.isRoot }) ?? callers.last
    else { return }
    dismiss(spare)
  }

  private func read(from caller: PlymouthCaller) {
    var buffer = [UInt8](roomFor: PlymouthServer.bufferSize)
    switch caller.file.read(into: &buffer) {
    case .bytes(let count):
      caller.backlog += buffer[..<count].compactMap { caller.decoder.take($0) }
    case .nothingYet: break
    case .end: caller.hasHungUp = true
    }
  }

  /// systemd's agent withdraws a question by hanging up, and so does a client that is killed.
  private func dismiss(_ caller: PlymouthCaller) {
    for ticket in caller.tickets { supervisor.withdraw(ticket) }
    if caller.reportsDiskCheck { emit(talk.endCheck()) }
    callers.removeAll { $0 === caller }
  }

  // MARK: Requests

  private func obey(_ request: PlymouthRequest, of caller: PlymouthCaller, at now: Seconds) {
    guard caller.isRoot, let kind = request.kind else { return caller.reply(.refused) }
    let text = request.text ?? ""
    switch kind {
    // The listener follows a new root by itself, and its bar moves only when it is told to.
    case .ping, .reload, .pause, .unpause, .newRoot, .rootIsWritable, .reportError: break
    case .status:
      let events = talk.note(status: text, isShown: settings.showsStatus)
      if events.contains(where: { $0.change != nil }) { caller.reportsDiskCheck = talk.isChecking }
      emit(events)
    case .systemUpdate: emit([PlymouthTalk.update(percent: text)])
    case .changeMode: if let named = PlymouthMode(rawValue: text) { change(to: named) }
    case .showMessage: show(message: text)
    case .hideMessage: emit(talk.hide(text))
    case .show:
      isShown = true
      emit([.visibility(isHidden: false)])
    case .hide:
      isShown = false
      emit([.visibility(isHidden: true)])
      caller.wait = .untilCaughtUp
    case .deactivate:
      supervisor.session.deactivate(at: now)
      caller.wait = .untilCaughtUp
    case .reactivate: supervisor.session.reactivate(at: now)
    case .quit:
      supervisor.session.endBoot(at: now)
      supervisor.session.quit(text == PlymouthRequest.retain ? .keep : .restore, at: now)
      caller.wait = .untilEnd
    case .hasActiveTerminal: if !hasActiveTerminal { return caller.reply(.refused) }
    // No password is kept, so there never are earlier ones.
    case .earlierPasswords: return caller.reply(.noAnswer)
    case .password:
      let words = text.trimmed.isEmpty ? settings.words[.password] : text
      return ask(
        Question(ofBoot: .secret(Question.Field(), isSilent: false), words), for: caller, at: now)
    case .question:
      return ask(Question(ofBoot: .text(Question.Field(), preset: nil), text), for: caller, at: now)
    case .wrongPassword: retries.noteWrongAnswer()
    case .watchKeys:
      guard caller.watchedKeys.count < PlymouthServer.mostWatchedLists else {
        return caller.reply(.refused)
      }
      return caller.watchedKeys.append(text)
    case .ignoreKeys: stopWatching(for: text)
    }
    if caller.wait == nil { caller.reply(.acknowledged) }
  }

  /// In text mode, the first virtual terminal counts as ours.
  private var hasActiveTerminal: Bool {
    let console = supervisor.session.console
    return isShown && Console.activeNumber == console?.keyboard ?? console?.number ?? 1
  }

  /// PackageKit's first value may overtake its change of mode, so only going down clears the bar.
  private func change(to new: PlymouthMode) {
    guard new != mode else { return }
    if new.isGoingDown || new == .bootUp {
      talk = PlymouthTalk()
      emit([.reset])
    }
    mode = new
    emit([.title(new.title(in: settings).displayable())])
    supervisor.session.setUpdating(new.isUpdate)
  }

  private func show(message: String) {
    emit(talk.show(message))
    retries.note(message: message)
    guard isInTextMode, message.cut(at: "-cancel-msg:") == nil,
      let console = try? File.open("/dev/console", O_WRONLY | O_NONBLOCK)
    else { return }
    _ = try? console.write(some: Array((message.displayable() + "\n").utf8)[...])
  }

  private func ask(_ asked: Question, for caller: PlymouthCaller, at now: Seconds) {
    guard isShown else { return caller.reply(.noAnswer) }
    let request = PasswordAgent.request(worded: asked.text)
    var question = asked
    question.isRetry = retries.isRetry(asked.text, request, at: now)
    let ticket = supervisor.ask(question, for: request?.asker ?? Socket.peer(of: caller.file)) {
      answer in
      switch answer {
      case .typed(let text):
        text.send(after: PlymouthReply.head(ofAnswer: text.byteCount), on: caller.file)
        self.retries.noteAnswer(to: asked.text, request, at: monotonicTime())
      case .cancelled: caller.reply(answer: [PlymouthReply.cancellation])
      case .chosen, .ticked, .timedOut, .unasked: caller.reply(.noAnswer)
      }
    }
    caller.tickets = caller.tickets.suffix(Limits.questions) + [ticket]
  }

  // MARK: Keys

  private func stopWatching(for keys: String) {
    for caller in callers {
      for _ in caller.watchedKeys.filter({ $0 == keys }) { caller.reply(.noAnswer) }
      caller.watchedKeys.removeAll { $0 == keys }
    }
  }

  private func tellWatchers(of press: Press) {
    let key: UInt8
    switch press {
    case .byte(let byte) where UTF8.isASCII(byte): key = byte
    case .enter: key = UInt8(ascii: "\n")
    case .interrupt: key = PlymouthReply.cancellation
    default: return
    }
    for caller in callers {
      guard
        let index = caller.watchedKeys.firstIndex(where: { $0.isEmpty || $0.utf8.contains(key) })
      else { continue }
      caller.watchedKeys.remove(at: index)
      caller.reply(answer: [key])
      break
    }
    supervisor.session.hasKeyWatcher = callers.contains { !$0.watchedKeys.isEmpty }
  }
}
