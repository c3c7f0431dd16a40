/// The tools of a format, with the tables that follow from them.
///
/// Making the tables takes longer than reading a short message, so all decoders of a format share
/// them.
struct ToolList: Sendable {
  let tools: [Tool]
  let filter: ToolFilter
  /// For each tool, the index of its program. A program may print several shapes of record.
  private(set) var programIndices: [Int] = []
  private(set) var programCount = 0

  init(_ tools: [Tool]) {
    self.tools = tools
    filter = ToolFilter(tools, readsScriptLines: true)
    for index in tools.indices {
      let sibling = tools[..<index].lastIndex { $0.name == tools[index].name }
      programIndices.append(sibling.map { programIndices[$0] } ?? programCount)
      if sibling == nil { programCount += 1 }
    }
  }
}
