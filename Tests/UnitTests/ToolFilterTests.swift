import Model
import Testing

@testable import Formats

/// This many tools fill three of the filter's groups and a part of a fourth.
private let toolCount = 200
/// These indices lie on both sides of the edges of 32-bit and 64-bit words.
private let edges = [0, 30, 31, 32, 33, 63, 64, 65, 127, 128, 191, 192, toolCount - 1]

/// Returns a tool that is offered only lines that start with `-`, and takes none.
private func bystander() -> Tool {
  Tool(name: .percent, starts: .oneOf("-")) { _, _ in nil }
}

/// Returns `toolCount` tools, which are bystanders except at the given indices.
private func tools(_ special: [Int: Tool]) -> [Tool] {
  (0..<toolCount).map { special[$0] ?? bystander() }
}

/// Returns a reading that shows which tool gave it.
private func signature(of index: Int) -> Reading { .event(.message("tool \(index)")) }

private func candidates(for line: String, in filter: ToolFilter, isRedrawn: Bool = false) -> [Int] {
  var search = Cursor.over(Array(line.utf8)) { cursor in
    filter.search(
      for: Record(
        line: cursor, ending: .newline, isRedrawn: isRedrawn, isEdited: false, isCut: false))
  }
  var found: [Int] = []
  while let index = filter.nextCandidate(in: &search) { found.append(index) }
  return found
}

@Suite struct ToolFilterTests {
  @Test(arguments: [0, 1, 31, 32, 33, 63, 64, 65, 128, toolCount])
  func aRedrawnLineIsForEveryTool(count: Int) {
    let filter = ToolFilter((0..<count).map { _ in bystander() }, readsScriptLines: true)
    #expect(candidates(for: "text", in: filter, isRedrawn: true) == Array(0..<count))
    #expect(candidates(for: "text", in: filter) == [])
  }

  @Test(arguments: edges) func startAndNeededCharactersSelectATool(index: Int) {
    let tool = Tool(name: .dd, needs: "+/", starts: .digitOrNonASCII) { _, _ in nil }
    let filter = ToolFilter(tools([index: tool]), readsScriptLines: true)
    #expect(candidates(for: "  4+4 a/b", in: filter) == [index])
    #expect(candidates(for: "ж 4+4 a/b", in: filter) == [index])
    #expect(candidates(for: "x 4+4 a/b", in: filter) == [])
    #expect(candidates(for: "4+4", in: filter) == [])
  }

  @Test(arguments: edges) func anAlertToolSeesALineHoweverItStarts(index: Int) {
    var filter = ToolFilter(tools([:]), readsScriptLines: true)
    filter.setAlert(true, forTool: index)
    #expect(candidates(for: "text", in: filter) == [index])
    filter.setAlert(false, forTool: index)
    #expect(candidates(for: "text", in: filter) == [])
  }

  @Test(arguments: edges) func aScriptsLineIsOnlyForToolsThatResembleIt(index: Int) {
    let all = (0..<toolCount).map {
      Tool(name: .xz, resemblesScriptLine: $0 == index) { _, _ in nil }
    }
    let withScripts = ToolFilter(all, readsScriptLines: true)
    let withoutScripts = ToolFilter(all, readsScriptLines: false)
    #expect(candidates(for: "42% Writing", in: withScripts) == [index])
    #expect(candidates(for: "42% Writing", in: withoutScripts) == Array(0..<toolCount))
  }

  @Test func noToolIsLostWhenManyCharactersAreNeeded() {
    let characters = (UInt8(ascii: "!")...UInt8(ascii: "~")).map { String(Unicode.Scalar($0)) }
    let all = characters.map { Tool(name: .percent, needs: $0) { _, _ in nil } }
    let filter = ToolFilter(all, readsScriptLines: false)
    for (index, character) in characters.enumerated() {
      let found = candidates(for: character, in: filter)
      // The 94 characters have 64 bits, so at most two of them share one.
      #expect(found.contains(index) && found.count <= 2, "\(character): \(found)")
    }
  }

  @Test func everyToolReadsItsOwnLine() {
    let all = (0..<toolCount).map { index in
      Tool(name: .percent, needs: "<>", starts: .oneOf("<")) { record, _ in
        record.line.text == "<\(index)>" ? signature(of: index) : nil
      }
    }
    let input = (0..<toolCount).map { "<\($0)>\n" }.joined()
    let expected = (0..<toolCount).map { Event.message("tool \($0)") }
    #expect(events(input, format: Format(of: ToolList(all))) == expected)
  }

  @Test(arguments: edges.dropFirst()) func theCurrentToolIsAskedFirst(index: Int) {
    let first = Tool(name: .git, starts: .oneOf("a")) { _, _ in signature(of: 0) }
    let later = Tool(name: .apt, starts: .oneOf("b")) { _, _ in signature(of: index) }
    let format = Format(of: ToolList(tools([0: first, index: later])))
    #expect(
      events("a\nb\na\n", format: format) == [Event](repeating: .message("tool 0"), count: 3))
    #expect(
      events("b\na\n", format: format) == [Event](repeating: .message("tool \(index)"), count: 2))
  }

  @Test(arguments: edges) func aNamedOrAnnouncedToolSeesEveryLine(index: Int) {
    let tool = Tool(name: .rauc, starts: .oneOf("h")) { record, memory in
      guard record.line.starts(with: "hello") else { return signature(of: index) }
      memory.isAnnounced = true
      return nil
    }
    let all = tools([index: tool])
    let expected = [Event.message("tool \(index)")]
    #expect(events("text\n", format: Format(of: ToolList(all))) == [])
    #expect(events("hello\ntext\n", format: Format(of: ToolList(all))) == expected)
    #expect(events("text\n", format: Format(of: ToolList(all), namedTool: .rauc)) == expected)
  }

  @Test func theRealToolsWorkBehindManyOthers() {
    let input = """
      bmaptool: info: 6% copied
      Receiving objects:  75% (9/12)
      mke2fs 1.47.0 (5-Feb-2023)
      Filesystem UUID: 0
      Allocating group tables: 1/2\u{8}\u{8}\u{8}done

      """
    let expected = events(input, format: Format(of: ToolList(Tool.all)))
    #expect(expected.count == 4)
    #expect(events(input, format: Format(of: ToolList(tools([:]) + Tool.all))) == expected)
  }
}

extension Format {
  fileprivate init(of list: ToolList, lines: Lines = .none, namedTool: Tool.Name? = nil) {
    self.init(tools: { list }, lines: lines, namedTool: namedTool)
  }
}
