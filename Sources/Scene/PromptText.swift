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
  private let words: Settings.Words

  package init(_ words: Settings.Words) { self.words = words }

  package func heading(of question: Question) -> [String] {
    func clean(_ text: String) -> String { text.displayable() }
    var lines = [question.isRetry ? words.wrongTry : "", question.text, question.detail]
      .flatMap { $0.fields(separatedBy: "\n") }.map(clean)
    let names = question.choices.map { clean($0.name) + ($0.isDestructive ? " (!)" : "") }
    if question.kind == .confirm {
      lines.append("  \(names[Question.yes]) / \(names[Question.no])")
    }
    guard question.kind == .choice else { return lines }
    for (index, choice) in question.choices.enumerated() {
      lines.append(
        "  \(index + 1)) \(names[index])" + (choice.note.isEmpty ? "" : " - " + clean(choice.note)))
    }
    return lines
  }

  package func line(of prompt: Prompt, at time: Seconds, columns: Int) -> String {
    let question = prompt.question
    var line = prompt.countdown.left(at: time).map { "(\(Int(floorOf: $0.rounded(.up)))) " } ?? ""
    let offered =
      question.isTyped
      ? (prompt.isPreselected ? prompt.typed : nil) : question.choices[prompt.focus].name
    if let offered { line += "[\(TextView.cut(offered.displayable(), toColumns: columns / 2))] " }
    line += "> "
    let room = max(0, columns - 1 - line.unicodeScalars.count)
    if question.kind == .secret {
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
