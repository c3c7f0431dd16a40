import Model
import System

/// Tells which tools could have printed a record, so that most records are offered to few tools.
///
/// A tool is known by its index in the list that the filter was made from. It is a *candidate* for
/// a record if it passes three tests:
///
/// 1. The line starts as `Tool.starts` says. An *alert* tool is spared this test, and so is every
///    tool if the line is redrawn or has backspaces in it.
/// 2. If the line starts as a script's line does, the tool has `resemblesScriptLine`.
/// 3. The line contains every character of `Tool.needs`.
///
/// For example, these four tools are tested against `48+0 records in`:
///
///     Tool        starts             needs   Result
///     pvBar       anything           []      The line has no brackets.
///     dd          digitOrNonASCII    /       The line has no slash.
///     ddRecords   digitOrNonASCII    +       The tool is a candidate.
///     bmaptool    oneOf("b")         %       The line starts with another character.
///
/// The first two tests are done for 64 tools at a time, with one bit for each tool. The tools are
/// therefore kept in *groups* of 64, and tool 70 is member 6 of group 1. There can be any number of
/// groups, and a search allocates nothing.
struct ToolFilter {
  /// What the filter has found out about one record, and how far it is through the candidates.
  struct Search {
    fileprivate let start: LineStart
    /// Whether only the tools that have `resemblesScriptLine` may see the line.
    fileprivate let isScriptLine: Bool
    /// The needed characters that the line contains.
    fileprivate let characters: CharacterBits
    /// The group that is being searched, which is -1 before the first.
    fileprivate var group = -1
    /// The members of that group that have passed the first two tests and await the third.
    fileprivate var pending = Members()
  }

  /// Which tools the start of a line lets through, besides the alert ones.
  fileprivate enum LineStart {
    /// The line is redrawn or has backspaces in it, so its start rules no tool out.
    case unknown
    /// The line is for the tools that can start with this byte.
    case byte(UInt8)
    /// The line starts with a whole percentage, and is for the tools that can start with anything.
    case percentage
  }

  /// A set of the tools in one group, each known by its place in the group.
  fileprivate struct Members {
    static let capacity = 64

    var bits: UInt64 = 0

    func contains(_ member: Int) -> Bool { bits & (1 &<< member) != 0 }
    mutating func insert(_ member: Int) { bits |= 1 &<< member }
    mutating func remove(_ member: Int) { bits &= ~(1 &<< member) }
    mutating func formUnion(_ other: Members) { bits |= other.bits }
    mutating func formIntersection(_ other: Members) { bits &= other.bits }

    /// Removes and returns the lowest member, or returns nil if the set is empty.
    mutating func popFirst() -> Int? {
      guard bits != 0 else { return nil }
      let member = bits.trailingZeroBitCount
      bits &= bits &- 1
      return member
    }
  }

  /// What is known about up to 64 neighbouring tools.
  private struct Group {
    var all = Members()
    var startingWithAnything = Members()
    var seeingScriptLines = Members()
    var alert = Members()
  }

  /// A set of needed characters. Each character that some tool needs is given one of the 64 bits.
  ///
  /// If more than 64 different characters are needed, the later ones share the bits of the earlier
  /// ones. A tool may then be offered a record that it rejects, but it never misses one of its own.
  fileprivate typealias CharacterBits = UInt64

  private static let byteValues = 256

  private var groups: [Group] = []
  /// For each group in turn, and each of the 256 bytes, the members that name it as a start.
  private var membersByFirstByte: [Members] = []
  /// The bit of each of the 256 bytes, which is 0 if no tool needs that byte.
  private var bitByByte = [CharacterBits](repeating: 0, count: ToolFilter.byteValues)
  /// The characters that each tool needs.
  private var needsByTool: [CharacterBits] = []
  /// How many different characters have been given a bit.
  private var neededCharacterCount = 0

  /// If this is false, no line can be a script's, so every tool passes the second test.
  var readsScriptLines: Bool

  /// Creates a filter in which no tool is alert.
  init(_ tools: [Tool], readsScriptLines: Bool) {
    self.readsScriptLines = readsScriptLines
    for (index, tool) in tools.enumerated() {
      let (group, member) = ToolFilter.place(of: index)
      if group == groups.count {
        groups.append(Group())
        membersByFirstByte += [Members](repeating: Members(), count: ToolFilter.byteValues)
      }
      groups[group].all.insert(member)
      if tool.resemblesScriptLine { groups[group].seeingScriptLines.insert(member) }
      switch tool.starts {
      case .onlyRedrawn: break
      case .anything: groups[group].startingWithAnything.insert(member)
      case .byte(let byte): membersByFirstByte[ToolFilter.slot(of: byte, in: group)].insert(member)
      case let start:
        for byte in UInt8.min...UInt8.max where start.includes(byte) {
          membersByFirstByte[ToolFilter.slot(of: byte, in: group)].insert(member)
        }
      }
      needsByTool.append(assignBits(to: tool.needs))
    }
  }

