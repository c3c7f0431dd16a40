import CHarfBuzz

extension String {
  /// The code points in Unicode's composed form, NFC, by HarfBuzz's tables. Some systems save "é" as
  /// "e" and an accent, or a Korean syllable as its letters, and a font may have only the whole.
  var composedScalars: Scalars {
    let firstAccent: UInt32 = 0x300
    guard unicodeScalars.contains(where: { $0.value >= firstAccent }) else {
      return Array(unicodeScalars)[...]
    }
    var parts: [UInt32] = []
    for scalar in unicodeScalars { appendParts(of: scalar.value, to: &parts) }
    return composing(parts).compactMap { Unicode.Scalar($0) }[...]
  }
}

/// Where an accent stands around its letter. A letter has 0.
private func combiningClass(_ code: UInt32) -> UInt32 {
  hb_unicode_combining_class(unicodeTables, code).rawValue
}

/// Takes a character apart, and keeps the accents of each letter in the order of their classes.
private func appendParts(of code: UInt32, to parts: inout [UInt32]) {
  var first: UInt32 = 0
  var second: UInt32 = 0
  if hb_unicode_decompose(unicodeTables, code, &first, &second) != 0 {
    appendParts(of: first, to: &parts)
    if second != 0 { appendParts(of: second, to: &parts) }
    return
  }
  let ownClass = combiningClass(code)
  let before = parts.lastIndex { ownClass == 0 || combiningClass($0) <= ownClass }
  parts.insert(code, at: before.map { $0 + 1 } ?? 0)
}

/// Joins each part to the last letter, unless an accent of its own class is left between them.
private func composing(_ parts: [UInt32]) -> [UInt32] {
  var result: [UInt32] = []
  var letterIndex: Int?
  for part in parts {
    var whole: UInt32 = 0
    if let letterIndex, let last = result.last,
      letterIndex == result.count - 1 || combiningClass(last) < combiningClass(part),
      hb_unicode_compose(unicodeTables, result[letterIndex], part, &whole) != 0
    {
      result[letterIndex] = whole
    } else {
      if combiningClass(part) == 0 { letterIndex = result.count }
      result.append(part)
    }
  }
  return result
}
