import Model
import System

extension Question {
  private enum Tag: UInt8 {
    case text
    case confirm
    case choice
    case secret
  }

  /// The form that docs/socket.md gives. Each kind has the fields of all.
  func writePublicForm(to wire: inout WireWriter) {
    var preset: String?
    var isSilent = false
    switch kind {
    case .text(_, let text):
      wire.byte(Tag.text.rawValue)
      preset = text
    case .secret(_, let silent):
      wire.byte(Tag.secret.rawValue)
      isSilent = silent
    case .confirm: wire.byte(Tag.confirm.rawValue)
    case .choice: wire.byte(Tag.choice.rawValue)
    }
    wire.text(text)
    wire.text(detail.utf8.count <= Limits.textBytes ? detail : "")
    let listed = choices?.all.prefix(Limits.fewChoices) ?? []
    wire.byte(UInt8(listed.count))
    for choice in listed { choice.write(to: &wire) }
    wire.optionalCount(choices?.preset.map { Int64($0) })
    wire.optionalText(preset)
    wire.number(timeout ?? -1)
    wire.byte(terminals.rawValue)
    wire.flag(field?.wantsDigits ?? false)
    wire.flag(isSilent)
    wire.flag(isRetry)
  }

  /// Returns nil if the kind is unknown, or does not go with the choices or the default.
  init?(publicFormFrom wire: inout WireReader) {
    self.init(uncheckedFrom: &wire)
    guard isValid, choices?.all.count ?? 0 <= Limits.fewChoices else { return nil }
  }

  private init?(uncheckedFrom wire: inout WireReader) {
    guard let tag = Tag(rawValue: wire.byte()) else { return nil }
    let text = wire.text()
    let detail = wire.text()
    let listed = (0..<wire.byte()).map { _ in Choice(from: &wire) }
    let choices = Choices(listed, preset: wire.optionalCount().map { Int(clamping: $0) })
    let preset = wire.optionalText()
    let seconds = wire.number()
    let terminals = Terminals(rawValue: wire.byte()) ?? .askersWithoutScreen
    let field = Field(wantsDigits: wire.flag())
    let isSilent = wire.flag()
    switch tag {
    case .text: self.init(.text(field, preset: preset), text)
    case .secret: self.init(.secret(field, isSilent: isSilent), text)
    case .confirm: self.init(.confirm(choices), text)
    case .choice: self.init(.choice(choices), text)
    }
    self.detail = detail
    self.terminals = terminals
    timeout = seconds >= 0 && seconds.isFinite ? seconds : nil
    isRetry = wire.flag()
    guard self.choices != nil || choices == Choices([]), preset == nil || tag == .text else {
      return nil
    }
  }

  /// The full form is the public one, followed by what that has no room for.
  func write(to wire: inout WireWriter) {
    writePublicForm(to: &wire)
    let all = choices?.all ?? []
    wire.list(Array(all.dropFirst(Limits.fewChoices))) { $1.write(to: &$0) }
    for choice in all { wire.optional(choice.value) { $0.text($1) } }
    wire.optional(field?.pattern) { $0.text($1) }
    wire.flag(survivesEscape)
    wire.optional(choices?.ticks) { $0.indices($1) }
    wire.text(detail)
  }

  init?(from wire: inout WireReader) {
    self.init(uncheckedFrom: &wire)
    var choices = choices ?? Choices([])
    choices.all += wire.list(atMost: Limits.choices) { Choice(from: &$0) }
    for index in choices.all.indices { choices.all[index].value = wire.optional { $0.exactText() } }
    let field = Field(
      wantsDigits: field?.wantsDigits ?? false, pattern: wire.optional { $0.exactText() })
    survivesEscape = wire.flag()
    choices.ticks = wire.optional { $0.indices() }
    detail = String(displayableTable: wire.takeCounted(), limit: Limits.detailBytes)
    switch kind {
    case .text(_, let preset): kind = .text(field, preset: preset)
    case .secret(_, let isSilent): kind = .secret(field, isSilent: isSilent)
    case .confirm: kind = .confirm(Choices(choices.all, preset: choices.preset))
    case .choice: kind = .choice(choices)
    }
    guard isValid else { return nil }
  }

  /// This question with only as much as can be drawn around the choice `focus`.
  func thinned(around focus: Int) -> Question {
    guard case .choice(var choices) = kind else { return self }
    for index in choices.all.indices {
      if abs(index - focus) > Limits.fewChoices { choices.all[index] = Choice("") }
      choices.all[index].value = nil
    }
    var thinned = self
    thinned.kind = .choice(choices)
    return thinned
  }
}

extension WireWriter {
  /// Writes the indices of some choices.
  mutating func indices(_ indices: [Int]) { list(indices) { $0.integer(Int64($1)) } }
}

extension WireReader {
  mutating func indices() -> [Int] { list(atMost: Limits.choices) { Int(clamping: $0.integer()) } }
}

extension Choice {
  fileprivate func write(to wire: inout WireWriter) {
    wire.text(text)
    wire.flag(isDestructive)
  }

  fileprivate init(from wire: inout WireReader) {
    self.init(wire.text(limit: Limits.choiceBytes))
    isDestructive = wire.flag()
  }
}

// An answer is the one response that is not a `Response`, because it may hold a secret. That is
// sent from its page and received into one, and is never put into an array.
extension Answer {
  private enum Tag: UInt8 {
    case chosen
    case typed
    case cancelled
    case timedOut
    case unasked
    case ticked
  }

  /// This is the first byte of the response, in the same series as `Response`'s.
  private static let responseTag: UInt8 = 6
  /// This is the first byte of the request by which `vitrine answer` gives a text.
  package static let requestTag: UInt8 = 9

  /// The packet's bytes, apart from a typed text, which must follow them straight from its page.
  package var head: [UInt8] {
    func head(_ tag: Tag) -> [UInt8] { [Answer.responseTag, tag.rawValue] }
    var wire = WireWriter()
    if case .ticked(let indices) = self { wire.indices(indices) }
    return switch self {
    case .typed: head(.typed)
    case .ticked: head(.ticked) + wire.bytes
    // The public form has too few choices to need the second byte.
    case .chosen(let index):
      head(.chosen) + [UInt8(truncatingIfNeeded: index)]
        + (index > 255 ? [UInt8(clamping: index >> 8)] : [])
    case .cancelled: head(.cancelled)
    case .timedOut: head(.timedOut)
    case .unasked(let reason): head(.unasked) + reason.utf8
    }
  }

  /// Reads an answer, and wipes its text in the packet. Returns nil for any other response.
  package init?(wiping packet: ArraySlice<UInt8>) {
    var wire = WireReader(packet)
    guard wire.byte() == Answer.responseTag else { return nil }
    switch Tag(rawValue: wire.byte()) {
    case .chosen: self = .chosen(Int(wire.byte()) + Int(wire.byte()) << 8)
    case .ticked: self = .ticked(wire.indices())
    case .cancelled: self = .cancelled
    case .timedOut: self = .timedOut
    case .unasked, nil: self = .unasked(String(bytes: wire.remainder()).displayable())
    case .typed:
      do {
        self = .typed(try LockedText(wiping: wire.remainder()))
      } catch {
        self = .unasked(Failure("cannot take the answer", error).message)
      }
    }
  }
}
