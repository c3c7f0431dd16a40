import Model

// These kinds of field occur only in messages and files that may change in any release.
extension WireWriter {
  mutating func optional<Value>(_ value: Value?, _ write: (inout WireWriter, Value) -> Void) {
    flag(value != nil)
    if let value { write(&self, value) }
  }

  mutating func list<Value>(_ values: [Value], _ write: (inout WireWriter, Value) -> Void) {
    integer(Int64(values.count))
    for value in values { write(&self, value) }
  }

  mutating func optionalJob(_ id: JobID?) { optional(id) { $0.integer($1.number) } }
}
