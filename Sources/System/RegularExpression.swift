import CSystem

/// A POSIX extended regular expression with one or two groups, for libc's engine.
///
/// That engine can take any amount of time and memory, so the limits below keep both small.
package final class RegularExpression: @unchecked Sendable {
  /// The most bytes of an expression, once each repeat such as `{3}` has been written out.
  private static let longestExpression = 256
  /// Only this many bytes at the start of a line are searched.
  private static let searchedLength = 512
  private static let mostGroups = 2
  /// The engine keeps every state that it has met, so it is made anew after this many bytes.
  private static let bytesBetweenRenewals = 1 << 16

  private let text: String
  private var compiled = regex_t()
  private var searchedBytes = 0

  /// The message of a failure completes the words "expected …".
  package init(_ text: String) throws(Failure) {
    try RegularExpression.checkCost(of: text)
    var compiled = regex_t()
    let status = regcomp(&compiled, text, REG_EXTENDED)
    guard status == 0 else {
      var reason = [UInt8](repeating: 0, count: RegularExpression.longestExpression)
      _ = reason.withUnsafeMutableBytes { buffer in
        regerror(status, nil, buffer.baseAddress?.assumingMemoryBound(to: CChar.self), buffer.count)
      }
      let cause = String(bytes: reason.prefix { $0 != 0 })
      throw Failure("a POSIX extended regular expression, but this one is broken: \(cause)")
    }
    let groupCount = compiled.re_nsub
    guard groupCount >= 1 && groupCount <= RegularExpression.mostGroups else {
      regfree(&compiled)
      throw Failure(
        "one group in parentheses around the number, or two for done and whole, "
          + "but there are \(groupCount)")
    }
    self.text = text
    self.compiled = compiled
  }

  deinit { regfree(&compiled) }

  /// Returns where each group lies in the first match, or nil if there is no match. A group that
  /// takes no part in the match is left out.
  package func groups(in line: UnsafeBufferPointer<UInt8>) -> [Range<Int>]? {
    let bytes = Array(line.prefix(RegularExpression.searchedLength)) + [0]
    let isCut = line.count > RegularExpression.searchedLength
    searchedBytes += bytes.count
    if searchedBytes > RegularExpression.bytesBetweenRenewals { renew() }
    var matches = [regmatch_t](repeating: regmatch_t(), count: 1 + compiled.re_nsub)
    let status = bytes.withUnsafeBytes { buffer in
      let start = buffer.baseAddress?.assumingMemoryBound(to: CChar.self)
      return regexec(&compiled, start, matches.count, &matches, isCut ? REG_NOTEOL : 0)
    }
    // A match that reaches the cut may hold only the start of a number.
    guard status == 0, !isCut || matches[0].rm_eo < RegularExpression.searchedLength else {
      return nil
    }
    return matches.dropFirst().filter { $0.rm_so >= 0 }.map { Int($0.rm_so)..<Int($0.rm_eo) }
  }

  private func renew() {
    searchedBytes = 0
    var fresh = regex_t()
    guard regcomp(&fresh, text, REG_EXTENDED) == 0 else { return }
    regfree(&compiled)
    compiled = fresh
  }

  /// Refuses what the engine would be slow with, and what it would misread in silence.
  private static func checkCost(of text: String) throws(Failure) {
    var rest = Array(text.utf8)[...]
    var length = 0
    // The length that there was before each group that is still open.
    var groupStarts: [Int] = []
    var lengthOfLastItem = 0
    while let byte = rest.popFirst() {
      var added = 1
      switch Unicode.Scalar(byte) {
      case "\\": try checkEscape(rest.popFirst() ?? 0)
      case "[": rest = try skippingBracketExpression(rest)
      case "(": groupStarts.append(length)
      case "{":
        let digitsAndComma = rest.prefix { $0 != UInt8(ascii: "}") }
        rest = rest.dropFirst(digitsAndComma.count + 1)
        let counts = String(bytes: digitsAndComma).fields(separatedBy: ",")
        let most = counts.map { Int(UInt8($0) ?? .max) }.max() ?? 1
        added = lengthOfLastItem * most
      // The engine writes `a+` out as `aa*`.
      case "+": added = lengthOfLastItem
      default: break
      }
      let lengthBefore = length
      length += added
      switch Unicode.Scalar(byte) {
      case ")": lengthOfLastItem = length - (groupStarts.popLast() ?? lengthBefore)
      case "{", "+", "*", "?": lengthOfLastItem += added
      default: lengthOfLastItem = 1
      }
      guard length <= longestExpression else {
        throw Failure(
          "an expression of at most \(longestExpression) characters, with its repeats written out")
      }
    }
  }

  private static func checkEscape(_ byte: UInt8) throws(Failure) {
    switch Unicode.Scalar(byte) {
    case "1"..."9":
      throw Failure("an expression without back-references, which can take unbounded time")
    case "d", "D":
      throw Failure("[0-9] in place of \\d, which POSIX expressions do not have")
    default: break
    }
  }

  /// `bytes` start just after the opening bracket. In `[]a[:digit:]]`, only the last bracket ends.
  private static func skippingBracketExpression(_ bytes: ArraySlice<UInt8>) throws(Failure)
    -> ArraySlice<UInt8>
  {
    let close = UInt8(ascii: "]")
    var rest = bytes
    if rest.first == UInt8(ascii: "^") { rest = rest.dropFirst() }
    if rest.first == close { rest = rest.dropFirst() }
    while let byte = rest.popFirst(), byte != close {
      if byte == UInt8(ascii: "\\") && rest.first == UInt8(ascii: "d") {
        try checkEscape(UInt8(ascii: "d"))
      }
      if byte == UInt8(ascii: "["), let kind = rest.first, ":.=".utf8.contains(kind) {
        rest = rest.drop { $0 != close }.dropFirst()
      }
    }
    return rest
  }
}
