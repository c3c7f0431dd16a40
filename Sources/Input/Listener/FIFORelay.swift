import CSystem
import Client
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
    case removesFIFO
  }

  private static let pieceBytes = 16 << 10
  private static let mostWaitingBytes = 1 << 20
  /// How often to look for a successor, or to try a mailbox that was busy.
  private static let lookingInterval: Seconds = 0.25
  /// A listener opens its FIFO a moment after its socket.
  private static let timeForSuccessor: Seconds = 1

  private let fifo: File
  private let address: ListenerAddress
  private let ending: Ending
  /// What has been read and not passed on. Between two reads, this is mostly the start of a line.
  private var bytes: [UInt8]
  /// Whether `bytes` has anything that no letter has had.
  private var hasNews: Bool
  private let savedAt: Seconds

  /// `missing` is what the listener has read and not saved.
  init(fifo: File, address: ListenerAddress, ending: Ending, missing: [UInt8], savedAt: Seconds) {
    self.savedAt = savedAt
    self.fifo = fifo
    self.address = address
    self.ending = ending
    bytes = missing
    hasNews = !missing.isEmpty
  }

  /// Removes the FIFO if a relay is reading it, so that its script reaches no later listener. Returns
  /// whether it did.
  static func cutOff(at address: ListenerAddress) -> Bool {
    guard let fifo = try? File.open(address.fifo, O_WRONLY | O_NONBLOCK) else { return false }
    return !fifo.lock(within: 0) && unlink(address.fifo) == 0
  }

  /// Passes on what is there, and leaves a process behind if a writer may send more.
  mutating func start() {
    if hasSuccessor { return passOn() }
    // A relay holds the FIFO's lock. An earlier one may not have noticed yet that it had a successor.
    if fifo.lock(within: 0) {
      guard relay() else { return fifo.unlock() }
    } else {
      passOn()
    }
    try? leaveProcessBehind(reading: fifo) { run() }
  }

  private mutating func run() {
    flock(fifo.descriptor, LOCK_EX)
    while isInPlace {
      if address.hasListener {
        fifo.unlock()
        return sleep(for: FIFORelay.timeForSuccessor)
      }
      guard relay() else { return fifo.unlock() }
      _ = fifo.wait(for: .reading, atMost: FIFORelay.lookingInterval)
    }
    copyUntilEnd(from: fifo, to: nil)
  }

  private var isInPlace: Bool {
    fifo.status.flatMap { FileStatus(path: address.fifo)?.isSameFile(as: $0) } == true
  }

  private var hasSuccessor: Bool { isInPlace && address.hasListener }

  /// Passes on what the FIFO holds, and returns whether it may still have a writer.
  private mutating func relay() -> Bool {
    var hasWriter = read()
    // Another writer may have come just before the FIFO went.
    if !hasWriter && ending == .removesFIFO && removeFIFO() { hasWriter = read() }
    passOn()
    return hasWriter
  }

  private func removeFIFO() -> Bool {
    // A listener that is starting holds this lock from when it finds the FIFO until its socket is up.
    let folder = try? File.open(Path.folder(of: address.fifo), O_RDONLY | O_DIRECTORY)
    _ = folder?.lock(within: ListenerFiles.patienceForLock)
    defer { folder?.unlock() }
    return isInPlace && !address.hasListener && unlink(address.fifo) == 0
  }

  /// Empties the FIFO, and returns whether it may still have a writer.
  private mutating func read() -> Bool {
    var buffer = [UInt8](roomFor: FIFORelay.pieceBytes)
    for _ in 0..<FIFOReader.mostReadsInATurn {
      switch fifo.read(into: &buffer) {
      case .bytes(let count):
        bytes += buffer[..<count]
        hasNews = true
      case .nothingYet: return true
      case .end:
        if !bytes.isEmpty { bytes.append(UInt8(ascii: "\n")) }
        hasNews = !bytes.isEmpty
        return false
      }
    }
    return true
  }

  /// Leaves the whole lines as a letter. It has the start of the next line too, whose rest the successor
  /// may read from the FIFO.
  private mutating func passOn() {
    guard hasNews else { return }
    let mailbox = Mailbox(path: address.mailbox)
    var (lines, rest) = FIFORelay.split(bytes)
    rest = Array(rest.prefix(UnsavedBytes.longestLine))
    // Values and messages are soon out of date, and must leave room for a `@fail`.
    if mailbox.isCrowded { lines = FIFORelay.commands(in: lines) }
    let content = lines + rest
    // A file's time can be a few milliseconds too early, which would make these lines old news.
    let writtenAt = max(savedAt, monotonicTime() - max(0, fifo.status?.age ?? 0))
    var greeting = Greeting(job: nil, Identity(.script), process: getpid(), sentAt: writtenAt)
    greeting.isOfFIFO = true
    let isLeft = content.isEmpty || address.leaveLetter([.greeting(greeting), .lines(content)])
    hasNews = !isLeft && mailbox.exists && lines.count < FIFORelay.mostWaitingBytes
    bytes = hasNews ? lines + rest : rest
  }

  /// Returns the whole lines, and the start of the next.
  static func split(_ bytes: [UInt8]) -> (lines: [UInt8], rest: [UInt8]) {
    let end = bytes.lastIndex(where: UnsavedBytes.endsLine).map { $0 + 1 } ?? 0
    return (Array(bytes[..<end]), Array(bytes[end...]))
  }

  private static func commands(in lines: [UInt8]) -> [UInt8] {
    lines.split(whereSeparator: UnsavedBytes.endsLine).flatMap { line in
      line.contains(UInt8(ascii: "@")) ? line + [UInt8(ascii: "\n")] : []
    }
  }
}
