indirect enum Expression {
  case constant(Value)
  case variable(Key)
  case scope(Scope)
  /// `[a, b]`, a table with the keys 0 and 1.
  case list([Expression])
  /// `table.key` or `table[key]`.
  case member(of: Expression, key: Expression)
  case call(Expression, arguments: [Expression])
  case not(Expression)
  case negative(Expression)
  case binary(Expression, Operator, Expression)
  case and(Expression, Expression)
  case or(Expression, Expression)
  /// `a = b`, or with an operator `a += b` and its kin.
  case assignment(Expression, Operator?, Expression)
  /// `++` and `--`.
  case step(Expression, by: Double, givesOldValue: Bool)
}

/// The tables in which variables are looked for, in this order.
enum Scope {
  case local
  case this
  case global
}

enum Operator: String, CaseIterable {
  /// The result has all that the left side has, and from the right side what the left lacks.
  case union = "|"
  case equal = "=="
  case unequal = "!="
  case less = "<"
  case greater = ">"
  case atMost = "<="
  case atLeast = ">="
  case plus = "+"
  case minus = "-"
  case times = "*"
  case over = "/"
  case remainder = "%"
}

indirect enum Statement {
  case expression(Expression)
  case block([Statement])
  case branch(Expression, then: Statement, otherwise: Statement)
  /// `while`, `for` and `do`. `next` follows each round.
  case loop(while: Expression, body: Statement, next: Expression?, testsFirst: Bool)
  case `return`(Expression)
  case `break`
  case `continue`
}
