// Embedded Swift inlines 200 bytes of `append` for every piece of every message. These shadow the
// standard library's versions, and make that one call.
extension DefaultStringInterpolation {
  @inline(never)
  package mutating func appendLiteral(_ literal: String) { write(literal) }

  @inline(never)
  package mutating func appendInterpolation(_ text: String) { write(text) }

  @inline(never)
  package mutating func appendInterpolation(_ number: some BinaryInteger) { write(String(number)) }
}

extension String {
  @inline(never)
  package static func + (first: String, second: String) -> String {
    var both = first
    both.append(second)
    return both
  }
}
