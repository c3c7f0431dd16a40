import CSystem

/// A POSIX extended regular expression with one or two outer groups, for libc's engine.
package final class RegularExpression: @unchecked Sendable {
  /// Only this many bytes at the start of a line are searched.
  private static let searchedLength = 512
  private static let mostOuterGroups = 2

  private let outerGroups: [Int]
  private var compiled: regex_t

  /// The message of a failure completes the words "expected …".
  package init(_ text: String) throws(Failure) {
    var compiled = try regex_t(compiling: text)
    let outerGroups = RegularExpression.outerGroups(of: text)
    guard (1...RegularExpression.mostOuterGroups).contains(outerGroups.count) else {
      regfree(&compiled)
      throw Failure(
        "one group in parentheses around the number, or two for done and whole, "
          + "but there are \(outerGroups.count)")
    }
    self.outerGroups = outerGroups
    self.compiled = compiled
  }

  /// Returns the numbers of the groups that lie in no other group. libc does not tell them. But such a
  /// group opens just where the text before the parenthesis is a whole expression.
  private static func outerGroups(of text: String) -> [Int] {
    func groupCount(of part: Substring.UTF8View) -> Int? {
      guard var compiled = try? regex_t(compiling: String(bytes: part)) else { return nil }
      defer { regfree(&compiled) }
      return Int(compiled.re_nsub)
    }
    let bytes = text[...].utf8
    return bytes.indices.compactMap { index in
      guard bytes[index] == UInt8(ascii: "(") else { return nil }
      return groupCount(of: bytes[..<index]).map { $0 + 1 }
    }
  }

  deinit { regfree(&compiled) }

  /// Returns where each outer group lies in the first match, or nil if there is no match. A group
  /// that takes no part in the match is left out.
  package func groups(in line: UnsafeBufferPointer<UInt8>) -> [Range<Int>]? {
    let bytes = Array(line.prefix(RegularExpression.searchedLength)) + [0]
    let isCut = line.count > RegularExpression.searchedLength
    var matches = [regmatch_t](repeating: regmatch_t(), count: 1 + compiled.re_nsub)
    let status = bytes.withUnsafeBytes { buffer in
      let start = buffer.baseAddress?.assumingMemoryBound(to: CChar.self)
      return regexec(&compiled, start, matches.count, &matches, isCut ? REG_NOTEOL : 0)
    }
    // A match that reaches the cut may hold only the start of a number.
    guard status == 0, !isCut || matches[0].rm_eo < RegularExpression.searchedLength else {
      return nil
    }
    return outerGroups.map { matches[$0] }.filter { $0.rm_so >= 0 }.map {
      Int($0.rm_so)..<Int($0.rm_eo)
    }
  }
}

extension regex_t {
  /// The message of a failure completes the words "expected …".
  init(compiling text: String) throws(Failure) {
    // libc would take `\d` for the letter, and so would never match.
    var rest = text
    while let escaped = rest.cut(at: "\\")?.after {
      guard !escaped.asciiLowercased.starts(withText: "d") else {
        throw Failure("[0-9] in place of \\d, which POSIX expressions do not have")
      }
      rest = escaped.removing(prefix: "\\") ?? escaped
    }
    self.init()
    let status = regcomp(&self, text, REG_EXTENDED)
    guard status != 0 else { return }
    var reason = [UInt8](repeating: 0, count: 256)
    _ = reason.withUnsafeMutableBytes { buffer in
      regerror(status, nil, buffer.baseAddress?.assumingMemoryBound(to: CChar.self), buffer.count)
    }
    let cause = String(bytes: reason.prefix { $0 != 0 })
    throw Failure("a POSIX extended regular expression, but this one is broken: \(cause)")
  }
}
