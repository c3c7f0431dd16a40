import CSystem
import Display
import Model
import System
import Wire

/// Runs `plymouth`, which works with Plymouth's own daemon as well as with ours.
///
/// It stays one process, and keeps its descriptors and its environment, because clevis looks there.
package func actAsPlymouthClient(_ arguments: [String]) -> Int32 {
  do throws(Failure) {
    let line = try PlymouthCommandLine(arguments)
    if let text = line.answer {
      try output(text)
      return Status.success
    }
    guard let client = PlymouthClient() else { return PlymouthClient.withoutDaemon(line) }
    for step in line.steps {
      let status = client.perform(step)
      if status != Status.success {
        return line.waits && status == Status.disconnected ? 0 : status
      }
    }
    if line.waits { client.waitForEnd() }
    return Status.success
  } catch {
    warn(error.message)
    return Status.failed
  }
}

/// The exit statuses of Plymouth's client.
private enum Status {
  static let success: Int32 = 0
  static let failed: Int32 = 1
  /// The daemon has hung up in the middle of a request.
  static let disconnected: Int32 = 2
}

private struct PlymouthClient {
  private enum Outcome {
    case acknowledged
    case declined
    case answers([LockedText])
    case disconnected
  }

  private static let pingTimeout: Seconds = 30
  /// This is the first virtual terminal that gets no getty.
  private static let terminalOfLightDM = 7
  /// A daemon that was killed leaves this behind, which would keep systemd from asking for
  /// passwords.
  private static let pidFile = "/run/plymouth/pid"

  private let socket: File

  /// Anyone can take a free name in the abstract namespace, so only root's daemon is believed.
  init?() {
    guard let socket = try? Socket.connect(to: PlymouthRequest.socket, .stream),
      Socket.user(ofPeer: socket) == 0
    else { return nil }
    self.socket = socket
  }

  static func withoutDaemon(_ line: PlymouthCommandLine) -> Int32 {
    removeStalePidFile()
    if let step = line.steps.first, step.request.kind == .password, !step.command.isEmpty {
      return run(step.command, giving: nil)
    }
    let needsDaemon = line.steps.contains {
      $0.request.kind == .ping || $0.request.kind == .hasActiveTerminal
    }
    return line.waits && !needsDaemon ? Status.success : Status.failed
  }

  private static func removeStalePidFile() {
    guard let process = Int32(Path.text(of: pidFile).trimmed),
      Processes.arguments(of: process).isEmpty
    else { return }
    unlink(pidFile)
  }

  func waitForEnd() {
    while readByte() != nil {}
    PlymouthClient.removeStalePidFile()
  }

  func perform(_ step: PlymouthCommandLine.Step) -> Int32 {
    let isPrompt = step.request.kind == .password || step.request.kind == .question
    if isPrompt && step.pausesProgress { _ = send(PlymouthRequest(.pause)) }
    defer { if isPrompt && step.pausesProgress { _ = send(PlymouthRequest(.unpause)) } }
    if step.request.kind == .password && !step.command.isEmpty { return unlock(step) }
    switch isPlainQuitOfLightDM(step.request) ? makeWayForLightDM() : send(step.request) {
    case .acknowledged: return Status.success
    case .declined: return Status.failed
    case .disconnected: return Status.disconnected
    case .answers(let answers):
      guard let answer = answers.first, !(isPrompt && PlymouthClient.isCancellation(answer)) else {
        return Status.success
      }
      guard step.command.isEmpty else {
        return PlymouthClient.run(step.command, giving: answer) == 0
          ? Status.success : Status.failed
      }
      return (try? answer.write(to: .standardOutput)) == nil
        ? Status.failed : Status.success
    }
  }

  /// Tries the earlier passwords on the command, and then asks until one works.
  private func unlock(_ step: PlymouthCommandLine.Step) -> Int32 {
    func works(_ password: LockedText) -> Bool {
      PlymouthClient.run(step.command, giving: password) == 0
    }
    if case .answers(let earlier) = send(PlymouthRequest(.earlierPasswords)),
      earlier.contains(where: works)
    {
      return Status.success
    }
    for _ in 0..<step.tries {
      switch send(step.request) {
      case .answers(let answers):
        if answers.contains(where: { PlymouthClient.isCancellation($0) || works($0) }) {
          return Status.success
        }
        _ = send(PlymouthRequest(.wrongPassword))
      case .acknowledged, .declined: return PlymouthClient.run(step.command, giving: nil)
      case .disconnected: return Status.disconnected
      }
    }
    return Status.failed
  }

