import CSystem
import System

/// A process beside the command, in the same group, that tells which signals it gets.
///
/// The kernel does not say whether a signal was sent to us alone, and must be passed on, or to the
/// whole group, in which case the command has it already. Only one sent to the group reaches the
/// witness. It is a shell and not a copy of vitrine, so that `killall vitrine` passes it over.
final class SignalWitness {
  enum Statement: Equatable {
    case received(signal: Int32)
    /// It has told of all signals that it got before `ask`.
    case nothingMore
  }

  /// It prints each signal's number, and answers each line with 0. A signal ends `read` as the
  /// end of input does, so the trap leaves a mark to tell the two apart.
  private static let script = """
    for n; do trap "echo $n; mark=1" "$n"; done
    while mark=; if read -r line; then echo 0; else [ "$mark" ]; fi; do :; done
    """

  let link: File
  private let child: Child
  private var unfinishedLine: [UInt8] = []
  private(set) var isGone = false

  init(watching signals: [Int32]) throws(Errno) {
    let (ours, theirs) = try Socket.pair(.stream)
    link = ours
    child = try Child.fork {
      _ = chdir("/")
      Descriptors.silence([STDERR_FILENO])
      for stream in [STDIN_FILENO, STDOUT_FILENO] { dup2(theirs.descriptor, stream) }
      _ = shim_fcntl(STDIN_FILENO, F_SETFL, 0)
      Descriptors.closeAll(except: [])
      // A shell cannot trap a signal that it finds ignored.
      Signals.useDefaultAction(for: signals)
      Signals.ignore([SIGTTIN, SIGTTOU])
      Signals.unblock(signals)
      let words = ["sh", "-c", SignalWitness.script, "sh"] + signals.map { String($0) }
      execve("/bin/sh", words.map { strdup($0) } + [nil], [nil])
      return 1
    }
  }

  func ask() { _ = try? link.write(some: [UInt8(ascii: "\n")]) }

  func dismiss() {
    if !isGone { child.killAndCollect() }
    isGone = true
  }

  /// What it has said since the last call.
  func statements() -> [Statement] {
    var buffer = [UInt8](repeating: 0, count: 512)
    var found: [Statement] = []
    if case .bytes(let count) = link.read(into: &buffer) {
      for byte in buffer[..<count] {
        guard byte == UInt8(ascii: "\n") else {
          unfinishedLine.append(byte)
          continue
        }
        let number = Int32(String(bytes: unfinishedLine)) ?? 0
        found.append(number == 0 ? .nothingMore : .received(signal: number))
        unfinishedLine = []
      }
    }
    return found
  }

  /// Whether it has ended. A signal that came before its traps were set has killed it, which
  /// tells as much as a line would have.
  func lastStatement() -> Statement? {
    guard !isGone, let change = try? child.change(), change != .stopped else { return nil }
    isGone = true
    if case .killed(let signal) = change { return .received(signal: signal) }
    return .nothingMore
  }
}
