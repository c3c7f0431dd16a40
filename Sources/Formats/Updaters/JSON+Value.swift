import CJSMN
import System

extension JSON {
  /// An object with what it holds, three levels deep.
  package struct Value {
    /// Its name in the object that holds it.
    package private(set) var key = ""
    /// This is nil unless it is a string.
    package private(set) var text: String?
    package private(set) var number: Double?
    package private(set) var members: [Value] = []

    /// A longer document is refused.
    private static let mostBytes = 1 << 20

    private init() {}

    /// Returns nil unless the document is one whole object.
    package init?(document: [UInt8]) {
      guard document.count <= Value.mostBytes else { return nil }
      let (tokens, _, isWhole) = JSON.parse(document)
      guard isWhole, tokens.first?.type == JSMN_OBJECT else { return nil }
      var rest = tokens.prefix { $0.type != JSMN_UNDEFINED }
      self = Value.take(from: &rest, of: document, depth: 3)
      guard rest.isEmpty else { return nil }
    }

    package subscript(key: String) -> Value? { members.first { $0.key == key } }

    private static func take(
      from tokens: inout ArraySlice<jsmntok_t>, of document: [UInt8], depth: Int
    )
      -> Value
    {
      var value = Value()
      guard let token = tokens.popFirst(), token.start <= token.end else { return value }
      let bytes = document[Int(token.start)..<Int(token.end)]
      if token.type == JSMN_STRING {
        value.text = String(bytes: unescape(bytes, keepingBreaks: true))
      }
      if token.type == JSMN_PRIMITIVE { value.number = String(bytes: bytes).number }
      var inner = tokens.prefix { $0.start < token.end }
      tokens = tokens.dropFirst(inner.count)
      while !inner.isEmpty && depth > 0 {
        let key = token.type == JSMN_OBJECT ? take(from: &inner, of: document, depth: 0).text : nil
        var member = take(from: &inner, of: document, depth: depth - 1)
        member.key = key ?? ""
        value.members.append(member)
      }
      return value
    }
  }
}
