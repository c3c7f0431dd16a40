import CSystem
import Client
import Formats
import Model
import System
import Wire

/// Turns what comes through the FIFO of a listener that has gone into letters for the next one. A script
/// that has the FIFO open must not lose its lines, nor die of SIGPIPE.
///
/// The FIFO stays in its place meanwhile. So the successor reads that script directly, and the relay ends.
struct FIFORelay {
  /// What becomes of the FIFO if its last writer goes before a successor has come.
  enum Ending {
    /// The listener was killed, and an `echo` waits for its successor.
    case leavesFIFO
    /// The FIFO goes, unless a script has used it. A script may open it anew for each `echo`, so it is then
    /// read for as long as the state stays.
    case removesFIFO
  }

  /// How things stand after a round of relaying.
  private enum Finding {
    case writerRemains
    case writerMayCome
    case writersHaveGone
    case successorReads
  }

  private static let pieceBytes = 16 << 10
  private static let mostWaitingBytes = 1 << 20
  /// How often to look for a successor, or to try a mailbox that was busy, with a writer and with none.
  private static let lookingInterval: Seconds = 0.25
  private static let restingInterval: Seconds = 1
  /// A listener opens its FIFO a moment after its socket.
  private static let timeForSuccessor: Seconds = 1

  private let claim: FIFOClaim
  private let address: ListenerAddress
  private let ending: Ending
  private let savedAt: Seconds
  /// The mailbox of the job that the script belongs to. Once it has been deleted, the lines are discarded.
  private let mailbox: File?
  /// What has been read and not passed on.
  private var bytes: [UInt8]

  /// `missing` is what the listener has read and not saved.
  init(
    claim: FIFOClaim, address: ListenerAddress, ending: Ending, missing: [UInt8], savedAt: Seconds
  ) {
    self.savedAt = savedAt
    self.claim = claim
    self.address = address
    self.ending = ending
    mailbox = Mailbox(path: address.mailbox).open(O_RDONLY)
    bytes = missing
  }

  /// Removes the FIFO if a relay is reading it, so that its script reaches no later listener. Returns
  /// whether it did.
  static func cutOff(at address: ListenerAddress) -> Bool {
    guard let fifo = try? File.open(address.fifo, O_WRONLY | O_NONBLOCK) else { return false }
    return !fifo.lock(within: 0) && unlink(address.fifo) == 0
  }

  /// Passes on what is there, and leaves a process behind if a writer may send more.
  mutating func start() {
    let finding = relayOneRound()
    claim.release()
    guard finding == .writerRemains || finding == .writerMayCome else { return }
    // By this lock, `cutOff` knows a relay from other readers.
    flock(fifo.descriptor, LOCK_SH | LOCK_NB)
    try? leaveProcessBehind(reading: fifo, keeping: mailbox) {
      Processes.underName(UnreadLines.processName) { run() }
    }
  }

  private mutating func run() {
    let reader = LingeringReader(of: fifo)
    while !reader.mustEnd {
      switch relayOneRound() {
      case .writersHaveGone: return
      case .successorReads:
        if claim.isHeldByAnother && bytes.isEmpty { return }
        sleep(for: FIFORelay.timeForSuccessor)
        if hasSuccessor { return }
      case .writerRemains:
        let mustLook = isInPlace || !bytes.isEmpty
        reader.wait(for: fifo, atMost: mustLook ? FIFORelay.lookingInterval : .infinity)
      case .writerMayCome:
        // A descriptor that has seen its writers go is ready for ever.
        let fresh = try? File.open(address.fifo, O_RDONLY | O_NONBLOCK)
        reader.wait(for: fresh, atMost: FIFORelay.restingInterval)
      }
    }
    _ = relayOneRound(isLast: true)
  }

  private var fifo: File { claim.fifo }
  private var isInPlace: Bool { fifo.isAt(address.fifo) }
  private var hasMailbox: Bool { mailbox?.status?.isDeleted == false }
  private var hasSuccessor: Bool { claim.isHeldByAnother || (isInPlace && address.hasListener) }

  /// Moves what the FIFO holds into the mailbox, and sees to the `Ending`.
  private mutating func relayOneRound(isLast: Bool = false) -> Finding {
    // A listener that is starting holds this lock from when it finds the FIFO until its socket is up. So it
    // finds the letter of this round before it reads any later line.
    let address = address
    return address.whileFolderIsLocked(within: ListenerFiles.patienceForLock) {
      relay(isLast: isLast)
    }
  }

