import Model

/// What SWUpdate says on its control socket, as far as vitrine cares.
package enum SWUpdateNotice: Equatable {
  /// An install begins. This comes before all of its errors, and before its first progress record.
  case started
  case error(String)
  /// The install is over, and its outcome has been sent.
  case waiting
}

/// Finds the notices in the stream of SWUpdate's control socket.
///
/// The size of a notification differs between releases and machines, but the text in it does not.
/// So the stream is searched for known strings that end with a NUL.
package struct SWUpdateNoticeFinder {
  /// The bytes since the last NUL, up to `Limits.textBytes` of them.
  private var pending: [UInt8] = []

  package init() {}

  /// Takes the next bytes of the stream, and calls `found` with each notice.
  package mutating func feed(_ bytes: ArraySlice<UInt8>, found: (SWUpdateNotice) -> Void) {
    for byte in bytes {
      if byte != ControlByte.null {
        if pending.count < Limits.textBytes { pending.append(byte) }
      } else if !pending.isEmpty {
        if let notice = Cursor.over(pending, SWUpdateNoticeFinder.notice) { found(notice) }
        pending = []
      }
    }
  }

  private static func notice(in line: inout Cursor) -> SWUpdateNotice? {
    if line.starts(with: "Software Update started") { return .started }
    if line.starts(with: "Waiting for requests") { return .waiting }
    guard line.take("ERROR ") else { return nil }
    // Some builds put `file.c : function : line : ` before the message.
    if line.skip(past: ".c : "), line.skip(past: " : ") { _ = line.skip(past: " : ") }
    line.take(":")
    return line.text.map { .error($0) }
  }
}
