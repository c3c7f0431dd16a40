import CSystem

/// A POSIX extended regular expression that a whole text must match.
package final class WholeMatch {
  private var compiled: regex_t
  private let locale: locale_t?

  /// If `readsCharacters`, a character of UTF-8 counts as one and not as its bytes. libc then copies the
  /// text, so that is not for a secret. The message of a failure completes the words "expected …".
  package init(_ pattern: String, readsCharacters: Bool) throws(Failure) {
    let locale = readsCharacters ? shim_utf8_locale() : nil
    let previous = uselocale(locale)
    defer { uselocale(previous) }
    do {
      compiled = try regex_t(compiling: pattern)
    } catch {
      uselocale(previous)
      if let locale { freelocale(locale) }
      throw error
    }
    self.locale = locale
  }

  deinit {
    regfree(&compiled)
    if let locale { freelocale(locale) }
  }

  package func accepts(_ text: LockedText) -> Bool {
    let previous = uselocale(locale)
    defer { uselocale(previous) }
    // Of the matches that start first, the engine gives the longest.
    var match = regmatch_t()
    return regexec(&compiled, text.terminated, 1, &match, 0) == 0 && match.rm_so == 0
      && Int(match.rm_eo) == text.byteCount
  }
}
