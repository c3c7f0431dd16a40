/// How far a producer says that its work has come.
package struct Position: Equatable, Sendable {
  /// The progress within the producer's current phase, from 0 to 1.
  package var value: Double
  /// The progress over all of the producer's phases, from 0 to 1.
  package var share: Double
  /// The number of bytes handled so far, or nil if the producer does not count bytes.
  package var bytes: Int64?
  /// The number of bytes in all, if that is known exactly.
  package var totalBytes: Int64?

  /// Both numbers are clamped to 0...1. A producer with only one phase leaves `share` out.
  package init(_ value: Double, share: Double? = nil, bytes: Int64? = nil, totalBytes: Int64? = nil)
  {
    self.value = value.asShare
    self.share = (share ?? value).asShare
    self.bytes = bytes
    self.totalBytes = totalBytes
  }
}

extension Double {
  /// This number clamped to 0...1. NaN becomes 0.
  package var asShare: Double { self > 0 ? Swift.min(self, 1) : 0 }
}
