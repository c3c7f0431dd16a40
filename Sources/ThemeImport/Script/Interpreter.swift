import CSystem
import System

/// Runs a script. As in Plymouth, an operation that makes no sense gives NULL, and the script goes on.
final class Interpreter {
  /// The scopes of one call. A script may assign to each, as in `local = global.dialog`.
  private struct Frame {
    let local: Cell
    let this: Cell
    let global: Cell
  }

  /// How a statement has ended.
  private enum Flow {
    /// A function with no `return` gives the value of its last statement.
    case onward(Value)
    case returned(Value)
    case broken
    case continued
  }

  let budget: Budget
  let globals: Table
  private let argumentsKey = Key("_args")
  /// Few scripts look at the list of a call's arguments, and making it is slow.
  private var listsArguments = false

  init(_ budget: Budget) {
    self.budget = budget
    globals = Table(budget)
    addMath()
    addStrings()
  }

  deinit { globals.empty() }

  func run(_ source: [UInt8]) throws(Failure) {
    listsArguments = String(bytes: source).contains(text: argumentsKey.string)
    let program = try Parser.program(source, budget: budget)
    budget.beginCall()
    let scope = Value.table(globals)
    _ = try execute(program, Frame(local: Cell(scope), this: Cell(.null), global: Cell(scope)))
  }

  /// Calls one of the script's callbacks, if it is a function.
  func call(_ callback: Value, _ arguments: Value...) throws(Failure) {
    budget.beginCall()
    _ = try call(callback, this: .null, arguments)
  }

  // MARK: Statements

  private func execute(_ statement: Statement, _ frame: Frame) throws(Failure) -> Flow {
    try budget.enter()
    defer { budget.leave() }
    switch statement {
    case .expression(let expression): return .onward(try value(of: expression, frame))
    case .return(let expression): return .returned(try value(of: expression, frame))
    case .break: return .broken
    case .continue: return .continued
    case .branch(let condition, let then, let otherwise):
      return try execute(value(of: condition, frame).isTrue ? then : otherwise, frame)
    case .block(let statements):
      var flow = Flow.onward(.null)
      for statement in statements {
        flow = try execute(statement, frame)
        guard case .onward = flow else { break }
      }
      return flow
    case .loop(let condition, let body, let next, var isTested):
      while true {
        if isTested, try !value(of: condition, frame).isTrue { break }
        isTested = true
        let flow = try execute(body, frame)
        if case .returned = flow { return flow }
        if case .broken = flow { break }
        if let next { _ = try value(of: next, frame) }
      }
      return .onward(.null)
    }
  }

  // MARK: Expressions

  private func value(of expression: Expression, _ frame: Frame) throws(Failure) -> Value {
    try budget.enter()
    defer { budget.leave() }
    switch expression {
    case .constant(let constant): return constant
    case .variable, .scope, .member: return try cell(of: expression, frame).value
    case .list(let items): return .table(list(of: try values(of: items, frame)))
    case .call(let callee, let arguments):
      let (function, this) = try find(callee, frame)
      return try call(function, this: this, values(of: arguments, frame))
    case .not(let operand): return Value(try !value(of: operand, frame).isTrue)
    case .negative(let operand):
      return try value(of: operand, frame).number.map { .number(-$0) } ?? .null
    case .binary(let left, let operation, let right):
      return try combine(value(of: left, frame), operation, value(of: right, frame))
    case .and(let left, let right):
      let first = try value(of: left, frame)
      return first.isTrue ? try value(of: right, frame) : first
    case .or(let left, let right):
      let first = try value(of: left, frame)
      return first.isTrue ? first : try value(of: right, frame)
    case .assignment(let left, let operation, let right):
      let target = try cell(of: left, frame)
      var new = try value(of: right, frame)
      if let operation { new = try combine(target.value, operation, new) }
      target.value = new
      return new
    case .step(let operand, let change, let givesOldValue):
      let target = try cell(of: operand, frame)
      let old = target.value
      target.value = old.number.map { .number($0 + change) } ?? .null
      return givesOldValue ? old : target.value
    }
  }

  private func values(of expressions: [Expression], _ frame: Frame) throws(Failure) -> [Value] {
    var all: [Value] = []
    for expression in expressions { all.append(try value(of: expression, frame)) }
    return all
  }

