import CSystem

/// Turns signals into events of the loop, through a pipe. A process has one at a time.
package final class Signals {
  package struct Received {
    package let number: Int32
    /// Sent by a terminal to its whole foreground group, not by `kill` to this process.
    package let isFromTerminal: Bool
  }

  nonisolated(unsafe) private static var handlerPipe: Int32 = -1
  nonisolated(unsafe) private static var ignoredAtStart: UInt32 = 0

  package let file: File
  private let writing: File
  private var pair: [UInt8] = [0, 0]

  /// A signal that was ignored at start, as under nohup, stays so, unless it is in `always`.
  package init(catching numbers: [Int32], always: [Int32] = []) throws(Errno) {
    (file, writing) = try File.pipe()
    file.stopBlocking()
    writing.stopBlocking()
    Signals.handlerPipe = writing.descriptor
    var caught = sigset_t()
    for number in always + numbers.filter({ shim_is_ignored($0) == 0 }) {
      sigaddset(&caught, number)
      shim_catch(number) { number, details, _ in
        let interrupted = shim_errno()
        var pair = (UInt8(number), UInt8(details?.pointee.si_code == Int32(SI_KERNEL) ? 1 : 0))
        _ = write(Signals.handlerPipe, &pair, 2)
        shim_set_errno(interrupted)
      }
    }
    sigprocmask(SIG_UNBLOCK, &caught, nil)
  }

  package func next() -> Received? {
    guard file.read(into: &pair) == .bytes(2) else { return nil }
    return Received(number: Int32(pair[0]), isFromTerminal: pair[1] == 1)
  }

  package static func noteInherited() {
    for number in 1..<Int32(32) where shim_is_ignored(number) != 0 {
      ignoredAtStart |= 1 << UInt32(number)
    }
  }

  package static func wasIgnoredAtStart(_ number: Int32) -> Bool {
    ignoredAtStart & 1 << UInt32(number) != 0
  }

  /// For a child, which should start as it would have without vitrine.
  package static func restoreInherited() {
    for number in 1..<Int32(32) {
      if wasIgnoredAtStart(number) {
        shim_ignore(number)
      } else {
        shim_default(number)
      }
    }
  }

  package static func ignore(_ numbers: [Int32]) { for number in numbers { shim_ignore(number) } }

  /// Ends this process so that its parent sees which signal did it.
  package static func die(of number: Int32) -> Never {
    shim_default(number)
    var only = sigset_t()
    sigaddset(&only, number)
    sigprocmask(SIG_UNBLOCK, &only, nil)
    raise(number)
    _exit(128 + number)
  }
}

/// Passes each signal to a closure, in the loop.
package final class SignalWatcher: Watcher {
  private let signals: Signals?
  private let receive: (Signals.Received) -> Void

  package init(_ signals: Signals?, receive: @escaping (Signals.Received) -> Void) {
    (self.signals, self.receive) = (signals, receive)
  }

  package func prepare(_ turn: inout Turn) { turn.watch(signals?.file) }

  package func handle(_ turn: Turn) {
    guard turn.isReady(signals?.file) else { return }
    while let signal = signals?.next() { receive(signal) }
  }
}
