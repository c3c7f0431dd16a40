import CSystem
import Model
import PromptMachine
import Scene
import Settings
import System

/// A terminal on which prompts are asked. It never waits for the terminal.
final class PromptTerminal {
  let keys: KeyTerminal
  let source: KeySource
  /// This is released after `keys` has given the terminal back.
  private let lock: TerminalLock?
  private let text: PromptText
  private var unwritten: ArraySlice<UInt8> = []
  /// The prompt that has been written, and its last line.
  private var shown: (number: Int64, line: String)?

  init(_ keys: KeyTerminal, as source: KeySource, lock: TerminalLock?, words: Words) {
    self.lock = lock
    self.keys = keys
    self.source = source
    text = PromptText(words)
  }

  deinit { show(nil, at: 0) }

  func prepare(_ turn: inout Turn) {
    keys.prepare(&turn)
    if !unwritten.isEmpty { turn.watch(keys.file, for: .writing) }
  }

  /// Writes a question once, and then redraws the line of the answer whenever that has changed.
  func show(_ prompt: Prompt?, at now: Seconds) {
    if shown != nil && shown?.number != prompt?.number {
      unwritten = Array(PromptText.eraseLine.utf8)[...]
      shown = nil
    }
    if let prompt, unwritten.isEmpty || shown == nil {
      let line = text.line(of: prompt, at: now, columns: keys.columns)
      let heading = shown == nil ? text.heading(of: prompt.question).map { $0 + "\r\n" } : []
      if line != shown?.line { unwritten += (PromptText.eraseLine + heading.joined() + line).utf8 }
      shown = (prompt.number, line)
    }
    guard !unwritten.isEmpty, keys.file.wait(for: .writing, atMost: 0) else { return }
    let count = Signals.whileBlocked { try? keys.file.write(briefly: unwritten) }
    unwritten = unwritten.dropFirst(count ?? unwritten.count)
    // What was typed while a long list was being written is shown now.
    if unwritten.isEmpty && prompt != nil { show(prompt, at: now) }
  }
}
