import CSystem

/// A POSIX extended regular expression with one or two outer groups, for libc's engine.
///
/// That engine can take any amount of time and memory. `ExpressionOutline` limits what compiling
/// costs, and the limits below do the same for searching.
package final class RegularExpression: @unchecked Sendable {
  /// Only this many bytes at the start of a line are searched.
  private static let searchedLength = 512
  private static let mostOuterGroups = 2
  /// The engine keeps every state that it has met, at about 60 kB for each millisecond of work on a
  /// PC. So it is made anew after this much processor time.
  private static let timeBetweenRenewals: Seconds = 0.02
  /// An expression that needs this much processor time for one line is not used again. A useful one
  /// needs microseconds.
  private static let longestSearch: Seconds = 0.1

  private let text: String
  private let outerGroups: [Int]
  private var compiled = regex_t()
  private var timeSinceRenewal: Seconds = 0
  private var isTooSlow = false

  /// The message of a failure completes the words "expected …".
  package init(_ text: String) throws(Failure) {
    let outerGroups = try ExpressionOutline(text).outerGroups
    var compiled = try regex_t(compiling: text)
    let groupCount = outerGroups.count
    guard groupCount >= 1 && groupCount <= RegularExpression.mostOuterGroups else {
      regfree(&compiled)
      throw Failure(
        "one group in parentheses around the number, or two for done and whole, "
          + "but there are \(groupCount)")
    }
    self.text = text
    self.outerGroups = outerGroups
    self.compiled = compiled
  }

  deinit { regfree(&compiled) }

  /// Returns where each outer group lies in the first match, or nil if there is no match. A group
  /// that takes no part in the match is left out.
  package func groups(in line: UnsafeBufferPointer<UInt8>) -> [Range<Int>]? {
    guard !isTooSlow else { return nil }
    let bytes = Array(line.prefix(RegularExpression.searchedLength)) + [0]
    let isCut = line.count > RegularExpression.searchedLength
    var matches = [regmatch_t](repeating: regmatch_t(), count: 1 + compiled.re_nsub)
    let timeBefore = time(on: CLOCK_THREAD_CPUTIME_ID)
    let status = bytes.withUnsafeBytes { buffer in
      let start = buffer.baseAddress?.assumingMemoryBound(to: CChar.self)
      return regexec(&compiled, start, matches.count, &matches, isCut ? REG_NOTEOL : 0)
    }
    account(for: time(on: CLOCK_THREAD_CPUTIME_ID) - timeBefore)
    // A match that reaches the cut may hold only the start of a number.
    guard status == 0, !isCut || matches[0].rm_eo < RegularExpression.searchedLength else {
      return nil
    }
    return outerGroups.map { matches[$0] }.filter { $0.rm_so >= 0 }.map {
      Int($0.rm_so)..<Int($0.rm_eo)
    }
  }

  private func account(for searchTime: Seconds) {
    if searchTime > RegularExpression.longestSearch {
      isTooSlow = true
      warn("the pattern '\(text)' has taken too long over one line, and is no longer used")
    }
    timeSinceRenewal += searchTime
    guard timeSinceRenewal > RegularExpression.timeBetweenRenewals else { return }
    timeSinceRenewal = 0
    var fresh = regex_t()
    guard regcomp(&fresh, text, REG_EXTENDED) == 0 else { return }
    regfree(&compiled)
    compiled = fresh
  }
}

extension regex_t {
  /// The message of a failure completes the words "expected …".
  init(compiling text: String) throws(Failure) {
    self.init()
    let status = regcomp(&self, text, REG_EXTENDED)
    guard status != 0 else { return }
    var reason = [UInt8](repeating: 0, count: ExpressionOutline.longestExpression)
    _ = reason.withUnsafeMutableBytes { buffer in
      regerror(status, nil, buffer.baseAddress?.assumingMemoryBound(to: CChar.self), buffer.count)
    }
    let cause = String(bytes: reason.prefix { $0 != 0 })
    throw Failure("a POSIX extended regular expression, but this one is broken: \(cause)")
  }
}
