import Model
import System

/// The choices of a question. A barcode scanner is a keyboard too, so these rules tell its keys from a
/// person's:
///
///     keys on the screen                  do
///     an arrow, Enter                     choose
///     Tab, Enter                          choose, but a destructive choice only at a person's pace
///     one letter, Enter                   choose the harmless choice that starts with that letter
///     Space                               ticks, but a destructive choice only at a person's pace
///     more characters, with Tab or Enter  nothing, and the focus goes back to where it was
struct Chooser {
  /// What the keys since the last pause have been.
  private enum Run {
    case moves
    case tab
    /// One character, which has moved the focus.
    case shortcut
    /// Spaces, which have ticked.
    case ticks
    case scan
    /// A scan that has had its Enter. It may have more lines.
    case endedScan
  }

  /// Characters that are further apart than this are not one run.
  private static let pause: Seconds = 1
  /// A scanner is quicker than this from one key to the next.
  private static let personsPace: Seconds = 0.3

  private let question: Question
  private let choices: Choices
  private var run = Run.moves
  private var lastKeyAt = -Seconds.infinity
  private var focusBeforeRun: Int?
  private var ticksBeforeRun: [Int] = []
  /// What has been typed on a terminal. It may be a passphrase that was meant for something else.
  private let spelled: LockedText

  init(_ question: Question, _ choices: Choices, _ prompt: inout Prompt) throws(Failure) {
    self.question = question
    self.choices = choices
    spelled = try attempt("hold an answer", LockedText())
    prompt.focus = choices.firstFocus
    prompt.ticks = choices.ticks ?? []
  }

  private func isHarmless(_ index: Int?) -> Bool { index != nil && !choices.isDestructive(index) }

  // MARK: On the screen

  mutating func take(_ press: Press, at now: Seconds, targets: TargetMap?, _ prompt: inout Prompt)
    -> Answer?
  {
    let gap = now - lastKeyAt
    lastKeyAt = now
    if gap >= (run == .endedScan ? Chooser.personsPace : Chooser.pause) {
      run = .moves
      focusBeforeRun = prompt.focus
      ticksBeforeRun = prompt.ticks
    }
    let isScan = run == .scan || run == .endedScan
    switch press {
    case .byte(UInt8(ascii: " ")) where question.takesSeveral:
      let isHasty =
        gap < Chooser.personsPace
        && (run == .shortcut || (run == .tab && !isHarmless(prompt.focus)))
      guard !isScan && !isHasty else { return undoRun(&prompt) }
      if let focus = prompt.focus { tick(focus, &prompt) }
      run = .ticks
    case .byte(let byte):
      let wanted =
        run == .shortcut || isScan || (run == .ticks && gap < Chooser.personsPace)
        ? nil : shortcut(byte, after: prompt.focus)
      guard let wanted else { return undoRun(&prompt) }
      prompt.focus = wanted
      run = .shortcut
    case .next where isScan || run == .shortcut, .previous where isScan: return undoRun(&prompt)
    case .next, .previous:
      prompt.focus = neighbour(of: prompt.focus, press.step, wraps: true)
      run = .tab
    case .arrow where isScan && gap < Chooser.personsPace: break
    case .arrow(let direction):
      prompt.focus = moved(prompt.focus, direction, targets)
      run = .moves
      ticksBeforeRun = prompt.ticks
    case .enter where isScan: run = .endedScan
    case .enter where question.takesSeveral: return .ticked(prompt.ticks)
    case .enter where run == .tab && gap < Chooser.personsPace && !isHarmless(prompt.focus):
      _ = undoRun(&prompt)
      run = .endedScan
    case .enter, .select: return prompt.focus.flatMap { choose($0, &prompt) }
    case .choose(let index): return choose(index, &prompt)
    case .focus(let index): if choices.all.indices.contains(index) { prompt.focus = index }
    case .backspace, .clear, .escape, .interrupt, .layer, .page, .other: break
    }
    return nil
  }

  private mutating func choose(_ index: Int, _ prompt: inout Prompt) -> Answer? {
    guard question.takesSeveral else {
      return choices.all.indices.contains(index) ? .chosen(index) : nil
    }
    tick(index, &prompt)
    ticksBeforeRun = prompt.ticks
    return index == choices.all.count ? .ticked(prompt.ticks) : nil
  }

  private func tick(_ index: Int, _ prompt: inout Prompt) {
    let ticks = prompt.ticks
    prompt.ticks = choices.all.indices.filter { ticks.contains($0) != ($0 == index) }
  }

