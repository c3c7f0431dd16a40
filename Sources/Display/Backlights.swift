import CSystem
import System

/// Turns on the backlights that are off.
///
/// They stay on afterwards, because whatever is shown next counts on the light that it found.
struct Backlights {
  private static let folder = "/sys/class/backlight"
  /// In the file `bl_power`, this stands for on.
  private static let poweredOn = "0"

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

  private func change(_ path: String, to value: String) {
    guard Path.text(of: path) != value else { return }
    try? File.open(path, O_WRONLY | O_TRUNC).write(all: Array(value.utf8))
  }
}
