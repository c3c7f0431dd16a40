/// Something that a producer asks of the vitrine that has the display. Unlike an event, it says
/// nothing about the work, and is never told to a later listener.
package enum Directive: Equatable, Sendable {
  case quit
  /// Hands the screen on this connector over to another program. An empty name stands for all
  /// connectors.
  case release(connector: String)

  /// Whether a listener that obeys this stops listening.
  package var endsListening: Bool { self == .quit || self == .release(connector: "") }
}
