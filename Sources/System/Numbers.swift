import CSystem

extension String {
  /// The finite decimal number that the whole text spells, or nil if it spells none.
  ///
  /// The decimal separator may be a point or a comma.
  package var number: Double? {
    guard !isEmpty, utf8.allSatisfy({ "0123456789.,+-eE".utf8.contains($0) }) else { return nil }
    let characters = utf8.map { byte in
      CChar(truncatingIfNeeded: byte == UInt8(ascii: ",") ? UInt8(ascii: ".") : byte)
    }
    return (characters + [0]).withUnsafeBufferPointer { cString in
      guard let start = cString.baseAddress else { return nil }
      var end: UnsafeMutablePointer<CChar>?
      let value = strtod(start, &end)
      let usedWholeText = end?.pointee == 0
      return usedWholeText && value.isFinite ? value : nil
    }
  }
}

extension Double {
  /// This number in decimal, with at most `places` digits after the point and at least `padding`.
  ///
  /// With three places, 2.05 gives "2.05" and 2 gives "2". With a padding of 1, 2 gives "2.0".
  package func decimal(places: Int, padding: Int = 0) -> String {
    var scale: Int64 = 1
    for _ in 0..<places { scale *= 10 }
    let scaled = Int64(exactly: (abs(self) * Double(scale)).rounded()) ?? 0

    // Adding `scale` keeps the fraction's leading zeros: 50 thousandths give "1050", and so "050".
    var digits = Array(String(scale + scaled % scale).utf8.dropFirst())
    while digits.count > padding && digits.last == UInt8(ascii: "0") { digits.removeLast() }

    let sign = self < 0 && scaled > 0 ? "-" : ""
    let fraction = digits.isEmpty ? "" : "." + String(bytes: digits)
    return sign + String(scaled / scale) + fraction
  }
}

extension Comparable {
  /// The value within `range` that is nearest to this one.
  package func clamped(to range: ClosedRange<Self>) -> Self {
    min(max(self, range.lowerBound), range.upperBound)
  }
}

extension String {
  /// The number that follows `label` in a file of /proc.
  package func number(after label: String, radix: Int = 10) -> Int64? {
    guard let rest = cut(at: label)?.after.utf8 else { return nil }
    let space = UInt8(ascii: " ")
    return Int64(String(bytes: rest.drop { $0 <= space }.prefix { $0 > space }), radix: radix)
  }
}
