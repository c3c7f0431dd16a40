/// Bounds on what a producer can make vitrine hold.
package enum Limits {
  /// Bytes of a line that are read; the rest is dropped.
  package static let line = 4096
  /// Bytes kept of a title or a message.
  package static let text = 1024
  /// Bytes of an `@info` row, name and text together.
  package static let infoRow = 256
  package static let infoRows = 4
  package static let logLine = 256
  package static let logLines = 20
  /// Lines of a failed command's stderr that are shown.
  package static let failureLines = 3
  /// `@release CONNECTOR` lines that can wait to be carried out.
  package static let releases = 16
  package static var tooManyReleases: String {
    "more than \(releases) @release lines came at once; the later ones are dropped"
  }
  /// How far up a `run` looks for other runs that it is inside of.
  package static let ancestors = 64
  /// Bytes of one message between two vitrine processes. A whole state fits.
  package static let packet = 16384
}
