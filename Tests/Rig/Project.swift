import Foundation

public struct RigError: Error, CustomStringConvertible {
  public let description: String

  public init(_ description: String) { self.description = description }
}

public enum Project {
  public static let root = URL(fileURLWithPath: #filePath + "/../../..").standardized.path
  /// The release binary, since some faults show only in Embedded Swift.
  public static let binary =
    ProcessInfo.processInfo.environment["VITRINE_BINARY"] ?? root + "/.build/vitrine"
  /// Debian's script themes and what Plymouth needs for them, which scripts/plymouth-kit has unpacked.
  public static let themeKit = root + "/.build/plymouth-themes"
  public static let debianThemes = [
    "emerald", "futureprototype", "homeworld", "joy", "lines", "moonlight", "script", "softwaves",
    "spacefun",
  ]
}

/// Asks until `condition` holds. The limit only turns a hang into a failure; it measures nothing.
public func eventually(
  _ what: @autoclosure () -> String, within limit: Double = 60, _ condition: () throws -> Bool
) throws {
  let deadline = Date() + limit
  while try !condition() {
    guard Date() < deadline else { throw RigError("never happened: \(what())") }
    usleep(20_000)
  }
}
