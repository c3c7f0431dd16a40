// Embedded Swift inlines about 200 bytes of `String.append` for every piece of every interpolated
// or joined string. These functions shadow the standard library's, and make each piece one call.
//
// Measured with `make release` on amd64: the binary is 105 kB (9%) larger without this file.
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
