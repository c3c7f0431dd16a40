import CSystem

extension String {
  /// A finite decimal number, with a point or a comma.
  package var number: Double? {
    let digits = utf8.map { $0 == UInt8(ascii: ",") ? CChar(46) : CChar(truncatingIfNeeded: $0) }
    guard !isEmpty, utf8.allSatisfy({ "0123456789.,+-eE".utf8.contains($0) }) else { return nil }
    return (digits + [0]).withUnsafeBufferPointer { text in
      guard let start = text.baseAddress else { return nil }
      var end: UnsafeMutablePointer<CChar>?
      let value = strtod(start, &end)
      return end?.pointee == 0 && value.isFinite ? value : nil
    }
  }
}

extension Double {
  /// In decimal with at most `places` digits after the point, and at least `padding`.
  package func decimal(places: Int, padding: Int = 0) -> String {
    var scale: Int64 = 1
    for _ in 0..<places { scale *= 10 }
    let scaled = Int64(exactly: (abs(self) * Double(scale)).rounded()) ?? 0
    var fraction = Array(String(scale + scaled % scale).utf8.dropFirst())
    while fraction.count > padding && fraction.last == UInt8(ascii: "0") { fraction.removeLast() }
    return (self < 0 && scaled > 0 ? "-" : "") + String(scaled / scale)
      + (fraction.isEmpty ? "" : "." + String(bytes: fraction))
  }
}

extension Comparable {
  package func clamped(to range: ClosedRange<Self>) -> Self {
    min(max(self, range.lowerBound), range.upperBound)
  }
}
