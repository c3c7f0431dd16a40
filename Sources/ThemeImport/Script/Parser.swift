import System

/// Reads the text of a script.
struct Parser {
  /// The binary operators, from those that bind least to those that bind most.
  private let levels = ["|", "||", "&&", "== !=", "< > <= >=", "+ -", "* / %"].map {
    $0.fields(separatedBy: " ")
  }
  private var tokens: ArraySlice<Token>
  private let budget: Budget
  /// How deep the tree is that is being built.
  private var depth = 0

  static func program(_ source: [UInt8], budget: Budget) throws(Failure) -> Statement {
    var parser = Parser(tokens: try Tokenizer.tokens(of: source)[...], budget: budget)
    return .block(try parser.statements(until: .end))
  }

  // MARK: Statements

  private mutating func statements(until end: Token.Kind) throws(Failure) -> [Statement] {
    var all: [Statement] = []
    while !skip(end) { if !skip(";") { all.append(try statement()) } }
    return all
  }

  private mutating func statement() throws(Failure) -> Statement {
    try descend()
    defer { depth -= 1 }
    if skip(";") { return .block([]) }
    if skip("{") { return .block(try statements(until: .symbol("}"))) }
    if skip(.word("if")) {
      let condition = try bracketed()
      let then = try statement()
      return .branch(
        condition, then: then, otherwise: skip(.word("else")) ? try statement() : .block([]))
    }
    if skip(.word("while")) {
      return .loop(while: try bracketed(), body: try statement(), next: nil, testsFirst: true)
    }
    if skip(.word("for")) { return try restOfFor() }
    if skip(.word("fun")) {
      let name = Key(try word())
      return .expression(.assignment(.variable(name), nil, try restOfFunction()))
    }
    let simple = try simpleStatement()
    try expect(";")
    return simple
  }

  /// Reads a statement that ends with a semicolon, up to that.
  private mutating func simpleStatement() throws(Failure) -> Statement {
    if skip(.word("break")) { return .break }
    if skip(.word("continue")) { return .continue }
    if skip(.word("return")) {
      return .return(next == .symbol(";") ? .constant(.null) : try expression())
    }
    guard skip(.word("do")) else { return .expression(try expression()) }
    let body = try statement()
    guard skip(.word("while")) else { throw complaint(expecting: "'while'") }
    return .loop(while: try bracketed(), body: body, next: nil, testsFirst: false)
  }

  private mutating func restOfFor() throws(Failure) -> Statement {
    try expect("(")
    let start = try expression(before: ";")
    let condition = try expression(before: ";")
    let next = try expression(before: ")")
    return .block([
      .expression(start),
      .loop(while: condition, body: try statement(), next: next, testsFirst: true),
    ])
  }

  private mutating func restOfFunction() throws(Failure) -> Expression {
    try expect("(")
    var parameters: [Key] = []
    while !skip(")") {
      parameters.append(Key(try word()))
      if next != .symbol(")") { try expect(",") }
    }
    return .constant(.function(Function(.script(parameters: parameters, try statement()))))
  }

  // MARK: Expressions

  private mutating func bracketed() throws(Failure) -> Expression {
    try expect("(")
    return try expression(before: ")")
  }

  private mutating func expression(before end: String) throws(Failure) -> Expression {
    let result = try expression()
    try expect(end)
    return result
  }

  private mutating func expressions(until end: String) throws(Failure) -> [Expression] {
    var all: [Expression] = []
    while !skip(end) {
      all.append(try expression())
      if next != .symbol(end) { try expect(",") }
    }
    return all
  }

  private mutating func expression() throws(Failure) -> Expression {
    try descend()
    defer { depth -= 1 }
    let left = try binary(from: 0)
    if skip("=") { return .assignment(left, nil, try expression()) }
    for symbol in ["+", "-", "*", "/", "%", "|"] where skip(symbol + "=") {
      return .assignment(left, Operator(rawValue: symbol), try expression())
    }
    return left
  }

  /// Reads operands that are joined by the operators of `level`, or by those that bind more.
  private mutating func binary(from level: Int) throws(Failure) -> Expression {
    let outerDepth = depth
    defer { depth = outerDepth }
    var left = try operand()
    while case .symbol(let symbol) = next,
      let own = levels.firstIndex(where: { $0.contains(symbol) }), own >= level
    {
      tokens.removeFirst()
      try descend()
      let right = try binary(from: own + 1)
      left =
        Operator(rawValue: symbol).map { .binary(left, $0, right) }
        ?? (symbol == "&&" ? .and(left, right) : .or(left, right))
    }
    return left
  }

  private mutating func operand() throws(Failure) -> Expression {
    let outerDepth = depth
    defer { depth = outerDepth }
    try descend()
    if skip("!") { return .not(try operand()) }
    if skip("-") { return .negative(try operand()) }
    if skip("+") { return try operand() }
    if let change = step() { return .step(try operand(), by: change, givesOldValue: false) }
    var result = try term()
    while true {
      if skip("(") {
        result = .call(result, arguments: try expressions(until: ")"))
      } else if skip("[") {
        result = .member(of: result, key: try expression(before: "]"))
      } else if skip(".") {
        result = .member(of: result, key: .constant(budget.text(try word())))
      } else if let change = step() {
        result = .step(result, by: change, givesOldValue: true)
      } else {
        return result
      }
      try descend()
    }
  }

  private mutating func step() -> Double? { skip("++") ? 1 : skip("--") ? -1 : nil }

  private mutating func term() throws(Failure) -> Expression {
    if next == .symbol("(") { return try bracketed() }
    if skip("[") { return .list(try expressions(until: "]")) }
    if skip(.word("fun")) { return try restOfFunction() }
    let term: Expression =
      switch next {
      case .number(let number): .constant(.number(number))
      case .text(let bytes): .constant(.text(Text(bytes, budget)))
      case .word("NULL"): .constant(.null)
      case .word("INFINITY"): .constant(.number(.infinity))
      case .word("NAN"): .constant(.number(.nan))
      case .word("local"): .scope(.local)
      case .word("this"): .scope(.this)
      case .word("global"): .scope(.global)
      case .word(let name): .variable(Key(name))
      case .symbol, .end: throw complaint(expecting: "a value")
      }
    tokens.removeFirst()
    return term
  }

  // MARK: Tokens

  private var next: Token.Kind { tokens.first?.kind ?? .end }

  private mutating func skip(_ kind: Token.Kind) -> Bool {
    guard next == kind else { return false }
    tokens = tokens.dropFirst()
    return true
  }

  private mutating func skip(_ symbol: String) -> Bool { skip(.symbol(symbol)) }

  private mutating func expect(_ symbol: String) throws(Failure) {
    guard skip(symbol) else { throw complaint(expecting: "'\(symbol)'") }
  }

  private mutating func word() throws(Failure) -> String {
    guard case .word(let word) = next else { throw complaint(expecting: "a name") }
    tokens.removeFirst()
    return word
  }

  private mutating func descend() throws(Failure) {
    depth += 1
    guard depth > Budget.mostNesting else { return }
    throw Failure(
      "line \(tokens.first?.line ?? 0): this nests more than \(Budget.mostNesting) deep")
  }

  private func complaint(expecting wanted: String) -> Failure {
    let found =
      switch next {
      case .number: "a number"
      case .text: "a text"
      case .word(let spelling), .symbol(let spelling): "'\(spelling.abridged(to: 40))'"
      case .end: "the end of the file"
      }
    return Failure("line \(tokens.first?.line ?? 0): expected \(wanted), but found \(found)")
  }
}
