import CSystem
import Client
import System

/// Saves the lines that are still in a listener's FIFO or `UnsavedBytes` when that listener is killed.
///
/// The kernel throws them away when the last process closes the FIFO. So a child of the listener keeps
/// it open, and hands them to a `FIFORelay`. That child is the renderer, or else a
/// `StandIn`.
package struct UnreadLines {
  /// Under the usual name, `pkill vitrine` would also end the processes that hold the FIFO.
  static var processName: String { "progress-keeper" }
  /// A process that is killed closes its files a moment before its children are given away.
  private static let patienceForDeath: Seconds = 0.1

  private let claim: FIFOClaim
  private let unsaved: UnsavedBytes?
  private let address: ListenerAddress
  private let listener = getpid()

  init(claim: FIFOClaim, unsaved: UnsavedBytes?, address: ListenerAddress) {
    self.unsaved = unsaved
    self.claim = claim
    self.address = address
  }

  /// This must stay open in the process that calls `keep`.
  package var file: File { claim.fifo }

  /// A child of the listener calls this. `serve` returns when the child's work is over, and says
  /// whether the listener has gone without a word.
  package func keep(while serve: () -> Bool) {
    Processes.underName(UnreadLines.processName) {
      guard serve(), keepTrying(within: UnreadLines.patienceForDeath, { getppid() != listener })
      else { return }
      passOn(.leavesFIFO)
    }
  }

  /// Call this when the listener reads no more.
  func passOn(_ ending: FIFORelay.Ending) {
    let savedAt = StateFile.timeOfSaving(at: address)
    let missing = unsaved?.missing(fromStateOf: savedAt) ?? []
    var relay = FIFORelay(
      claim: claim, address: address, ending: ending, missing: missing, savedAt: savedAt)
    relay.start()
  }
}

/// A process that only saves the unread lines, while the listener has no renderer to do that.
final class StandIn {
  private let link: File
  private let child: Child

  init(saving lines: UnreadLines) throws(Errno) {
    let (reading, writing) = try File.pipe()
    link = writing
    returnFreeMemory()
    child = try Child.fork {
      // A signal to the listener's group must not end both.
      setpgid(0, 0)
      _ = chdir("/")
      Descriptors.redirectToNull([STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO])
      Descriptors.closeAll(except: [reading, lines.file])
      lines.keep {
        while !reading.wait(for: .reading, atMost: .infinity) {}
        return true
      }
      return 0
    }
  }

  deinit { child.killAndCollect() }
}
