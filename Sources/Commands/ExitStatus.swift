import Model

/// The exit statuses that are vitrine's own. `vitrine run` otherwise passes on its command's.
enum ExitStatus {
  static let success: Int32 = 0
  /// The last state was a failure, `send --strict` met a problem, or `ask` was declined.
  static let failed: Int32 = 1
  /// The command line or the settings were wrong, or vitrine could not do its own work.
  static let usage: Int32 = 2
  /// `--require-display` was not met, or `ask` had nowhere to ask.
  static let noDisplay: Int32 = 3
  /// The time for a question without a default ran out.
  static let timedOut: Int32 = 5

  /// The status for a command whose input has led to `screen`.
  static func after(_ screen: Screen) -> Int32 { screen.status == .failed ? failed : success }
}