  private mutating func undoRun(_ prompt: inout Prompt) -> Answer? {
    run = .scan
    prompt.focus = isHarmless(focusBeforeRun) ? focusBeforeRun : choices.firstFocus
    prompt.ticks = ticksBeforeRun
    return nil
  }

  private func shortcut(_ byte: UInt8, after focus: Int?) -> Int? {
    let letter = String(bytes: [byte]).asciiLowercased
    let count = choices.all.count
    let starting = (1...count).map { ((focus ?? -1) + $0) % count }.first {
      isHarmless($0) && choices.all[$0].name.asciiLowercased.starts(withText: letter)
    }
    // The screen lists no numbers.
    let named = question.isConfirmation ? question.choice(namedBy: letter) : nil
    return starting ?? (isHarmless(named) ? named : nil)
  }

  private func neighbour(of focus: Int?, _ step: Int, wraps: Bool) -> Int {
    let count = choices.stopCount
    guard let focus else { return 0 }
    return wraps ? (focus + step + count) % count : (focus + step).clamped(to: 0...count - 1)
  }

  /// At the edge of a page, and where nothing is known of the layout, an arrow steps along the list.
  private func moved(_ focus: Int?, _ direction: Press.Direction, _ targets: TargetMap?) -> Int {
    guard let focus else { return 0 }
    if let next = targets?.choice(direction, of: focus) { return next }
    let isSideways = direction == .left || direction == .right
    // In a mirrored row, a step along the list would go against the arrow.
    let isInRow = [.left, .right].contains { targets?.choice($0, of: focus) != nil }
    guard !(isSideways && isInRow) else { return focus }
    return neighbour(of: focus, Press.arrow(direction).step, wraps: false)
  }

  // MARK: On a terminal

  /// A word that names no choice is asked for again, and never takes the default.
  mutating func spell(_ press: Press, at now: Seconds, _ prompt: inout Prompt) -> Answer? {
    defer { prompt.typed = String(bytes: spelled.bytes) }
    let followsRefusal = run == .endedScan && now - lastKeyAt < Chooser.personsPace
    lastKeyAt = now
    switch press {
    case .byte(let byte):
      if spelled.byteCount == 0 { run = followsRefusal ? .scan : .moves }
      spelled.append(byte)
      prompt.isRefused = false
    case .backspace: spelled.removeLastCharacter()
    case .clear: spelled.removeAll()
    case .enter where spelled.byteCount > 0:
      var chosen = choices(spelledAs: String(bytes: spelled.bytes).trimmed)
      // This is a later line of a scan.
      if run == .scan && chosen?.allSatisfy(isHarmless) != true { chosen = nil }
      prompt.isRefused = chosen == nil
      spelled.removeAll()
      run = .endedScan
      return question.takesSeveral ? chosen.map { .ticked($0) } : chosen?.first.map { .chosen($0) }
    case .enter where question.takesSeveral: return followsRefusal ? nil : .ticked(prompt.ticks)
    case .enter:
      return isHarmless(prompt.focus) && !followsRefusal ? prompt.focus.map { .chosen($0) } : nil
    // A Tab is then a part of the word, which names nothing.
    case .next where spelled.byteCount > 0: spelled.append(UInt8(ascii: "?"))
    case .next, .previous, .arrow:
      guard spelled.byteCount == 0 && !followsRefusal && !question.takesSeveral else { break }
      let count = choices.all.count
      let inTurn = (1...count).map { ((prompt.focus ?? 0) + press.step * $0 + count) % count }
      prompt.focus = inTurn.first(where: isHarmless) ?? prompt.focus
    case .select, .choose, .focus, .escape, .interrupt, .layer, .page, .other: break
    }
    return nil
  }

  /// Several choices are set off by commas or spaces, and a dash stands for none.
  private func choices(spelledAs line: String) -> [Int]? {
    if let one = choice(spelledAs: line) { return [one] }
    guard question.takesSeveral else { return nil }
    if line == "-" { return [] }
    let found = line.fields(separatedBy: line.contains(text: ",") ? "," : " ").map(
      choice(spelledAs:))
    return found.isEmpty || found.contains(nil) ? nil : choices.all.indices.filter(found.contains)
  }

  private func choice(spelledAs word: String) -> Int? {
    guard question.isConfirmation else {
      return (choices.areNumbered ? choices.index(ofNumber: word) : nil)
        ?? choices.index(ofName: word)
    }
    let short = question.choice(namedBy: word)
    return choices.index(ofName: word) ?? (isHarmless(short) ? short : nil)
  }
}
