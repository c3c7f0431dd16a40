import Graphics
import System

/// How the kernel command line turns the console.
package struct KernelRotation {
  /// `fbcon=rotate:N` counts quarter turns clockwise.
  private static let degreesInAQuarterTurn = 90

  static var current: KernelRotation { KernelRotation(Path.text(of: "/proc/cmdline")) }

  private let words: [String]

  package init(_ commandLine: String) {
    // What follows "--" is for init.
    let allWords = commandLine.replacingText("\"", with: "").fields(separatedBy: " \t\n")
    words = Array(allWords.prefix { $0 != "--" })
  }

  /// The rotation that `fbcon=rotate:N` gives all consoles, or nil if there is no such option.
  package var ofAllConsoles: Rotation? {
    let options = words.compactMap { $0.removing(prefix: "fbcon=") }
      .flatMap { $0.fields(separatedBy: ",") }
    guard let value = options.compactMap({ $0.removing(prefix: "rotate:") }).last,
      let quarterTurns = UInt8(value)
    else { return nil }
    return Rotation(rawValue: Int(quarterTurns) * KernelRotation.degreesInAQuarterTurn)
  }

  /// The rotation of the console on one connector. `panel` makes up for how the panel is mounted.
  package func rotation(ofConnector name: String, panel: Rotation) -> Rotation {
    if let ofAllConsoles { return ofAllConsoles }
    let options = videoOption(ofConnector: name)?.fields(separatedBy: ",") ?? []
    let degrees = options.compactMap { $0.removing(prefix: "rotate=") }.last.flatMap { Int($0) }
    // This option counts its degrees anticlockwise.
    let anticlockwise = degrees.flatMap { Rotation(rawValue: $0) } ?? .none
    return panel.followed(by: anticlockwise.reversed)
  }

  /// The text of the last `video=NAME:TEXT`, or else of the last `video=TEXT`.
  private func videoOption(ofConnector name: String) -> String? {
    let values = words.compactMap { $0.removing(prefix: "video=") }
    return values.compactMap { $0.removing(prefix: name + ":") }.last
      ?? values.last { $0.cut(at: ":") == nil }
  }
}

extension Rotation {
  private static let fullTurn = 360

  var reversed: Rotation { Rotation(rawValue: Rotation.fullTurn - rawValue) ?? .none }

  func followed(by other: Rotation) -> Rotation {
    Rotation(rawValue: (rawValue + other.rawValue) % Rotation.fullTurn) ?? .none
  }
}
