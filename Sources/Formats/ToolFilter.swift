import Model

/// Tells which tools a line could be from, so that most lines are shown to few. A set of tools is
/// a bit for each index.
struct ToolFilter {
  /// For each byte: the tools whose lines can start with it, and the characters that it supplies
  /// of those that any tool needs, as bits.
  private var table = [(starts: UInt32, supplies: UInt32)](repeating: (0, 0), count: 256)
  private var needs: [UInt32] = []
  /// The tools that are asked about a line that starts as a script's does.
  private var rivalsOfScripts: UInt32 = 0

  init(_ tools: [Tool], readsScriptLines: Bool) {
    var needed: [UInt8] = []
    for (index, tool) in tools.enumerated() {
      for byte in tool.needs.utf8 where !needed.contains(byte) {
        table[Int(byte)].supplies = 1 << needed.count
        needed.append(byte)
      }
      needs.append(tool.needs.utf8.reduce(0) { $0 | table[Int($1)].supplies })
      let bit = UInt32(1) << index
      if tool.resemblesScriptLine || !readsScriptLines { rivalsOfScripts |= bit }
      if tool.starts.isEmpty { for byte in table.indices { table[byte].starts |= bit } }
      for byte in tool.starts.utf8 {
        let bytes =
          byte == UInt8(ascii: "0") ? 48...57 : byte >= 128 ? 128...255 : Int(byte)...Int(byte)
        for each in bytes { table[each].starts |= bit }
      }
    }
  }

  /// `alert` are those that want to see a line however it starts.
  @_optimize(speed)
  func candidates(for record: Record, alert: UInt32) -> UInt32 {
    var line = record.line
    line.skipSpaces()
    let isUnusual = record.isRedrawn || record.isEdited || record.ending == .backspace
    var tools = isUnusual ? (1 << needs.count) - 1 : table[Int(line.next)].starts | alert
    // A script's `42% Writing` is common, and no tool that asks for a digit starts like that.
    var figure = record.line
    if !isUnusual, figure.skip(while: { $0.isDigit }) > 0, figure.next == UInt8(ascii: "%"),
      line.next != 48
    {
      tools &= table[0].starts | alert
    }
    if !record.isEdited && line.startsAsScriptLine { tools &= rivalsOfScripts }
    var supplied: UInt32 = 0
    line.skip { byte in
      supplied |= table[Int(byte)].supplies
      return true
    }
    var rest = tools
    while rest != 0 {
      if needs[rest.trailingZeroBitCount] & ~supplied != 0 { tools ^= rest & (0 &- rest) }
      rest &= rest &- 1
    }
    return tools
  }
}

extension Cursor {
  /// `42% `, `3/8 ` or `# `.
  fileprivate var startsAsScriptLine: Bool {
    var line = self
    if line.take("#") { return line.next.isSpace }
    guard line.next.isDigit, line.number() != nil else { return false }
    line.skipSpaces()
    if line.take("/") {
      line.skipSpaces()
      return line.number() != nil && line.next.isSpace
    }
    return line.take("%") && line.next.isSpace
  }
}
