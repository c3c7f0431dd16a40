import Model
import System

/// Puts the values of a shell script's variables into its lines, as far as its text tells them.
struct ShellVariables {
  /// A longer value is no path that a script is likely to use.
  private static let longestValue = 256
  private static let mostVariables = 4096
  /// Past this many bytes of values, no more are put in, so that no script makes the start slow.
  private var bytesLeft = 1 << 20

  private let ownFolder: String
  private var values = SortedTable<String, String>()

  init(ownFolder: String, arguments: [String]) {
    self.ownFolder = ownFolder
    for (number, argument) in zip(1...9, arguments) { values[String(number)] = argument }
  }

  /// Returns the lines without comments and double quotes. What they set is known from then on.
  mutating func expand(_ text: String) -> [String] {
    var lines: [String] = []
    for line in Script.code(in: text).replacingText("\"", with: "").fields(separatedBy: "\n") {
      var commands: [String] = []
      for command in withOwnFolder(line).fields(separatedBy: ";") {
        let expanded = withValues(command).replacingText("file://", with: "")
        for (name, value) in Script.settings(in: expanded) {
          set(name, to: value)
        }
        commands.append(expanded)
      }
      lines.append(commands.joined(separator: ";"))
    }
    return lines
  }

  private mutating func set(_ name: String, to value: String) {
    let hasRoom = values.keys.count < ShellVariables.mostVariables || values[name] != nil
    if hasRoom && value.utf8.count <= ShellVariables.longestValue { values[name] = value }
  }

  /// Replaces the ways to say "beside this script", such as `$(cd $(dirname $0) && pwd)`.
  private func withOwnFolder(_ line: String) -> String {
    guard line.contains(text: "$") else { return line }
    let line = ["${0%/*}", "${BASH_SOURCE%/*}", "`dirname $0`"].reduce(line) {
      $0.replacingText($1, with: ownFolder)
    }.replacingText("$(pwd)", with: "$PWD")
    guard let (before, rest) = line.cut(at: "$(") else { return line }
    let inner = ShellVariables.inside(("(", ")"), at: Array(rest.utf8)[...])
    let command = String(bytes: Array(inner))
    let namesScript = ["$0", "${0}", "BASH_SOURCE"].contains(where: command.contains(text:))
    guard namesScript && command.contains(text: "dirname") else { return line }
    return before + ownFolder + String(bytes: Array(rest.utf8.dropFirst(inner.count + 1)))
  }

  /// Replaces `$NAME`, `${NAME}`, `${NAME:-default}` and `${NAME:?complaint}`. What is unknown stays.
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
      result += (value ?? "$").utf8
      bytesLeft -= value?.utf8.count ?? 0
      if value != nil { rest = after }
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
