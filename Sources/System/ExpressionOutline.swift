/// What a reading of a regular expression shows before libc compiles it.
///
/// The reading refuses what libc would need too much time or memory to compile, and what it would
/// misread in silence. Mistakes of syntax are left for libc to name.
struct ExpressionOutline {
  /// A character, a group or a repeat of either.
  private struct Item {
    /// The number of characters, once each repeat such as `{3}` has been written out.
    var length = 1
    /// Whether it can match without taking a character.
    var mayBeEmpty = false
  }

  /// A group that is still open, or the whole expression.
  private struct Level {
    /// The length of everything up to the last item.
    private var earlierLength = 0
    private var earlierItemsMayBeEmpty = true
    private var earlierAlternativeMayBeEmpty = false
    var last = Item(length: 0, mayBeEmpty: true)

    var whole: Item {
      Item(
        length: earlierLength + last.length,
        mayBeEmpty: earlierAlternativeMayBeEmpty || (earlierItemsMayBeEmpty && last.mayBeEmpty))
    }

    mutating func append(_ item: Item) {
      earlierLength += last.length
      earlierItemsMayBeEmpty = earlierItemsMayBeEmpty && last.mayBeEmpty
      last = item
    }

    mutating func startAlternative() {
      earlierAlternativeMayBeEmpty = whole.mayBeEmpty
      append(Item(mayBeEmpty: true))
      earlierItemsMayBeEmpty = true
    }
  }

  static let longestExpression = 256
  /// The work of compiling can double with each anchor, and with each part of a repeat that may be
  /// empty.
  private static let mostAnchors = 6
  private static let longestEmptyRepeat = 12
  private static let mostGroups = 8

  /// The numbers of the groups that lie in no other group. The first group has the number 1.
  private(set) var outerGroups: [Int] = []
  private var groupCount = 0
  private var anchorCount = 0
  private var level = Level()
  private var outerLevels: [Level] = []

  /// The message of a failure completes the words "expected …".
  init(_ text: String) throws(Failure) {
    var rest = Array(text.utf8)[...]
    while let byte = rest.popFirst() {
      switch Unicode.Scalar(byte) {
      case "\\": try readEscape(rest.popFirst() ?? 0)
      case "[":
        rest = try ExpressionOutline.skippingBracketExpression(rest)
        level.append(Item())
      case "^", "$": try appendAnchor()
      case "|": level.startAlternative()
      case "(": try openGroup()
      case ")": closeGroup()
      case "?": level.last.mayBeEmpty = true
      case "*": try repeatLast(copies: 1, mayBeAbsent: true)
      // The engine writes `a+` out as `aa*`.
      case "+": try repeatLast(copies: 2, mayBeAbsent: false)
      case "{":
        let digitsAndComma = rest.prefix { $0 != UInt8(ascii: "}") }
        rest = rest.dropFirst(digitsAndComma.count + 1)
        try readCounts(String(bytes: digitsAndComma))
      default: level.append(Item())
      }
      let length = outerLevels.reduce(level.whole.length) { $0 + $1.whole.length }
      guard length <= ExpressionOutline.longestExpression else {
        throw Failure(
          "an expression of at most \(ExpressionOutline.longestExpression) characters, "
            + "with its repeats written out")
      }
    }
  }

  private mutating func openGroup() throws(Failure) {
    groupCount += 1
    guard groupCount <= ExpressionOutline.mostGroups else {
      throw Failure("at most \(ExpressionOutline.mostGroups) pairs of parentheses")
    }
    if outerLevels.isEmpty { outerGroups.append(groupCount) }
    outerLevels.append(level)
    level = Level()
  }

  private mutating func closeGroup() {
    guard let outer = outerLevels.popLast() else { return level.append(Item()) }
    var group = level.whole
    group.length += "()".utf8.count
    level = outer
    level.append(group)
  }

  /// Reads the inside of `{3}`, `{1,3}`, `{,3}` or `{3,}`.
  private mutating func readCounts(_ text: String) throws(Failure) {
    let counts = text.fields(separatedBy: ",").map { $0.isEmpty ? 0 : Int(UInt8($0) ?? .max) }
    let isOpenEnded = text.utf8.last == UInt8(ascii: ",")
    let mayBeAbsent = text.utf8.first == UInt8(ascii: ",") || counts.first == 0
    let copies = (counts.max() ?? 0) + (isOpenEnded ? 1 : 0)
    try repeatLast(copies: max(copies, 1), mayBeAbsent: mayBeAbsent)
  }

  private mutating func repeatLast(copies: Int, mayBeAbsent: Bool) throws(Failure) {
    let length = level.last.length * copies + 1
    guard !level.last.mayBeEmpty || length <= ExpressionOutline.longestEmptyRepeat else {
      throw Failure("no repeat of a long part that may be empty, which can take unbounded time")
    }
    level.last = Item(length: length, mayBeEmpty: level.last.mayBeEmpty || mayBeAbsent)
  }

  private mutating func appendAnchor() throws(Failure) {
    anchorCount += 1
    guard anchorCount <= ExpressionOutline.mostAnchors else {
      throw Failure("at most \(ExpressionOutline.mostAnchors) anchors such as ^, $ and \\b")
    }
    level.append(Item(mayBeEmpty: true))
  }

  private mutating func readEscape(_ byte: UInt8) throws(Failure) {
    switch Unicode.Scalar(byte) {
    case "1"..."9":
      throw Failure("an expression without back-references, which can take unbounded time")
    case "d", "D": throw ExpressionOutline.missingDigitClass
    case "b", "B", "<", ">", "`", "'": try appendAnchor()
    default: level.append(Item())
    }
  }

  private static var missingDigitClass: Failure {
    Failure("[0-9] in place of \\d, which POSIX expressions do not have")
  }

  /// `bytes` start just after the opening bracket. In `[]a[:digit:]]`, only the last bracket ends.
  private static func skippingBracketExpression(_ bytes: ArraySlice<UInt8>) throws(Failure)
    -> ArraySlice<UInt8>
  {
    let close = UInt8(ascii: "]")
    var rest = bytes
    if rest.first == UInt8(ascii: "^") { rest = rest.dropFirst() }
    if rest.first == close { rest = rest.dropFirst() }
    while let byte = rest.popFirst(), byte != close {
      if byte == UInt8(ascii: "\\") && rest.first == UInt8(ascii: "d") { throw missingDigitClass }
      if byte == UInt8(ascii: "["), let kind = rest.first, ":.=".utf8.contains(kind) {
        rest = rest.drop { $0 != close }.dropFirst()
      }
    }
    return rest
  }
}
