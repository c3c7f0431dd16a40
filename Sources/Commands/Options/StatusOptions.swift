/// The flags of `vitrine status`.
struct StatusOptions {
  var watches = false
}

extension Flag {
  static var statusFlags: [Flag] {
    [
      toggle("--watch", [.status], "Print one more line for each change") {
        $0.status.watches = true
      }
    ]
  }
}