  /// Sets whether a tool is alert, which means that it sees a line however the line starts.
  mutating func setAlert(_ isAlert: Bool, forTool index: Int) {
    let (group, member) = ToolFilter.place(of: index)
    if isAlert {
      groups[group].alert.insert(member)
    } else {
      groups[group].alert.remove(member)
    }
  }

  /// Examines a record. `nextCandidate(in:)` then gives its candidates.
  @_optimize(speed)
  func search(for record: Record) -> Search {
    var line = record.line
    line.skipSpaces()
    let start: LineStart
    if record.isDrawnInPlace {
      start = .unknown
    } else if record.line.startsWithWholePercentage && line.next != UInt8(ascii: "0") {
      // A script's `42% Writing` is common, and no tool that starts with a digit opens its run like
      // that. The exception is Mender, whose scale starts with `0%`.
      start = .percentage
    } else {
      start = .byte(line.next)
    }
    let isScriptLine = readsScriptLines && !record.isEdited && line.startsAsScriptLine
    var characters: CharacterBits = 0
    line.skip { byte in
      characters |= bitByByte[Int(byte)]
      return true
    }
    return Search(start: start, isScriptLine: isScriptLine, characters: characters)
  }

  /// Returns the index of the next candidate in rising order, or nil if there are no more.
  @_optimize(speed)
  func nextCandidate(in search: inout Search) -> Int? {
    while true {
      while let member = search.pending.popFirst() {
        let index = search.group * Members.capacity + member
        if hasNeededCharacters(search, forTool: index) { return index }
      }
      guard search.group + 1 < groups.count else { return nil }
      search.group += 1
      search.pending = membersPassingStartTests(search)
    }
  }

  /// Whether a tool passes the second and third tests, which are all that an alert tool must pass.
  func admitsWhateverTheStart(tool index: Int, in search: Search) -> Bool {
    let (group, member) = ToolFilter.place(of: index)
    if search.isScriptLine && !groups[group].seeingScriptLines.contains(member) { return false }
    return hasNeededCharacters(search, forTool: index)
  }

  /// Returns the members of the search's current group that pass the first two tests.
  @inline(__always)
  private func membersPassingStartTests(_ search: Search) -> Members {
    let group = groups[search.group]
    var members =
      switch search.start {
      case .unknown: group.all
      case .byte(let byte): membersByFirstByte[ToolFilter.slot(of: byte, in: search.group)]
      case .percentage: Members()
      }
    members.formUnion(group.startingWithAnything)
    members.formUnion(group.alert)
    if search.isScriptLine { members.formIntersection(group.seeingScriptLines) }
    return members
  }

  @inline(__always)
  private func hasNeededCharacters(_ search: Search, forTool index: Int) -> Bool {
    needsByTool[index] & ~search.characters == 0
  }

  /// Gives a bit to each of `characters` that has none yet, and returns the bits of them all.
  private mutating func assignBits(to characters: String) -> CharacterBits {
    var bits: CharacterBits = 0
    for byte in characters.utf8 {
      if bitByByte[Int(byte)] == 0 {
        bitByByte[Int(byte)] = 1 &<< (neededCharacterCount % CharacterBits.bitWidth)
        neededCharacterCount += 1
      }
      bits |= bitByByte[Int(byte)]
    }
    return bits
  }

  private static func place(of index: Int) -> (group: Int, member: Int) {
    (index / Members.capacity, index % Members.capacity)
  }

  /// Returns an index into `membersByFirstByte`.
  private static func slot(of byte: UInt8, in group: Int) -> Int {
    group * byteValues + Int(byte)
  }
}

extension Cursor {
  /// Whether the line starts with digits and a percent sign, such as `42%`.
  @inline(__always)
  fileprivate var startsWithWholePercentage: Bool {
    var line = self
    let digitCount = line.skip { $0.isDigit }
    return digitCount > 0 && line.next == UInt8(ascii: "%")
  }

  /// Whether the line starts as a script's line with a message does: `42% `, `3/8 ` or `# `.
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