  /// Merely naming a variable or an entry makes it, and makes a table of what holds the entry.
  private func cell(of expression: Expression, _ frame: Frame) throws(Failure) -> Cell {
    try budget.enter()
    defer { budget.leave() }
    switch expression {
    case .scope(.local): return frame.local
    case .scope(.this): return frame.this
    case .scope(.global): return frame.global
    case .variable(let name):
      return frame.local.value.cell(at: name) ?? frame.this.value.cell(at: name)
        ?? frame.global.value.cell(at: name) ?? entry(name, in: frame.local)
    case .member(let holder, let key):
      let holder = try cell(of: holder, frame)
      return entry(try self.key(of: key, frame), in: holder)
    default: return Cell(try value(of: expression, frame))
    }
  }

  private func key(of expression: Expression, _ frame: Frame) throws(Failure) -> Key {
    let key = try value(of: expression, frame).spelling
    try budget.spend(forBytes: key.bytes.count)
    return key
  }

  private func entry(_ key: Key, in holder: Cell) -> Cell {
    if let known = holder.value.cell(at: key) { return known }
    if let table = holder.value.table { return table.cell(at: key) }
    let table = Table(budget)
    holder.value = .table(table)
    return table.cell(at: key)
  }

  private func list(of values: [Value]) -> Table {
    let table = Table(budget)
    for (index, value) in values.enumerated() { table[String(index)] = value }
    return table
  }

  // MARK: Calls

  /// Returns what is to be called, and what `this` is in that call.
  private func find(_ callee: Expression, _ frame: Frame) throws(Failure) -> (Value, this: Value) {
    guard case .member(let holder, let name) = callee else {
      return (try value(of: callee, frame), frame.this.value)
    }
    let owner = try cell(of: holder, frame)
    let key = try key(of: name, frame)
    let methodOfTexts = owner.value.text == nil ? nil : globals["String"].cell(at: key)
    let method = owner.value.cell(at: key) ?? methodOfTexts ?? entry(key, in: owner)
    return (method.value, owner.value)
  }

  private func call(_ callee: Value, this: Value, _ arguments: [Value]) throws(Failure) -> Value {
    switch callee.function?.body {
    case nil: return .null
    case .builtIn(let body): return try body(Call(this: this, arguments: arguments))
    case .script(let parameters, let body):
      let locals = Table(budget)
      for (name, argument) in zip(parameters, arguments) { locals.cell(at: name).value = argument }
      if listsArguments {
        let list = list(of: arguments)
        list["count"] = Value(arguments.count)
        locals.cell(at: argumentsKey).value = .table(list)
      }
      let frame = Frame(
        local: Cell(.table(locals)), this: Cell(this), global: Cell(.table(globals)))
      switch try execute(body, frame) {
      case .onward(let result), .returned(let result): return result
      case .broken, .continued: return .null
      }
    }
  }

  // MARK: Operators

  func combine(_ left: Value, _ operation: Operator, _ right: Value) throws(Failure) -> Value {
    func calculated(_ result: (Double, Double) -> Double) -> Value {
      guard let first = left.number, let second = right.number else { return .null }
      return .number(result(first, second))
    }
    switch operation {
    case .union:
      let parts = left.parts + right.parts
      guard parts.count <= Union.mostParts else {
        throw Failure("the script joins more than \(Union.mostParts) values with |")
      }
      return .union(Union(parts, budget))
    case .plus:
      let isSum = left.number != nil && right.number != nil
      guard !isSum, left.text != nil || right.text != nil else { return calculated(+) }
      let joined = left.spelling.bytes + right.spelling.bytes
      try budget.spend(forBytes: joined.count)
      return .text(Text(joined, budget))
    case .minus: return calculated(-)
    case .times: return calculated(*)
    case .over: return calculated(/)
    case .remainder: return calculated(fmod)
    case .equal: return Value(try order(left, right) == 0)
    case .unequal: return Value(try order(left, right) != 0)
    case .less: return Value(try order(left, right) == -1)
    case .greater: return Value(try order(left, right) == 1)
    case .atMost: return Value(try order(left, right) ?? 1 <= 0)
    case .atLeast: return Value(try order(left, right) ?? -1 >= 0)
    }
  }

  /// Returns -1, 0 or 1, or nil if the two have no order and are not the same.
  private func order(_ left: Value, _ right: Value) throws(Failure) -> Int? {
    if left.isNull && right.isNull { return 0 }
    if let first = left.number {
      guard let second = right.number else { return nil }
      return first < second ? -1 : first > second ? 1 : first == second ? 0 : nil
    }
    if let first = left.text?.key.bytes {
      guard let second = right.text?.key.bytes else { return nil }
      try budget.spend(forBytes: first.count)
      return first == second ? 0 : first.lexicographicallyPrecedes(second) ? -1 : 1
    }
    return left.isSameObject(as: right) ? 0 : nil
  }
}
