import CSystem
import System

/// A process beside the command, in the same group, that tells which signals it gets.
///
/// The kernel does not say whether a signal was sent to us alone, and must be passed on, or to the
/// whole group, in which case the command has it already. Only a signal to the group reaches the
/// witness. The witness is a shell and not a copy of vitrine, so that `killall vitrine` spares it.
final class SignalWitness {
  enum Statement: Equatable {
    case received(signal: Int32)
    /// The witness has reported all signals that it got before `ask`.
    case nothingMore
  }

  /// The script prints the number of each signal that it gets, and answers each line of input with
  /// 0. A signal makes `read` fail just as the end of input does, so the trap leaves a mark to tell
  /// the two apart.
  private static let script = """
    for n; do trap "echo $n; mark=1" "$n"; done
    while mark=; if read -r line; then echo 0; else [ "$mark" ]; fi; do :; done
    """
  /// The number with which the script answers a question. No signal has this number.
  private static let answer: Int32 = 0
  private static let bufferSize = 512

  /// The socket that is the shell's stdin and stdout.
  let link: File
  private let child: Child
  private var unfinishedLine: [UInt8] = []
  private(set) var isGone = false

  init(watching signals: [Int32]) throws(Errno) {
    let (ours, theirs) = try Socket.pair(.stream)
    link = ours
    child = try Child.fork { SignalWitness.becomeShell(link: theirs, watching: signals) }
  }

  /// Runs in the new process, and returns an exit status only if the shell cannot be started.
  private static func becomeShell(link: File, watching signals: [Int32]) -> Int32 {
    _ = chdir("/")
    Descriptors.redirectToNull([STDERR_FILENO])
    for stream in [STDIN_FILENO, STDOUT_FILENO] { dup2(link.descriptor, stream) }
    // This clears O_NONBLOCK, so that the shell's `read` waits.
    _ = shim_fcntl(STDIN_FILENO, F_SETFL, 0)
    Descriptors.closeAll(except: [])
    // A shell cannot trap a signal that it finds ignored.
    Signals.useDefaultAction(for: signals)
    Signals.ignore([SIGTTIN, SIGTTOU])
    Signals.unblock(signals)
    let words = ["sh", "-c", SignalWitness.script, "sh"] + signals.map { String($0) }
    execve("/bin/sh", argumentVector(words), [nil])
    return EXIT_FAILURE
  }

  /// Asks the witness to answer with `nothingMore` when it has reported all its signals.
  func ask() { _ = try? link.write(some: [UInt8(ascii: "\n")]) }

  func dismiss() {
    if !isGone { child.killAndCollect() }
    isGone = true
  }

  /// Returns what the witness has said since the last call.
  func readStatements() -> [Statement] {
    var buffer = [UInt8](repeating: 0, count: SignalWitness.bufferSize)
    guard case .bytes(let count) = link.read(into: &buffer) else { return [] }
    var statements: [Statement] = []
    for byte in buffer[..<count] {
      guard byte == UInt8(ascii: "\n") else {
        unfinishedLine.append(byte)
        continue
      }
      let number = Int32(String(bytes: unfinishedLine)) ?? SignalWitness.answer
      statements.append(number == SignalWitness.answer ? .nothingMore : .received(signal: number))
      unfinishedLine = []
    }
    return statements
  }

  /// Returns what the witness's end tells, or nil unless it has just ended. A signal that comes
  /// before the traps are set kills the shell, which tells as much as a line would have.
  func checkForEnd() -> Statement? {
    guard !isGone, let change = try? child.pollChange(), change != .stopped else { return nil }
    isGone = true
    if case .killed(let signal) = change { return .received(signal: signal) }
    return .nothingMore
  }
}
