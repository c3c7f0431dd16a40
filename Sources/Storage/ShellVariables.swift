import Model
import System

/// Puts the values of a shell script's variables into its lines, as far as its text tells them. What only
/// running it would tell becomes `unknown`, so that a path with such a part is a pattern.
struct ShellVariables {
  /// This stands for the script's folder, whose real name may have spaces.
  static var ownFolder: String { "@script" }

  /// It matches as `*` does, but can be told from one that the script has written.
  static var unknown: String { "**" }

  /// Whether a part of the file's own name is unknown.
  static func isVague(_ path: String) -> Bool { Path.name(of: path).contains(text: unknown) }

  private static let mostSubstitutionsInLine = 8
  /// A longer value is no path that a script is likely to use.
  private static let longestValue = 256
  private static let mostVariables = 4096
  /// Past this many bytes of values, no more are put in, so that no script makes the start slow.
  private var bytesLeft = 1 << 20

  private var values = SortedTable<String, String>()

  init(arguments: [String]) {
    for (number, argument) in zip(1...9, arguments) { values[String(number)] = argument }
  }

  /// Returns the command with its variables put in. What it sets is known from then on.
  mutating func expand(_ command: String) -> String {
    let expanded = withValues(command).replacingText("file://", with: "")
    for (name, value) in Script.settings(in: expanded) { set(name, to: value) }
    let words = expanded.fields(separatedBy: " \t")
    if words.count > 3 && words[0] == "for" { set(words[1], to: words[3]) }
    return expanded
  }

  /// Lets each variable in a pattern's name match anything, since it may have several values.
  static func widened(_ word: String) -> String {
    let name = Path.name(of: word)
    guard name.contains(text: "*") && name.contains(text: "$") else { return word }
    return (word.removing(suffix: name) ?? "") + "*." + (name.fields(separatedBy: ".").last ?? "")
  }

  private mutating func set(_ name: String, to value: String) {
    let hasRoom = values.keys.count < ShellVariables.mostVariables || values[name] != nil
    if hasRoom && value.utf8.count <= ShellVariables.longestValue { values[name] = value }
  }

  /// Splits a line that has no double quotes.
  static func commands(in line: String) -> [String] {
    withoutSubstitutions(line).fields(separatedBy: ";")
  }

  /// Moves the command of each `$(…)` to the line's end. One such as `$(cd $(dirname $0)/.. && pwd)` is known.
  private static func withoutSubstitutions(_ text: String) -> String {
    guard text.contains(text: "$") else { return text }
    var line = ["${0%/*}", "${BASH_SOURCE%/*}", "${BASH_SOURCE[0]%/*}", "`dirname $0`"].reduce(text)
    {
      $0.replacingText($1, with: ownFolder)
    }.replacingText("$(pwd)", with: "$PWD")
    for _ in 0..<mostSubstitutionsInLine {
      guard let (before, rest) = line.cut(at: "$(") else { break }
      let inner = inside(("(", ")"), at: Array(rest.utf8)[...])
      let command = String(bytes: Array(inner))
      let after = String(bytes: Array(rest.utf8.dropFirst(inner.count + 1)))
      let namesScript = ["$0", "${0}", "BASH_SOURCE"].contains(where: command.contains(text:))
      if namesScript && command.contains(text: "dirname") {
        line = before + ownFolder + (command.contains(text: "/..") ? "/.." : "") + after
      } else {
        line = before + unknown + after + ";" + command
      }
    }
    return line
  }

  /// Replaces `$NAME`, `${NAME}`, `${NAME:-default}` and `${NAME:?complaint}`.
  private mutating func withValues(_ text: String) -> String {
    var rest = Array(text.utf8)[...]
    var result: [UInt8] = []
    while let byte = rest.popFirst() {
      guard byte == UInt8(ascii: "$"), bytesLeft > 0 else {
        result.append(byte)
        continue
      }
      let hasBraces = rest.first == UInt8(ascii: "{")
      let name = rest.dropFirst(hasBraces ? 1 : 0).prefix(while: ShellVariables.isInName)
      var after = rest[name.endIndex...]
      let key = String(bytes: Array(name))
      var value = environment(key) ?? values[key]
      if hasBraces {
        let inside = ShellVariables.inside(
          ("{", "}"), at: after.prefix(ShellVariables.longestValue))
        let operation = inside.dropFirst(inside.first == UInt8(ascii: ":") ? 1 : 0)
        after = after.dropFirst(inside.count + 1)
        switch operation.first {
        case nil, UInt8(ascii: "?"): break
        case UInt8(ascii: "-"), UInt8(ascii: "="):
          value = value ?? withValues(String(bytes: Array(operation.dropFirst())))
          if let value, operation.first == UInt8(ascii: "=") { set(key, to: value) }
        default: value = nil
        }
      }
      result += (value ?? ShellVariables.unknown).utf8
      bytesLeft -= value?.utf8.count ?? 0
      rest = after
    }
    return String(bytes: result)
  }

  /// The bytes up to the bracket that closes the one which is open where they start.
  private static func inside(
    _ brackets: (open: Unicode.Scalar, close: Unicode.Scalar), at bytes: ArraySlice<UInt8>
  ) -> ArraySlice<UInt8> {
    var depth = 1
    return bytes.prefix { byte in
      if byte == UInt8(ascii: brackets.open) { depth += 1 }
      if byte == UInt8(ascii: brackets.close) { depth -= 1 }
      return depth > 0
    }
  }

  private static func isInName(_ byte: UInt8) -> Bool {
    byte.isDigit || byte == UInt8(ascii: "_")
      || (UInt8(ascii: "a")...UInt8(ascii: "z")).contains(byte | 0x20)
  }
}
