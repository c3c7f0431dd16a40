import CSystem
import System

// These are the objects `Math` and `String`.
extension Interpreter {
  /// Adds a built-in function to the global object of this name.
  func define(_ object: String, _ name: String, _ body: @escaping (Call) throws(Failure) -> Value) {
    let table = globals[object].table ?? Table(budget)
    if globals[object].isNull { globals[object] = .table(table) }
    table[name] = .function(Function(.builtIn(body)))
  }

  /// Makes a global object something that can be called, as in `Image("logo.png")`.
  func defineMaker(_ object: String, _ body: @escaping (Call) throws(Failure) -> Value) {
    globals[object] = .union(Union([globals[object], .function(Function(.builtIn(body)))], budget))
  }

  /// Old scripts write `MathCos` for `Math.Cos`.
  func defineOldNames(for object: String, prefix: String) {
    for (key, cell) in globals[object].table?.cells ?? [:] {
      globals[prefix + key.string] = cell.value
    }
  }

  func addMath() {
    func add(_ name: String, _ body: @escaping (Double) -> Double) {
      define("Math", name) { .number(body($0[0].number ?? .nan)) }
    }
    func isLess(_ left: Value, _ right: Value) -> Bool {
      left.number ?? .nan < right.number ?? .nan
    }
    add("Cos") { cos($0) }
    add("Sin") { sin($0) }
    add("Tan") { tan($0) }
    add("Sqrt") { $0.squareRoot() }
    add("Int") { $0.rounded(.down) }
    define("Math", "ATan2") { .number(atan2($0[0].number ?? .nan, $0[1].number ?? .nan)) }
    define("Math", "Abs") { call in call[0].number.map { .number(abs($0)) } ?? call[0] }
    define("Math", "Min") { isLess($0[0], $0[1]) ? $0[0] : $0[1] }
    define("Math", "Max") { isLess($0[1], $0[0]) ? $0[0] : $0[1] }
    define("Math", "Clamp") { isLess($0[0], $0[1]) ? $0[1] : isLess($0[2], $0[0]) ? $0[2] : $0[0] }
    // Each run gets the same numbers, so that two runs can be compared.
    var seed: [UInt16] = [1, 2, 3]
    define("Math", "Random") { _ in .number(erand48(&seed)) }
    globals["Math"].table?["Pi"] = .number(.pi)
    defineOldNames(for: "Math", prefix: "Math")
  }

  func addStrings() {
    let budget = budget
    func part(of text: Value, from start: Int?, to end: Int?) throws(Failure) -> Value {
      guard let start, let end, start >= 0, end >= start else { return .null }
      let bytes = text.spelling.bytes.prefix(end).dropFirst(start)
      try budget.spend(forBytes: bytes.count)
      return .text(Text(Array(bytes), budget))
    }
    define("String", "Length") { Value($0.this.spelling.bytes.count) }
    define("String", "CharAt") { call throws(Failure) in
      try part(of: call.this, from: call[0].whole, to: call[0].whole.map { $0 + 1 })
    }
    define("String", "SubString") { call throws(Failure) in
      try part(of: call.this, from: call[0].whole, to: call[1].whole)
    }
    let methods = globals["String"]
    defineMaker("String") {
      .union(Union($0[0].parts.prefix(Union.mostParts - 1) + [methods], budget))
    }
  }
}
