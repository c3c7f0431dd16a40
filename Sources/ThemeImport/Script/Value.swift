import CSystem
import System

/// What a script's variable holds.
enum Value {
  case null
  case number(Double)
  case text(Text)
  case table(Table)
  case function(Function)
  case picture(Gallery.ID)
  case sprite(Sprite.Handle)
  /// What `a | b` gives. It acts as the first of its parts that can do what is asked.
  case union(Union)

  init(_ isTrue: Bool) { self = .number(isTrue ? 1 : 0) }
  init(_ number: Int) { self = .number(Double(number)) }

  var parts: [Value] { if case .union(let union) = self { union.parts } else { [self] } }

  private func find<Found>(_ match: (Value) -> Found?) -> Found? {
    guard case .union(let union) = self else { return match(self) }
    for part in union.parts { if let found = match(part) { return found } }
    return nil
  }

  var isNull: Bool { find { if case .null = $0 { true } else { nil } } != nil }
  var number: Double? { find { if case .number(let own) = $0 { own } else { nil } } }
  var text: Text? { find { if case .text(let own) = $0 { own } else { nil } } }
  var table: Table? { find { if case .table(let own) = $0 { own } else { nil } } }
  var function: Function? { find { if case .function(let own) = $0 { own } else { nil } } }
  var picture: Gallery.ID? { find { if case .picture(let own) = $0 { own } else { nil } } }
  var sprite: Sprite? { find { if case .sprite(let own) = $0 { own.sprite } else { nil } } }

  func cell(at key: Key) -> Cell? {
    find { if case .table(let table) = $0 { table.cells[key] } else { nil } }
  }

  var isTrue: Bool {
    switch self {
    case .null: false
    case .number(let number): number != 0 && !number.isNaN
    case .text(let text): !text.key.bytes.isEmpty
    case .table, .function, .picture, .sprite: true
    case .union(let union): union.parts.contains { $0.isTrue }
    }
  }

  /// The value as a table's key, or as a part of a text.
  var spelling: Key {
    if let text { return text.key }
    guard let number else { return Key(isNull ? "#NULL" : "#OBJECT") }
    if abs(number) < 1e6, let whole = Int(exactly: number) { return Key(String(whole)) }
    var buffer = [CChar](repeating: 0, count: 32)
    let length = Int(strfromd(&buffer, buffer.count, "%g", number))
    return Key(buffer.prefix(length).map { UInt8(truncatingIfNeeded: $0) })
  }

  /// The whole part of a number, or nil for anything else.
  var whole: Int? { number.flatMap { $0.isNaN ? nil : Int(floorOf: $0.rounded(.towardZero)) } }

  func isSameObject(as other: Value) -> Bool {
    switch (self, other) {
    case (.table(let left), .table(let right)): left === right
    case (.function(let left), .function(let right)): left === right
    case (.union(let left), .union(let right)): left === right
    default: false
    }
  }
}

/// The name of a variable, or the key of a table's entry.
struct Key: Hashable {
  let bytes: [UInt8]
  /// Each look at a table would otherwise read all bytes.
  private let checksum: UInt32

  init(_ bytes: [UInt8]) {
    self.bytes = bytes
    checksum = bytes.reduce(2_166_136_261) { ($0 ^ UInt32($1)) &* 16_777_619 }
  }

  init(_ name: String) { self.init(Array(name.utf8)) }

  var string: String { String(bytes: bytes) }

  func hash(into hasher: inout Hasher) { hasher.combine(checksum) }
}

/// A variable or a table's entry, which can be assigned to.
final class Cell {
  var value: Value

  init(_ value: Value) { self.value = value }
}

/// This counts towards the script's memory for as long as it lives.
class Counted {
  let budget: Budget
  var size = 0 { didSet { budget.bytes += size - oldValue } }

  init(_ budget: Budget) { self.budget = budget }

  deinit { budget.bytes -= size }
}

final class Text: Counted {
  let key: Key

  init(_ bytes: [UInt8], _ budget: Budget) {
    key = Key(bytes)
    super.init(budget)
    size = 96 + bytes.count
  }
}

final class Union: Counted {
  static let mostParts = 64

  let parts: [Value]

  init(_ parts: [Value], _ budget: Budget) {
    self.parts = parts
    super.init(budget)
    size = 64 + 16 * parts.count
  }
}

final class Table: Counted {
  private(set) var cells: [Key: Cell] = [:]

  /// Returns the entry, and makes it if there is none.
  func cell(at key: Key) -> Cell {
    if let cell = cells[key] { return cell }
    let cell = Cell(.null)
    cells[key] = cell
    size += 256 + key.bytes.count
    return cell
  }

  subscript(name: String) -> Value {
    get { cells[Key(name)]?.value ?? .null }
    set { cell(at: Key(name)).value = newValue }
  }

  /// Breaks the cycles that lead through this table.
  func empty() { budget.free(&cells) }

  deinit {
    var doomed = cells
    cells = [:]
    budget.free(&doomed)
  }
}

final class Function {
  enum Body {
    case script(parameters: [Key], Statement)
    case builtIn((Call) throws(Failure) -> Value)
  }

  let body: Body

  init(_ body: Body) { self.body = body }
}

/// What a built-in function is called with.
struct Call {
  let this: Value
  let arguments: [Value]

  subscript(index: Int) -> Value { index < arguments.count ? arguments[index] : .null }
}

extension Budget {
  func text(_ string: String) -> Value { .text(Text(Array(string.utf8), self)) }
}
