import CSystem
import Model
import PromptMachine
import System

/// Asks for the passwords that systemd wants, such as that of an encrypted disk.
package final class PasswordAgent: Watcher {
  private struct Asked {
    let fileName: String
    let request: PasswordRequest
    /// This is nil once the question has ended. The entry stays until systemd removes the file.
    var ticket: JobID?
  }

  private static let folder = "/run/systemd/ask-password"
  /// Each agent holds a shared lock on this file, which tells systemd's console agent to stay away.
  private static let lockPath = "/run/systemd/vitrine-agent"
  private static let largestFile = 16384
  /// Nothing tells of an asker that was killed, so that is checked this often.
  private static let checkInterval: Seconds = 1

  private let desk: any QuestionDesk
  private let usualMessage: String
  private var events: FileEvents
  /// This file signals each change of the mounts.
  private let mounts = try? File.open("/proc/self/mountinfo", O_RDONLY)
  private var lock: File?
  private var asked: [Asked] = []
  private var retries = RetryMemory()
  private var nextCheck: Seconds = 0

  /// Throws unless this user may answer systemd.
  package static func checkAvailable() throws(Failure) {
    guard geteuid() != 0 else { return }
    throw Failure(
      "--source ask-password needs root, because systemd takes answers from nobody else")
  }

  package init(desk: any QuestionDesk, usualMessage: String) throws(Failure) {
    let folder = PasswordAgent.folder
    for path in [Path.folder(of: folder), folder] { mkdir(path, 0o755) }
    guard let events = FileEvents() else { throw Failure("cannot watch \(folder)", Errno.last) }
    self.events = events
    self.desk = desk
    self.usualMessage = usualMessage
    lock = try? File.open(PasswordAgent.lockPath, O_RDONLY | O_CREAT, mode: 0o600)
    if let lock { flock(lock.descriptor, LOCK_SH) }
  }

  /// The folder may be removed and made again, or be hidden by a mount.
  private func renewWatches() {
    let changes = UInt32(IN_MOVED_TO | IN_DELETE | IN_DELETE_SELF | IN_MOVE_SELF)
    _ = events.watch(PasswordAgent.folder, for: changes | UInt32(IN_CLOSE_WRITE))
    guard let above = Path.folders(above: PasswordAgent.folder).first(where: Path.exists) else {
      return
    }
    _ = events.watch(above, for: changes | UInt32(IN_CREATE))
  }

  private static var fileNames: [String] { Path.names(in: folder, startingWith: "ask.") }

  private static func request(in fileName: String, usualMessage: String) -> PasswordRequest? {
    let path = "\(folder)/\(fileName)"
    guard FileStatus(path: path)?.kind == .regular,
      let bytes = try? Path.read(path, limit: largestFile)
    else { return nil }
    return PasswordRequest(String(bytes: bytes), usualMessage: usualMessage)
  }

  /// The request behind a question that systemd has put through Plymouth's socket, if only one fits.
  package static func request(worded words: String) -> PasswordRequest? {
    let fitting = fileNames.compactMap { request(in: $0, usualMessage: "") }.filter {
      $0.question.text == words
    }
    return fitting.count == 1 ? fitting.first : nil
  }

  /// Waits while an agent is up and systemd has a question. Returns whether an agent is still up.
  package static func attendsToAll() -> Bool {
    while let lock = try? File.open(lockPath, O_RDONLY),
      flock(lock.descriptor, LOCK_EX | LOCK_NB) != 0
    {
      guard !Path.names(in: folder).isEmpty else { return true }
      sleep(for: checkInterval / 4)
    }
    return false
  }

  package func prepare(_ turn: inout Turn) {
    turn.watch(events.file)
    turn.watch(mounts, for: .change)
    turn.wake(at: nextCheck)
  }

  package func handle(_ turn: Turn) {
    guard turn.isReady(events.file) || turn.isReady(mounts, for: .change) || turn.now >= nextCheck
    else { return }
    _ = events.read()
    renewWatches()
    let names = PasswordAgent.fileNames
    for index in asked.indices {
      let isWanted =
        names.contains(asked[index].fileName) && isAlive(asked[index].request, at: turn.now)
      guard !isWanted, let ticket = asked[index].ticket else { continue }
      desk.withdraw(ticket)
      asked[index].ticket = nil
    }
    asked.removeAll { !names.contains($0.fileName) }
    for name in names where !asked.contains(where: { $0.fileName == name }) {
      ask(fileName: name, at: turn.now)
    }
    let deadlines = asked.filter { $0.ticket != nil }.map { $0.request.deadline }
    nextCheck = deadlines.map { min($0, turn.now + PasswordAgent.checkInterval) }.min() ?? .infinity
  }

  private func isAlive(_ request: PasswordRequest, at now: Seconds) -> Bool {
    let isAskerGone = request.asker.map { kill($0, 0) != 0 && Errno.last.code == ESRCH } ?? false
    return now < request.deadline && !isAskerGone
  }

  private func ask(fileName: String, at now: Seconds) {
    guard let request = PasswordAgent.request(in: fileName, usualMessage: usualMessage),
      isAlive(request, at: now)
    else { return }
    var question = request.question
    question.isRetry = retries.isRetry(question.text, request, at: now)
    let ticket = desk.ask(question, for: request.asker) { self.send($0, for: fileName) }
    asked.append(Asked(fileName: fileName, request: request, ticket: ticket))
  }

  private func send(_ answer: Answer, for fileName: String) {
    guard let index = asked.firstIndex(where: { $0.fileName == fileName }) else { return }
    asked[index].ticket = nil
    guard let socket = try? Socket.connect(to: asked[index].request.socket, .datagrams) else {
      return
    }
    switch answer {
    case .typed(let text):
      text.send(after: [UInt8(ascii: "+")], on: socket)
      let request = asked[index].request
      retries.noteAnswer(to: request.question.text, request, at: monotonicTime())
    case .cancelled: _ = try? socket.send(packet: [UInt8(ascii: "-")])
    // The question stays open, and systemd's own agent is let in to ask it.
    case .chosen, .ticked, .timedOut, .unasked: lock = nil
    }
  }
}
