import CSystem
import System

/// Turns on the backlights that are off, and later puts them back as they were.
struct Backlights {
  /// A value that was written to one of a backlight's files.
  private struct Change {
    let path: String
    let old: String
    let new: String
  }

  private static let folder = "/sys/class/backlight"
  /// In the file `bl_power`, this stands for on.
  private static let poweredOn = "0"

  private var changes: [Change] = []
  /// The backlights that have been looked at. If the user turns one of them off, it stays off.
  private var known: [String] = []

  /// Turns on each backlight that is new and off. One with no brightness gets half of its most.
  mutating func turnOn() {
    for name in Path.names(in: Backlights.folder) where !known.contains(name) {
      known.append(name)
      let folder = "\(Backlights.folder)/\(name)"
      if Path.text(of: folder + "/brightness") == "0",
        let most = Int(Path.text(of: folder + "/max_brightness"))
      {
        change(folder + "/brightness", to: String(most - most / 2))
      }
      change(folder + "/bl_power", to: Backlights.poweredOn)
    }
  }

  /// Undoes each change, unless another program has made a change of its own since.
  mutating func restore() {
    for change in changes.reversed() where Path.text(of: change.path) == change.new {
      Backlights.write(change.old, to: change.path)
    }
    self = Backlights()
  }

  private mutating func change(_ path: String, to new: String) {
    let old = Path.text(of: path)
    guard old != new else { return }
    Backlights.write(new, to: path)
    changes.append(Change(path: path, old: old, new: new))
  }

  private static func write(_ value: String, to path: String) {
    try? File.open(path, O_WRONLY | O_TRUNC).write(all: Array(value.utf8))
  }
}
