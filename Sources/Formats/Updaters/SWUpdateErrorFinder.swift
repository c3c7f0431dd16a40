import Model

/// Finds error messages in the notifications of SWUpdate's control socket.
///
/// The size of a notification differs between releases and machines, but the text in it does not.
/// So the stream is searched for strings that start with `ERROR ` and end with a NUL.
package struct SWUpdateErrorFinder {
  /// The bytes since the last NUL, up to `Limits.textBytes` of them.
  private var pending: [UInt8] = []

  package init() {}

  /// Takes the next bytes of the stream, and calls `found` with the text of each error.
  package mutating func feed(_ bytes: ArraySlice<UInt8>, found: (String) -> Void) {
    for byte in bytes {
      if byte != ControlByte.null {
        if pending.count < Limits.textBytes { pending.append(byte) }
      } else if !pending.isEmpty {
        if let text = SWUpdateErrorFinder.errorText(in: pending) { found(text) }
        pending = []
      }
    }
  }

  /// Returns the message of an error, or nil if the string is not an error.
  private static func errorText(in string: [UInt8]) -> String? {
    var line = Cursor(string)
    guard line.take("ERROR ") else { return nil }
    // Some builds put `file.c : function : line : ` before the message.
    if line.skip(past: ".c : "), line.skip(past: " : ") { _ = line.skip(past: " : ") }
    line.take(":")
    return line.text
  }
}