  private mutating func relay(isLast: Bool) -> Finding {
    if hasSuccessor {
      passOn(endsLine: false)
      return .successorReads
    }
    var hasWriter = read()
    obeyQuit()
    if !hasWriter && bytes.isEmpty && hasMailbox && Interlude(at: address)?.isOver == true {
      address.removeLeftovers()
    }
    let isNeeded = !isLast && (hasWriter || awaitsWriter)
    if !isNeeded && ending == .removesFIFO && isInPlace {
      // With no reader, the FIFO would keep an `echo` waiting. The successor puts it back for its script.
      if hasWriter && hasMailbox {
        rename(address.fifo, address.parkedFIFO)
      } else {
        unlink(address.fifo)
      }
      // Another writer may have come just before that.
      hasWriter = read()
    }
    passOn(endsLine: !hasWriter)
    if hasWriter { return .writerRemains }
    return awaitsWriter ? .writerMayCome : .writersHaveGone
  }

  private var awaitsWriter: Bool {
    ending == .removesFIFO && hasMailbox && isInPlace && fifo.status?.hasBeenWritten == true
  }

  /// `@quit` and `@release` leave nothing for a successor.
  private func obeyQuit() {
    guard hasMailbox, bytes.contains(UInt8(ascii: "@")) else { return }
    var isDismissed = false
    var decoder = Decoder(isFIFO: true, reportsOtherLines: false)
    decoder.obey = { isDismissed = isDismissed || $0.endsListening }
    decoder.feed(bytes[...]) { _ in }
    if isDismissed { address.dismissSuccessor() }
  }

  /// Empties the FIFO, and returns whether it may still have a writer.
  private mutating func read() -> Bool {
    var buffer = [UInt8](roomFor: FIFORelay.pieceBytes)
    for _ in 0..<FIFOReader.mostReadsInATurn {
      switch fifo.read(into: &buffer) {
      case .bytes(let count): bytes += buffer[..<count]
      case .nothingYet: return true
      case .end: return false
      }
    }
    return true
  }

  /// Leaves the whole lines as a letter, and the rest as the `UnfinishedLine`.
  private mutating func passOn(endsLine: Bool) {
    guard hasMailbox else { return bytes.removeAll() }
    guard endsLine || !bytes.isEmpty else { return }
    let unfinished = UnfinishedLine(of: fifo, at: address)
    bytes = unfinished.take() + bytes
    guard let last = bytes.last else { return }
    if endsLine && !UnsavedBytes.endsLine(last) { bytes.append(UInt8(ascii: "\n")) }
    let end = bytes.lastIndex(where: UnsavedBytes.endsLine).map { $0 + 1 } ?? 0
    let rest = Array(bytes[end...])
    var lines = Array(bytes[..<end])
    // Values and messages are soon out of date, and must leave room for a `@fail`.
    if Mailbox(path: address.mailbox).isCrowded { lines = FIFORelay.commands(in: lines) }
    unfinished.leave(rest)
    bytes = []
    // Even with no lines, a letter tells a successor that is up to look for the unfinished one.
    guard !lines.isEmpty || hasSuccessor else { return }
    let isLeft = address.leaveLetter(linesOfFIFO: lines, age: fifo.status?.age ?? 0, after: savedAt)
    if !isLeft && lines.count < FIFORelay.mostWaitingBytes { bytes = lines + unfinished.take() }
  }

  private static func commands(in lines: [UInt8]) -> [UInt8] {
    lines.split(whereSeparator: UnsavedBytes.endsLine).flatMap { line in
      line.contains(UInt8(ascii: "@")) ? line + [UInt8(ascii: "\n")] : []
    }
  }
}

extension ListenerAddress {
  /// Leaves lines that were meant for the FIFO and are newer than the saved state. Returns whether it did.
  @discardableResult
  func leaveLetter(linesOfFIFO lines: [UInt8], age: Seconds, after savedAt: Seconds) -> Bool {
    // A file's time can be a few milliseconds too early, which would make these lines old news.
    let writtenAt = max(savedAt, monotonicTime() - max(0, age))
    var greeting = Greeting(job: nil, Identity(.script), process: getpid(), sentAt: writtenAt)
    greeting.isOfFIFO = true
    return post([.greeting(greeting), .lines(lines)])
  }
}
