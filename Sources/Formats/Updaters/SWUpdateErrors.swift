import Model

/// Finds error lines in the notifications of SWUpdate's control socket. Their size differs between
/// releases and machines, but the text in them does not.
package struct SWUpdateErrors {
  private var run: [UInt8] = []

  package init() {}

  package mutating func feed(_ bytes: ArraySlice<UInt8>, found: (String) -> Void) {
    for byte in bytes {
      if byte != 0 {
        if run.count < Limits.text { run.append(byte) }
      } else if !run.isEmpty {
        var line = Cursor(run)
        if line.take("ERROR ") {
          // Some builds name file, function and line first.
          if line.skip(past: ".c : ") { _ = line.skip(past: " : ") && line.skip(past: " : ") }
          line.take(":")
          if let text = line.text { found(text) }
        }
        run = []
      }
    }
  }
}
