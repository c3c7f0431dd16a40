import CSystem
import System

/// The paths of a listener's FIFO and of the files beside it.
package struct ListenerAddress {
  private static let systemFIFO = "/run/vitrine/fifo"
  private static let rootUser: UInt32 = 0
  static let longestWaitForRecord: Seconds = 10
  private static let mostLoneQuestions = 8
  /// The variable that names the FIFO.
  package static var variable: String { "VITRINE_FIFO" }

  package let fifo: String
  /// Whether the path is vitrine's own, because neither a flag nor the environment chose one.
  package let isDefault: Bool
  /// The user's own FIFO, if this address is tried only because nobody listens there.
  private var deserted: String?
  /// Where this user's next listener will be.
  var own: ListenerAddress { deserted.map { ListenerAddress(fifo: $0) } ?? self }
  package var socket: String { fifo + ".socket" }
  /// The file in which the listener keeps what it knows for its successor.
  package var state: String { fifo + ".state" }
  /// Each file of the state is written here first, and then renamed.
  package var draftOfState: String { state + ".new" }
  /// The file that tells the successor where a `run` wants its record and its timing.
  package var guestPaths: String { fifo + ".paths" }
  /// The file that tells the successor where a record stands.
  package var recordNotes: String { fifo + ".notes" }
  /// The file that lists the `Reporters`.
  package var reporters: String { fifo + ".scripts" }
  /// The start of a line that a script is still writing to the FIFO of a listener that has gone.
  package var unfinishedLine: String { fifo + ".line" }
  /// Where a FIFO that a script has open lies while nobody reads it.
  package var parkedFIFO: String { fifo + ".parked" }
  package var mailbox: String { fifo + ".mail" }
  /// The letters of a script that has failed while no listener was up or expected.
  package var heldFailure: String { mailbox + ".held" }
  /// The file of the `RecordSign`.
  package var recordSign: String { fifo + ".recording" }
  /// All that a listener leaves for its successor. The mailbox tells that there is any, so it goes last.
  package var inheritance: [String] {
    [
      recordSign, state, draftOfState, guestPaths, recordNotes, reporters, unfinishedLine,
      parkedFIFO, mailbox,
    ]
  }

  /// Whether a listener of this process's user keeps a run's files here, or did so when it went.
  package var hasOwnGuest: Bool {
    FileStatus(path: guestPaths, followsLinks: false)?.owner == geteuid()
  }

  /// How much longer a client waits for its answer, which comes only when the record is stored.
  package var timeForRecord: Seconds {
    Path.exists(recordSign) ? ListenerAddress.longestWaitForRecord : 0
  }

  /// Uses the first of these that is set: `fifo`, `VITRINE_FIFO`, a path in `XDG_RUNTIME_DIR`
  /// unless the user is root, and the system's path.
  package init(fifo: String?) {
    let isRoot = geteuid() == ListenerAddress.rootUser
    let userFIFO = isRoot ? nil : environment("XDG_RUNTIME_DIR").map { $0 + "/vitrine/fifo" }
    let chosen = fifo ?? environment(ListenerAddress.variable)
    self.fifo = Path.absolute(chosen ?? userFIFO ?? ListenerAddress.systemFIFO)
    isDefault = chosen == nil
  }

  package var hasListener: Bool {
    do {
      _ = try ListenerConnection(self)
      return true
    } catch {
      return error.isBusy
    }
  }

  /// Whether it is certain that nobody listens here, which it is not if connecting fails by chance.
  package var isDeserted: Bool {
    do {
      _ = try ListenerConnection(self)
      return false
    } catch {
      return error.isAbsent
    }
  }

  /// Runs `body` while no listener starts here, and no relay passes lines on. After `patience`, it runs anyway.
  package func whileFolderIsLocked<Result>(within patience: Seconds, _ body: () -> Result) -> Result
  {
    let folder = try? File.open(Path.folder(of: fifo), O_RDONLY | O_DIRECTORY)
    _ = folder?.lock(within: patience)
    defer { folder?.unlock() }
    return body()
  }

  /// Where a `vitrine ask` that found no listener waits for `vitrine answer`. It takes the first of
  /// these that is free. None is the listener's own address, because no feeder should come to rely
  /// on so short a life.
  package var ofLoneQuestions: [ListenerAddress] {
    (1...ListenerAddress.mostLoneQuestions).map { ListenerAddress(fifo: fifo + ".ask\($0)") }
  }

  /// Returns the address that a client should try. A user with no listener of their own gets the
  /// system's address, which they may be allowed to use.
  package static func find(fifo: String?) -> ListenerAddress {
    let address = ListenerAddress(fifo: fifo)
    let isUsable = !address.isDefault || Path.exists(address.socket) || address.expectsListener
    guard !isUsable else { return address }
    var system = ListenerAddress(fifo: systemFIFO)
    system.deserted = address.fifo
    return system
  }
}
