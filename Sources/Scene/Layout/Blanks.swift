import Graphics
import Model
import Settings
import System

/// A box that the layout keeps free for something that changes while a row is at work. What is
/// filled in never moves anything else, so a row's progress needs no new layout.
package struct Blank: Equatable {
  enum Filling: Equatable {
    /// The part of the meter that is done.
    case meter
    case percent(Font)
    case activity(Font, Block.Position)
  }

  let row: String
  let filling: Filling
  let color: Color
}

/// Fills the blanks of a layout in with how the rows stand at present.
struct BlankFiller {
  let tasks: Checklist
  let rates: [TaskRates.Rate]
  let stage: Stage

  /// Says what a row is doing, and how fast or how much.
  func activity(of row: TaskRow) -> String {
    let words = stage.settings.words
    let rate = rates.first { $0.id == row.id }.map { words.describe(rate: $0.bytesPerSecond) }
    let amount = row.value == nil ? words.amount(of: row.work) : ""
    return [row.work.message, amount, rate ?? ""].filter { !$0.isEmpty }.joined(
      separator: Layout.detailSeparator)
  }

  /// Returns `parts` without blanks, and without any that would cover no pixel.
  func fill(_ parts: [Part], with typesetter: Typesetter) -> [Part] {
    typesetter.startLayout()
    return parts.compactMap { part in
      guard case .blank(let blank) = part.kind else { return part.frame.isEmpty ? nil : part }
      guard let row = tasks.row(blank.row) else { return nil }
      let box = part.frame
      func placed(_ kind: Part.Kind, _ size: Size, _ position: Block.Position) -> Part? {
        let offset = position.offset(of: size.width, in: box.width)
        let frame = Rect(size, x: box.x + offset, y: box.y)
        return frame.isEmpty
          ? nil : Part(part.role, kind, frame: stage.isMirrored ? frame.mirrored(in: box) : frame)
      }
      func text(_ words: String, _ font: Font, _ position: Block.Position) -> Part? {
        let text = typesetter.set(words, font, width: box.width)
        return placed(.text(text, blank.color), text.size, position)
      }
      switch blank.filling {
      case .meter:
        let size = Size(Int(floorOf: Double(box.width) * row.share), box.height)
        return placed(.pill(blank.color), size, .start)
      case .percent(let font):
        return text(stage.settings.words.describe(share: row.share), font, .end)
      case .activity(let font, let position): return text(activity(of: row), font, position)
      }
    }
  }
}

extension Block {
  /// Makes a blank for one line of text.
  init(_ role: Part.Role, _ blank: Blank, width: Int, font: Font) {
    self.init([Part(role, .blank(blank), frame: Rect(Size(max(0, width), font.lineHeight)))])
  }
}
