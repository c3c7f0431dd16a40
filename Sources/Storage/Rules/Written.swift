/// What processes have written, as /proc/PID/io counts it.
package struct Written: Equatable {
  /// The bytes of the pages that they have made dirty, and of their direct writes.
  package var dirtied: Int64
  /// The dirty bytes that they have thrown away by deleting or truncating files.
  package var cancelled: Int64
  /// The bytes that they have given to any file, pipe or terminal.
  package var handedOver: Int64

  package init(dirtied: Int64 = 0, cancelled: Int64 = 0, handedOver: Int64 = 0) {
    self.dirtied = dirtied
    self.cancelled = cancelled
    self.handedOver = handedOver
  }

  /// The bytes that must reach storage. If more were thrown away than made, they were another's.
  package var kept: Int64 { cancelled > dirtied ? dirtied : dirtied - cancelled }

  func adding(_ other: Written, times sign: Int64 = 1) -> Written {
    Written(
      dirtied: dirtied &+ sign &* other.dirtied, cancelled: cancelled &+ sign &* other.cancelled,
      handedOver: handedOver &+ sign &* other.handedOver)
  }
}
