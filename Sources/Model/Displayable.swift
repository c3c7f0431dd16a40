extension String {
  /// Repairs invalid UTF-8, drops control characters, and keeps at most `limit` bytes.
  package init(displayable bytes: ArraySlice<UInt8>, limit: Int) {
    if bytes.withUnsafeBufferPointer({ all in all.reduce(0) { $0 | ($1 &- 32 < 95 ? 0 : 1) } })
      == UInt8(0)
    {
      self.init(decoding: bytes.prefix(limit), as: UTF8.self)
      return
    }
    self = ""
    for scalar in String(decoding: bytes, as: UTF8.self).unicodeScalars {
      let shown = scalar == "\t" || scalar == "\n" ? " " : scalar
      // The direction overrides can make text read as something else.
      switch shown.value {
      case 0..<0x20, 0x7F..<0xA0, 0x2028...0x202E, 0xFEFF: continue
      default: break
      }
      if utf8.count + UTF8.width(shown) > limit { break }
      unicodeScalars.append(shown)
    }
  }

  package func displayable(limit: Int = Limits.text) -> String {
    String(displayable: Array(utf8)[...], limit: limit)
  }
}