  private static func isCancellation(_ answer: LockedText) -> Bool {
    answer.bytes.elementsEqual([PlymouthReply.cancellation])
  }

  // MARK: LightDM

  /// LightDM sends a plain `quit` before it starts X on another virtual terminal.
  private func isPlainQuitOfLightDM(_ request: PlymouthRequest) -> Bool {
    request.kind == .quit && request.text != PlymouthRequest.retain
      && Path.text(of: "/proc/\(getppid())/comm").trimmed == "lightdm"
  }

  /// Quits, but keeps the picture until X has drawn. If LightDM fails, plymouth-quit.service
  /// brings back the first terminal.
  private func makeWayForLightDM() -> Outcome {
    guard let console = Console(), console.isInGraphicsMode else {
      return send(PlymouthRequest(.quit, ""))
    }
    _ = send(PlymouthRequest(.deactivate))
    // The quit lets a getty start on the first terminal, which would bring its text to the screen.
    console.switchDisplay(toTerminal: PlymouthClient.terminalOfLightDM)
    return send(PlymouthRequest(.quit, PlymouthRequest.retain))
  }

  // MARK: The socket

  private func send(_ request: PlymouthRequest) -> Outcome {
    guard (try? socket.send(packet: request.bytes)) == true else { return .disconnected }
    if request.kind == .ping && !socket.wait(for: .reading, atMost: PlymouthClient.pingTimeout) {
      return .declined
    }
    guard let first = readByte() else { return .disconnected }
    switch PlymouthReply(rawValue: first) {
    case .acknowledged: return .acknowledged
    case .answer: return readAnswers(areSeveral: false)
    case .severalAnswers: return readAnswers(areSeveral: true)
    case .noAnswer, .refused, nil: return .declined
    }
  }

  private func readAnswers(areSeveral: Bool) -> Outcome {
    let sizeBytes = (0..<MemoryLayout<UInt32>.size).compactMap { _ in readByte() }
    guard sizeBytes.count == MemoryLayout<UInt32>.size, var text = try? LockedText() else {
      return .disconnected
    }
    var answers: [LockedText] = []
    for _ in 0..<sizeBytes.reversed().reduce(UInt32(0), { $0 << 8 | UInt32($1) }) {
      guard let byte = readByte() else { return .disconnected }
      guard areSeveral && byte == 0 else {
        text.append(byte)
        continue
      }
      answers.append(text)
      guard let next = try? LockedText() else { return .disconnected }
      text = next
    }
    return .answers(areSeveral ? answers : [text])
  }

  /// Returns nil once the daemon has hung up.
  private func readByte() -> UInt8? {
    var byte: UInt8 = 0
    while true {
      _ = socket.wait(for: .reading, atMost: .infinity)
      let count = read(socket.descriptor, &byte, 1)
      if count >= 0 || Errno.last.code != EAGAIN { return count == 1 ? byte : nil }
    }
  }

  // MARK: The command

  /// Runs a command without a shell, and returns its status. Without `input`, it has our own stdin.
  private static func run(_ words: [String], giving input: LockedText?) -> Int32 {
    guard let (reading, writing) = try? File.pipe() else { return Status.failed }
    try? input?.write(to: writing)
    let child = try? Child.fork {
      if input != nil { dup2(reading.descriptor, STDIN_FILENO) }
      Signals.restoreInherited()
      execvp(words.first ?? "", argumentVector(words))
      warn(Failure("cannot run \(words.first ?? "")", Errno.last).message)
      return Status.failed
    }
    // With our own writing end closed, the command finds the end of its input.
    Descriptors.redirectToNull([writing.descriptor])
    return child?.waitForSuccess() == true ? Status.success : Status.failed
  }
}
