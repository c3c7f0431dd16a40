import CSystem

// These work on UTF-8, because the separators are ASCII and `Character` is slow and large.
extension String {
  package init(bytes: some Collection<UInt8>) { self.init(decoding: bytes, as: UTF8.self) }

  package var trimmed: String {
    var bytes = utf8.drop { $0 <= 32 }
    while let last = bytes.last, last <= 32 { bytes = bytes.dropLast() }
    return bytes.count == utf8.count ? self : String(bytes: bytes)
  }

  package var asciiLowercased: String {
    String(bytes: utf8.map { $0 >= 65 && $0 <= 90 ? $0 + 32 : $0 })
  }

  package func starts(withText prefix: String) -> Bool { utf8.starts(with: prefix.utf8) }

  package func removing(prefix: String) -> String? {
    starts(withText: prefix) ? String(bytes: utf8.dropFirst(prefix.utf8.count)) : nil
  }

  package func removing(suffix: String) -> String? {
    utf8.reversed().starts(with: suffix.utf8.reversed())
      ? String(bytes: utf8.dropLast(suffix.utf8.count)) : nil
  }

  /// Split at each of the ASCII `separators`, trimmed, without the empty ones.
  package func fields(separatedBy separators: String) -> [String] {
    Array(utf8).split { separators.utf8.contains($0) }.map { String(bytes: $0).trimmed }
      .filter { !$0.isEmpty }
  }

  /// The text on either side of the first `separator`.
  package func cut(at separator: String) -> (before: String, after: String)? {
    let (bytes, wanted) = (Array(utf8), Array(separator.utf8))
    guard let start = bytes.indices.first(where: { bytes[$0...].starts(with: wanted) }) else {
      return nil
    }
    return (String(bytes: bytes[..<start]), String(bytes: bytes[(start + wanted.count)...]))
  }

  package func replacingText(_ old: String, with new: String) -> String {
    guard let (before, after) = cut(at: old) else { return self }
    return before + new + after.replacingText(old, with: new)
  }

  package func padded(to width: Int) -> String {
    self + String(repeating: " ", count: Swift.max(0, width - utf8.count))
  }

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

  /// The one of `choices` that this is most likely a slip of, if any is close.
  package func nearest(in choices: [String]) -> String? {
    let typed = Array(utf8.prefix(100))
    // Swapped letters are the commonest slip, though they are two edits.
    let distances = choices.map { choice in
      editDistance(typed, Array(choice.utf8)) - (typed.sorted() == choice.utf8.sorted() ? 1 : 0)
    }
    guard let least = distances.min(), least <= Swift.max(2, typed.count / 2),
      let index = distances.firstIndex(of: least)
    else { return nil }
    return choices[index]
  }

  /// "; did you mean 'x'?", or nothing.
  package func suggestion(from choices: [String]) -> String {
    nearest(in: choices).map { "; did you mean '\($0)'?" } ?? ""
  }
}

private func editDistance(_ first: [UInt8], _ second: [UInt8]) -> Int {
  var row = Array(0...second.count)
  for (index, byte) in first.enumerated() {
    var diagonal = row[0]
    row[0] = index + 1
    for column in second.indices {
      let replacing = diagonal + (byte == second[column] ? 0 : 1)
      diagonal = row[column + 1]
      row[column + 1] = min(replacing, diagonal + 1, row[column] + 1)
    }
  }
  return row[second.count]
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
