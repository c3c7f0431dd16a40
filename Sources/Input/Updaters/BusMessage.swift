/// A D-Bus signal or reply, with the contents of its containers flattened into one list.
///
/// For example, the dictionary `{"Progress": (40, "Copying", 2)}` becomes the values
/// `.key("Progress")`, `.number(40)`, `.text("Copying")` and `.number(2)`.
struct BusMessage {
  enum Kind {
    /// The answer to a call, which may be an error.
    case reply
    /// The bus daemon's signal that a service has come or gone.
    case nameOwnerChanged
    /// RAUC's signal that an install has ended.
    case completed
    /// Any other signal, such as `PropertiesChanged`.
    case otherSignal

    /// `member` is the name of the signal, or nil for a reply.
    init(member: String?) {
      switch member {
      case nil: self = .reply
      case "NameOwnerChanged": self = .nameOwnerChanged
      case "Completed": self = .completed
      default: self = .otherSignal
      }
    }
  }

  enum Value: Equatable {
    /// The key of a dictionary entry.
    case key(String)
    case text(String)
    case number(Double)

    var text: String? {
      if case .text(let text) = self { text } else { nil }
    }

    var number: Double? {
      if case .number(let number) = self { number } else { nil }
    }
  }

  let kind: Kind
  /// The number of the call that a reply answers.
  let call: UInt32
  let values: [Value]

  /// Returns all values that follow a dictionary's key, or nil if the key is not there.
  func property(_ name: String) -> [Value]? {
    values.firstIndex(of: .key(name)).map { Array(values[($0 + 1)...]) }
  }
}
