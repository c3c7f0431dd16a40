import Model

/// Cuts the stream of SWUpdate's progress socket into records.
///
/// A record has 2416 bytes, or 2408 if SWUpdate was built with packed records, and nothing in the
/// stream announces which. So each record is read as soon as 2408 bytes have come, and the eight
/// bytes after the first record settle the layout: they are either its end or the start of the
/// next record.
///
/// For example, a packed stream of version 2.0.0 may begin with step 1 of 3 at 50%:
///
///     Offset   0         4        16   20      24     28        2408      2412
///     Word     0x20000   8        0    3       1      50        0x20000   8
///     Field    version   status        steps   step   percent   version   status
///
/// At 2408 bytes the layout is still unknown. The words from 16 to 28 make sense as packed fields,
/// so the record is read as a packed one. At 2416 bytes the version has come again, which proves
/// that the records are packed. An unpacked stream has the end of `info` at 2408, usually zeros.
package struct SWUpdateRecordSplitter {
  /// How the fields of a record are laid out.
  private enum Layout {
    case packed
    /// Four bytes of padding stand before the download's byte count, and four at the end.
    case unpacked

    var size: Int { self == .packed ? 2408 : 2416 }

    // These are the offsets of the fields from the start of a record.
    static let version = 0
    static let status = 4
    static let downloadPercent = 8
    /// The download's byte count has 64 bits.
    var downloadBytes: Int { self == .packed ? 12 : 16 }
    var steps: Int { downloadBytes + 2 * FieldSize.word }
    var step: Int { steps + FieldSize.word }
    var percent: Int { step + FieldSize.word }
    var image: Int { percent + FieldSize.word }
    var handlerName: Int { image + FieldSize.image }
    var source: Int { handlerName + FieldSize.handlerName }
    var infoLength: Int { source + FieldSize.word }
    var info: Int { infoLength + FieldSize.word }
  }

  /// The size of the greeting that release 2024.12 and later send first: a version and `ACK\0`.
  private static let greetingSize = 8
  /// The major version is the upper half of the version word.
  private static let majorVersionShift: UInt32 = 16
  private static let newestMajorVersion: UInt32 = 2
  /// A download is taken to be smaller than this many times 4 GiB.
  private static let downloadUpperHalfLimit: UInt32 = 16

  /// Whether the stream has stopped making sense. Only a new connection can mend that.
  package private(set) var isBroken = false
  /// The bytes of the current record that have come so far.
  private var bytes: [UInt8] = []
  private var isPastGreeting = false
  /// The first field, which is the same in every record. It is nil before the first record.
  private var version: UInt32?
  /// The stream's layout, which is nil until the eight bytes after the first record have come.
  private var layout: Layout?

  package init() {}

  /// Takes the next bytes of the stream, and calls `found` with each record that they complete.
  package mutating func feed(_ input: ArraySlice<UInt8>, found: (SWUpdateRecord) -> Void) {
    for byte in input where !isBroken {
      bytes.append(byte)
      if !isPastGreeting && bytes.count == SWUpdateRecordSplitter.greetingSize {
        isPastGreeting = true
        let isGreeting = bytes[FieldSize.word...].elementsEqual("ACK\0".utf8)
        if isGreeting { bytes = [] }
      } else if bytes.count == Layout.packed.size {
        checkVersion()
        if !isBroken, let record = record() { found(record) }
        if layout == .packed { bytes.removeAll(keepingCapacity: true) }
      } else if bytes.count == Layout.unpacked.size {
        let settled = layout ?? (hasNextPackedRecordBegun ? .packed : .unpacked)
        layout = settled
        bytes.removeFirst(settled.size)
      }
    }
  }

  /// Marks the stream as broken if the record's version is too new, or differs from the last one.
  private mutating func checkVersion() {
    let found = word(at: Layout.version)
    let hasChanged = version != nil && version != found
    let majorVersion = found >> SWUpdateRecordSplitter.majorVersionShift
    isBroken = hasChanged || majorVersion > SWUpdateRecordSplitter.newestMajorVersion
    version = found
  }

  /// Whether the eight bytes after a packed record's length look like the start of another record.
  private var hasNextPackedRecordBegun: Bool {
    let start = Layout.packed.size
    guard word(at: start + Layout.version) == version else { return false }
    if version != 0 { return true }
    // A version of 0 looks like the zeros at the end of an unpacked record, so the status decides.
    let status = SWUpdateRecord.Status(rawValue: word(at: start + Layout.status))
    return status != nil && status != .idle
  }

  /// The layout in which the current record makes sense.
  ///
  /// Where a packed record has its number of steps, an unpacked one has the upper half of the
  /// download's byte count, which is almost always 0. Where a packed record has the start of its
  /// info, an unpacked one has the length of its info.
  private var likelyLayout: Layout {
    if word(at: Layout.unpacked.infoLength) > FieldSize.info { return .packed }
    let packed = Layout.packed
    let steps = word(at: packed.steps)
    let downloadUpperHalf = word(at: packed.downloadBytes + FieldSize.word)
    guard steps > 0, downloadUpperHalf < SWUpdateRecordSplitter.downloadUpperHalfLimit else {
      return .unpacked
    }
    // Some releases end with a step past the last.
    let isStepPlausible = word(at: packed.step) <= steps &+ 1
    return isStepPlausible && word(at: packed.percent) <= 100 ? .packed : .unpacked
  }

  /// Returns the current record, or nil if its status is unknown.
  private func record() -> SWUpdateRecord? {
    guard let status = SWUpdateRecord.Status(rawValue: word(at: Layout.status)) else { return nil }
    let layout = layout ?? likelyLayout
    let infoLength = Int(min(word(at: layout.infoLength), FieldSize.info))
    return SWUpdateRecord(
      status: status,
      downloadPercent: word(at: Layout.downloadPercent),
      steps: word(at: layout.steps),
      step: word(at: layout.step),
      percent: word(at: layout.percent),
      image: text(at: layout.image, length: FieldSize.image, limit: Limits.logLine),
      info: text(at: layout.info, length: infoLength, limit: Limits.textBytes))
  }

  /// Returns the little-endian 32-bit number at `offset`.
  private func word(at offset: Int) -> UInt32 {
    bytes[offset..<offset + FieldSize.word].reversed().reduce(0) { $0 << 8 | UInt32($1) }
  }

  /// Returns the C string in a field of `length` bytes, as text of at most `limit` bytes that is
  /// safe to show.
  private func text(at offset: Int, length: Int, limit: Int) -> String {
    let field = bytes.dropFirst(offset).prefix(length)
    return String(displayable: field.prefix { $0 != ControlByte.null }, limit: limit)
  }
}

/// The sizes in bytes of the fields of SWUpdate's `progress_msg`.
private enum FieldSize {
  static let word = 4
  static let image = 256
  static let handlerName = 64
  static let info: UInt32 = 2048
}
