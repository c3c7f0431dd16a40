import Model
import System

// These go only between a session and its renderer.

extension Press {
  /// The presses that hold no value.
  private static var plain: [Press] {
    [.enter, .backspace, .clear, .escape, .interrupt, .next, .previous, .select, .other]
  }

  private enum Tag: UInt8 {
    case plain
    case byte
    case arrow
    case choose
    case focus
    case layer
    case page
  }

  func write(to wire: inout WireWriter) {
    func put(_ tag: Tag, _ value: some BinaryInteger) {
      wire.byte(tag.rawValue)
      wire.integer(Int64(value))
    }
    switch self {
    case .byte(let byte): put(.byte, byte)
    case .arrow(let direction): put(.arrow, direction.rawValue)
    case .choose(let index): put(.choose, index)
    case .focus(let index): put(.focus, index)
    case .page(let page): put(.page, page)
    case .layer(let layer): put(.layer, layer.rawValue)
    default: put(.plain, Press.plain.firstIndex(of: self) ?? 0)
    }
  }

  init(from wire: inout WireReader) {
    let tag = Tag(rawValue: wire.byte())
    let index = Int(UInt16(clamping: wire.integer()))
    let value = UInt8(clamping: index)
    self =
      switch tag {
      case .plain: Press.plain.dropFirst(index).first ?? .other
      case .byte: .byte(value)
      case .arrow: .arrow(Direction(rawValue: value) ?? .up)
      case .choose: .choose(index)
      case .focus: .focus(index)
      case .page: .page(index)
      case .layer: .layer(Keyboard.Layer(rawValue: value) ?? .lower)
      case nil: .other
      }
  }
}

extension Prompt {
  fileprivate func write(to wire: inout WireWriter) {
    wire.integer(number)
    question.thinned(around: focus ?? 0).write(to: &wire)
    wire.optionalCount(focus.map { Int64($0) })
    wire.indices(ticks)
    wire.integer(Int64(page))
    wire.byte(UInt8(clamping: wheelIndex))
    wire.flag(isRefused)
    wire.text(typed)
    wire.integer(Int64(length))
    wire.flag(isPreselected)
    if case .running(let until) = countdown {
      wire.flag(true)
      wire.number(until)
    } else {
      wire.flag(false)
      wire.number(countdown.left(at: 0) ?? -1)
    }
    wire.flag(isCapsLockOn)
    wire.byte(means.rawValue)
    wire.byte(layer.rawValue)
    (held ?? .other).write(to: &wire)
    wire.optionalShare(cursor?.x)
    wire.optionalShare(cursor?.y)
  }

  fileprivate init?(from wire: inout WireReader) {
    let number = wire.integer()
    guard let question = Question(from: &wire) else { return nil }
    self.init(number: number, question)
    focus = wire.optionalCount().map { Int(clamping: $0) }
    ticks = wire.indices()
    page = Int(UInt16(clamping: wire.integer()))
    wheelIndex = Int(wire.byte())
    isRefused = wire.flag()
    typed = wire.exactText()
    length = Int(UInt16(clamping: wire.integer()))
    isPreselected = wire.flag()
    let isRunning = wire.flag()
    let time = wire.number()
    if time >= 0 { countdown = isRunning ? .running(until: time) : .standing(left: time) }
    isCapsLockOn = wire.flag()
    means = Means(rawValue: wire.byte()) ?? .keyboard
    layer = Keyboard.Layer(rawValue: wire.byte()) ?? .lower
    let pressed = Press(from: &wire)
    held = pressed == .other ? nil : pressed
    let x = wire.optionalShare()
    let y = wire.optionalShare()
    if let x, let y { cursor = Spot(x, y) }
  }
}

extension Overlay {
  private enum Tag: UInt8 {
    case none
    case prompt
    case log
  }

  static func write(_ overlay: Overlay?, to wire: inout WireWriter) {
    switch overlay {
    case nil: wire.byte(Tag.none.rawValue)
    case .prompt(let prompt):
      wire.byte(Tag.prompt.rawValue)
      prompt.write(to: &wire)
    case .log(let lines):
      wire.byte(Tag.log.rawValue)
      wire.texts(lines)
    }
  }

  static func read(from wire: inout WireReader) -> Overlay? {
    switch Tag(rawValue: wire.byte()) {
    case .prompt: Prompt(from: &wire).map { .prompt($0) }
    case .log: .log(wire.texts(atMost: Limits.logLines))
    default: nil
    }
  }
}

extension TargetMap {
  func write(to wire: inout WireWriter) {
    wire.integer(prompt)
    for number in [width, height, quarterTurns, pageCount, targets.count] {
      wire.integer(Int64(number))
    }
    for target in targets {
      target.press.write(to: &wire)
      for range in [target.columns, target.rows] {
        wire.integer(Int64(range.lowerBound))
        wire.integer(Int64(range.count))
      }
    }
  }

  init(from wire: inout WireReader) {
    func small() -> Int { Int(Int16(clamping: wire.integer())) }
    func range() -> Range<Int> {
      let start = small()
      return start..<start + max(0, small())
    }
    let prompt = wire.integer()
    let width = small()
    let height = small()
    let quarterTurns = small()
    let pageCount = small()
    let targets = (0..<UInt8(clamping: small())).map { _ in
      Target(Press(from: &wire), columns: range(), rows: range())
    }
    self.init(
      prompt: prompt, width: width, height: height, quarterTurns: quarterTurns, targets: targets)
    self.pageCount = pageCount
  }
}

extension UserInput {
  private enum Tag: UInt8 {
    case key
    case pointer
    case capsLock
    case means
  }

  /// A compositor never tells of a mouse's own motion, so that is written as a lost contact.
  func write(to wire: inout WireWriter) {
    switch self {
    case .key(let press), .terminalKey(let press):
      wire.byte(Tag.key.rawValue)
      press.write(to: &wire)
    case .capsLock(let isOn):
      wire.byte(Tag.capsLock.rawValue)
      wire.flag(isOn)
    case .means(let means):
      wire.byte(Tag.means.rawValue)
      wire.byte(means.rawValue)
    case .pointer(let report):
      var spot: Spot?
      if case .to(let place) = report.motion { spot = place }
      wire.byte(Tag.pointer.rawValue)
      wire.optionalShare(spot?.x.asShare)
      wire.optionalShare(spot?.y.asShare)
      wire.flag(report.isDown)
      wire.flag(report.isFinger)
    }
  }

  init(from wire: inout WireReader) {
    switch Tag(rawValue: wire.byte()) {
    case .key, nil: self = .key(Press(from: &wire))
    case .capsLock: self = .capsLock(wire.flag())
    case .means: self = .means(Prompt.Means(rawValue: wire.byte()) ?? .keyboard)
    case .pointer:
      let x = wire.optionalShare()
      let y = wire.optionalShare()
      let motion = x.map { PointerReport.Motion.to(Spot($0, y ?? 0)) } ?? .lost
      self = .pointer(PointerReport(motion, isDown: wire.flag(), isFinger: wire.flag()))
    }
  }
}
