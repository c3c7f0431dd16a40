import CSystem
import Graphics
import System

/// Has `vitrine check` look at imported settings, and mends what it finds of the text's contrast.
struct Checker {
  let vitrine: String
  let screen: Size

  /// Returns the settings with the first remedy that helps, and warns of whatever is left.
  func mending(_ imported: SettingsText) throws(Failure) -> SettingsText {
    func text(in color: String) -> [(String, String)] {
      [("text.color", color), ("text.secondary-color", color)]
    }
    let remedies = [[], text(in: "white"), text(in: "black")]
    var best: (settings: SettingsText, doubts: [String])?
    for remedy in remedies {
      var settings = imported
      for (key, value) in remedy { settings.set(key, value) }
      let doubts = try doubts(about: settings)
      if doubts.count < best?.doubts.count ?? .max { best = (settings, doubts) }
      if !doubts.contains(where: { $0.contains(text: "contrast") }) { break }
    }
    for doubt in best?.doubts ?? [] { warn(doubt) }
    return best?.settings ?? imported
  }

  private func doubts(about settings: SettingsText) throws(Failure) -> [String] {
    var template = Array(((environment("TMPDIR") ?? "/tmp") + "/vitrine-XXXXXX").utf8CString)
    let file = File(owning: try attempt("make a temporary file", systemCall { mkstemp(&template) }))
    let path = String(bytes: template.dropLast().map { UInt8(truncatingIfNeeded: $0) })
    defer { unlink(path) }
    try attempt("write \(path)", file.write(all: Array(settings.text.utf8)))

    let (reading, writing) = try attempt("run vitrine check", File.pipe())
    let words = [vitrine, "check", "--splash", "--size", screen.text, path]
    let child = try attempt(
      "run vitrine check",
      Child.fork {
        Descriptors.redirectToNull([STDOUT_FILENO])
        dup2(writing.descriptor, STDERR_FILENO)
        execv(vitrine, argumentVector(words))
        warn(Failure("cannot run \(vitrine)", Errno.last).message)
        return 1
      })
    // The few lines fit into the pipe.
    let hasSucceeded = child.waitForSuccess()
    var printed = [UInt8](roomFor: 1 << 16)
    var count = 0
    if reading.wait(for: .reading, atMost: 0), case .bytes(let read) = reading.read(into: &printed)
    {
      count = read
    }
    let lines = String(bytes: printed[..<count]).fields(separatedBy: "\n").map {
      $0.removing(prefix: "vitrine: ") ?? $0
    }
    guard hasSucceeded else {
      throw Failure("the imported settings do not work: " + (lines.first ?? "vitrine check failed"))
    }
    return lines
  }
}
