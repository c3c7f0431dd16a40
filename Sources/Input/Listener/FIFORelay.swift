import CSystem
import Client
import Model
import System
import Wire

/// Turns what comes through the FIFO of a listener that has gone into letters for the next one. A script
/// that has the FIFO open must not lose its lines, nor die of SIGPIPE.
struct FIFORelay {
  private static let pieceBytes = 16 << 10
  /// A listener opens its FIFO a moment after its socket.
  private static let timeForSuccessor: Seconds = 1

  let fifo: File
  let address: ListenerAddress
  /// What has been read and not passed on. Between two reads, this is the start of a line.
  var bytes: [UInt8]

  /// Passes on what is there, and leaves a process behind if a writer may send more.
  mutating func start() {
    guard passOn(reading: !hasSuccessor) else { return }
    var relay = self
    try? leaveProcessBehind(reading: fifo) {
      repeat {
        _ = relay.fifo.wait(for: .reading, atMost: .infinity)
        guard !relay.hasSuccessor else { return sleep(for: FIFORelay.timeForSuccessor) }
      } while relay.passOn(reading: true)
    }
  }

  /// Whether another listener reads this very FIFO.
  private var hasSuccessor: Bool {
    guard let ours = fifo.status, FileStatus(path: address.fifo)?.isSameFile(as: ours) == true
    else { return false }
    return address.hasListener
  }

  /// Leaves the whole lines as a letter, and returns whether more is to be read.
  private mutating func passOn(reading: Bool) -> Bool {
    var result = File.ReadResult.nothingYet
    var buffer = [UInt8](roomFor: FIFORelay.pieceBytes)
    // These reads empty a pipe, and find out whether its writer has gone.
    for _ in 0..<(reading ? FIFOReader.mostReadsInATurn : 0) {
      result = fifo.read(into: &buffer)
      guard case .bytes(let count) = result else { break }
      bytes += buffer[..<count]
    }
    if result == .end && !bytes.isEmpty { bytes.append(UInt8(ascii: "\n")) }
    let end = bytes.lastIndex(where: UnsavedBytes.endsLine).map { $0 + 1 } ?? 0
    if end > 0 { leaveLetter(bytes[..<end]) }
    bytes = Array(bytes[end...].prefix(UnsavedBytes.longestLine))
    return reading && result != .end
  }

  private func leaveLetter(_ lines: ArraySlice<UInt8>) {
    let writtenAt = monotonicTime() - max(0, fifo.status?.age ?? 0)
    var greeting = Greeting(job: nil, Identity(.script), process: getpid(), sentAt: writtenAt)
    greeting.isOfFIFO = true
    address.leaveLetter([.greeting(greeting), .lines(Array(lines))])
  }
}
