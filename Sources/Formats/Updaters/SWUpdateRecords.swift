import Model

/// One record of SWUpdate's progress socket.
package struct SWUpdateRecord: Equatable {
  package enum Status: UInt32 {
    case idle
    case start
    case run
    case success
    case failure
    case download
    case done
    case subprocess
    case progress
  }

  package let status: Status
  package let downloadPercent: UInt32
  package let steps: UInt32
  package let step: UInt32
  package let percent: UInt32
  package let image: String
  package let info: String
}

/// Cuts that socket's stream into records. They are 2416 bytes long, or 2408 where they are
/// packed, and nothing announces which. So each is read at 2408 bytes, and the eight bytes after
/// the first settle it: they are either its end or the start of the next.
package struct SWUpdateRecords {
  private static let packedSize = 2408

  private var bytes: [UInt8] = []
  private var hasStarted = false
  /// The first field, which is the same in every record.
  private var version: UInt32?
  private var isPacked: Bool?
  /// The stream makes no sense; only a new connection can help.
  package private(set) var isBroken = false

  package init() {}

  package mutating func feed(_ input: ArraySlice<UInt8>, found: (SWUpdateRecord) -> Void) {
    for byte in input where !isBroken {
      bytes.append(byte)
      if !hasStarted && bytes.count == 8 {
        hasStarted = true
        // The greeting of release 2024.12 and later.
        if bytes[4...].elementsEqual("ACK\0".utf8) { bytes = [] }
      } else if bytes.count == SWUpdateRecords.packedSize {
        if let record = record() { found(record) }
        if isPacked == true { bytes.removeAll(keepingCapacity: true) }
      } else if bytes.count == SWUpdateRecords.packedSize + 8 {
        let startsRecord = word(2408) == version && (version != 0 || (1...8).contains(word(2412)))
        isPacked = isPacked ?? startsRecord
        bytes.removeFirst(isPacked == true ? SWUpdateRecords.packedSize : bytes.count)
      }
    }
  }

  private func word(_ offset: Int) -> UInt32 {
    bytes[offset..<offset + 4].reversed().reduce(0) { $0 << 8 | UInt32($1) }
  }

  private func text(at offset: Int, length: Int, limit: Int = Limits.text) -> String {
    String(
      displayable: bytes.dropFirst(offset).prefix(length).prefix { $0 != 0 }, limit: limit)
  }

  private mutating func record() -> SWUpdateRecord? {
    isBroken = word(0) != version ?? word(0) || word(0) >> 16 > 2
    version = word(0)
    guard !isBroken, let status = SWUpdateRecord.Status(rawValue: word(4)) else { return nil }
    // Unpacked, the step count's place holds the upper half of a byte count. Where both
    // readings have no steps, they mean the same.
    let seemsPacked = word(20) > 0 && word(16) < 16 && word(24) <= word(20) &+ 1 && word(28) <= 100
    let base = isPacked ?? seemsPacked ? 20 : 24
    return SWUpdateRecord(
      status: status, downloadPercent: word(8), steps: word(base), step: word(base + 4),
      percent: word(base + 8),
      image: text(at: base + 12, length: 256, limit: Limits.logLine),
      info: text(at: base + 340, length: Int(min(word(base + 336), 2048))))
  }
}
