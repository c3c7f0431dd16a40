/// A connection to a running `vitrine --listen`, which shows your progress on the screen.
///
/// ```swift
/// let screen = try Vitrine.connect()
/// screen.title("Installing update")
/// screen.progress(0.42, "Writing")
/// screen.done("Remove the USB stick")
/// ```
///
/// Only connecting can fail. The methods that report never block and never throw, and any thread
/// may call them as often as it likes. A slow listener misses only values that newer ones have
/// replaced. A listener that was restarted is told everything again at the next call.
///
/// Text is always shown as it is. A message such as `@quit` is never taken for a command.
public struct Vitrine: Sendable {
  private let connection: Connection

  /// Connects to the listener.
  ///
  /// - Parameter fifo: The path of the listener's FIFO. Without it, this takes `VITRINE_FIFO`, or
  ///   else looks where `vitrine send` looks.
  /// - Throws: A ``ConnectionError`` if there is no listener, or if this user may not use it.
  public static func connect(fifo: String? = nil) throws(ConnectionError) -> Vitrine {
    Vitrine(connection: try Connection(path: Socket.path(forFIFO: fifo)))
  }

  /// Sets the heading.
  public func title(_ text: String) { connection.report(.title(text.fittingPacket)) }

  /// Moves the bar to `share`, which is from 0 to 1. A share that is not a number is ignored.
  public func progress(_ share: Double, _ message: String? = nil) {
    connection.report(share: share, message)
  }

  /// Sets the line that says what is going on.
  public func message(_ text: String) { connection.report(.message, text) }

  /// Shows that work is going on whose progress is not known.
  public func busy(_ message: String? = nil) { connection.report(.busy, message) }

  /// Shows that all has succeeded.
  public func done(_ message: String? = nil) { connection.report(.done, message) }

  /// Shows a failure, which stays until ``reset()``.
  public func fail(_ cause: String? = nil) { connection.report(.fail, cause) }

  /// Shows a still notice, such as "Out of service", until the next value or outcome. A line break
  /// sets the headline off from what explains it. A failure must be cleared by ``reset()`` first.
  public func notice(_ text: String? = nil) { connection.report(.notice(text?.fittingPacket)) }

  /// Sets a row of facts, such as a serial number. An empty text removes the row.
  public func info(_ name: String, _ text: String) {
    connection.report(.info(name: name.fittingPacket, text: text.fittingPacket))
  }

  /// Shows `text` as a QR code. An empty text removes the code.
  public func qrCode(_ text: String) { connection.report(.label(.qrCode, text.fittingPacket)) }

  /// Clears the bar, the message, the outcome and the checklist. The title and the facts stay.
  public func reset() { connection.report(.reset) }

  /// Waits until all reports have left this process, but at most `seconds`. Returns whether they
  /// have.
  ///
  /// This is the only call that blocks. It is worth making before an exit, if the program sends
  /// hundreds of rows or outcomes: a listener that is stalled has room for only about 200.
  @discardableResult
  public func flush(waitingAtMost seconds: Double) -> Bool { connection.flush(within: seconds) }

  /// Adds a waiting row to the checklist, and returns it.
  ///
  /// - Parameters:
  ///   - id: The row's name in scripts and in `vitrine status`. It has at most 64 bytes.
  ///   - text: What the screen calls the row. The default is the ID.
  ///   - weight: How much of the whole bar this row fills, compared with the other rows.
  @discardableResult
  public func plan(_ id: String, _ text: String? = nil, weight: Double = 1) -> Row {
    connection.report(.plan(id: id.fittingPacket, weight: weight, name: text?.fittingPacket))
    return Row(id: id.fittingPacket, connection: connection)
  }
}
