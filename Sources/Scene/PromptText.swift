import Graphics
import Model
import Settings
import System

/// A prompt as text, for a terminal. Its lines hold no control character.
///
///     Choose how to recover               the heading, which is written once
///       1) Try again
///       2) Erase everything (!)
///     (18) [Try again] > 2                the line of the answer, which is redrawn
package struct PromptText {
  /// This goes back to the start of the line, and erases it.
  package static var eraseLine: String { "\r\u{1B}[K" }

  private let words: Words

  package init(_ words: Words) { self.words = words }

  package func heading(of question: Question) -> [String] {
    func clean(_ text: String) -> String { text.displayable(limit: Limits.detailBytes) }
    var lines = [question.isRetry ? words[.wrongTry] : "", question.text, question.detail]
      .flatMap { $0.fields(separatedBy: "\n") }.map(clean)
    guard let choices = question.choices else { return lines }
    let names = choices.all.map { clean($0.name) + ($0.isDestructive ? " (!)" : "") }
    guard !question.isConfirmation else {
      return lines + ["  \(names[Choices.yes]) / \(names[Choices.no])"]
    }
    let areNumbered = choices.areNumbered
    for (index, choice) in choices.all.enumerated() {
      let note = choice.note.isEmpty ? "" : " - " + clean(choice.note)
      let box = choices.ticks.map { $0.contains(index) ? "[x] " : "[ ] " } ?? ""
      lines.append("  " + (areNumbered ? "\(index + 1)) " : "") + box + names[index] + note)
    }
    return lines
  }

  package func line(of prompt: Prompt, at time: Seconds, columns: Int) -> String {
    let question = prompt.question
    var line = prompt.countdown.left(at: time).map { "(\(Int(floorOf: $0.rounded(.up)))) " } ?? ""
    if prompt.isRefused {
      line += TextView.cut(words[.noMatch].displayable(), toColumns: columns / 2 - 10) + " "
    }
    var offered = prompt.isPreselected ? prompt.typed : nil
    if let choices = question.choices, question.takesSeveral {
      let names = prompt.ticks.map { choices.areNumbered ? String($0 + 1) : choices.all[$0].name }
      offered = names.isEmpty ? "-" : names.joined(separator: ", ")
    } else if let focus = prompt.focus, let choices = question.choices,
      !choices.all[focus].isDestructive
    {
      let name = choices.all[focus].name
      let isUnique = choices.all.count { $0.name == name } == 1
      offered = isUnique ? name : "\(focus + 1)) " + name
    }
    if let offered { line += "[\(TextView.cut(offered.displayable(), toColumns: columns / 2))] " }
    line += "> "
    let room = max(0, columns - 1 - line.unicodeScalars.count)
    if question.isSecret {
      return line + String(repeating: "*", count: min(room, prompt.length))
    }
    guard !prompt.isPreselected else { return line }
    // The end of a long text is what matters, so it is cut from its start.
    let typed = prompt.typed.unicodeScalars.filter {
      $0 == " " || !String($0).displayable().isEmpty
    }
    let backwards = TextView.cut(
      String(String.UnicodeScalarView(typed.reversed())), toColumns: room)
    return line + String(String.UnicodeScalarView(backwards.unicodeScalars.reversed()))
  }
}
