/// The flags of `vitrine send`.
struct SendOptions {
  var waits = false
  var isStrict = false
  var readsEscapes = false
}

extension Flag {
  static var sendFlags: [Flag] {
    [
      toggle("--wait", [.send], "Return once the lines are on screen") { $0.send.waits = true },
      toggle("--escapes", [.send], "Read \\n in a title or a message as a line break") {
        $0.send.readsEscapes = true
      },
      toggle("--strict", [.send], "Exit with 1 if the listener is missing or reports a problem") {
        $0.send.isStrict = true
      },
    ]
  }
}
