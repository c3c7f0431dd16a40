import CSystem
import Input
import Model
import Scene
import System

/// A terminal on which the open prompt is asked. It never waits for the terminal.
final class PromptTerminal {
  let keys: KeyTerminal
  private let text: PromptText
  private var unwritten: ArraySlice<UInt8> = []
  /// The line that was last written, or nil if the question has not been written.
  private var line: String?

  init(_ keys: KeyTerminal, text: PromptText) {
    self.keys = keys
    self.text = text
  }

  deinit {
    guard line != nil else { return }
    unwritten += TextOutput.eraseLine.utf8
    writeSome()
  }

  var isBlocked: Bool { !unwritten.isEmpty }

  /// Writes the question once, and then redraws the line of the answer whenever that has changed.
  func show(_ prompt: Prompt, at now: Seconds) {
    let new = text.line(of: prompt, at: now, columns: keys.columns)
    if unwritten.isEmpty && new != line {
      let heading = line == nil ? text.heading(of: prompt.question).map { $0 + "\r\n" } : []
      unwritten += (TextOutput.eraseLine + heading.joined() + new).utf8
      line = new
    }
    writeSome()
  }

  private func writeSome() {
    guard !unwritten.isEmpty, keys.file.wait(for: .writing, atMost: 0) else { return }
    let count = Signals.whileBlocked { try? keys.file.write(briefly: unwritten) }
    unwritten = unwritten.dropFirst(count ?? unwritten.count)
  }
}
