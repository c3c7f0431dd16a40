import Model
import System

/// The pages of a long detail on the screen. Nobody can agree to a text before its last page.
struct Pages {
  /// The press that has turned to the last page must not answer too, if it is repeated.
  private static let deafTime: Seconds = 0.5

  /// When the next page comes by itself, or infinity if the person can turn them.
  private(set) var nextTurn = Seconds.infinity
  private var deafUntil = -Seconds.infinity
  private var count = 1

  /// Turns the page if that is due.
  mutating func advance(to now: Seconds, targets: TargetMap?, _ prompt: inout Prompt) {
    noteCount(of: targets, at: now, &prompt)
    // The buttons of a field are busy picking characters.
    let canTurn =
      prompt.means != .nothing && !(prompt.means == .buttons && prompt.question.field != nil)
    guard count > 1 && !canTurn else {
      nextTurn = .infinity
      return
    }
    if now >= nextTurn { prompt.page = (prompt.page + 1) % count }
    if now >= nextTurn || nextTurn == .infinity { nextTurn = now + Limits.timeOfPage }
  }

  /// Returns whether the pages have used the press up.
  mutating func take(_ press: Press, targets: TargetMap?, at now: Seconds, _ prompt: inout Prompt)
    -> Bool
  {
    noteCount(of: targets, at: now, &prompt)
    guard count > 1 || now < deafUntil else { return false }
    let question = prompt.question
    let page = min(prompt.page, count - 1)
    let isLast = page == count - 1
    // Yes and No are on every page, unless their labels are so long that they are a list too.
    let hasYesAndNo =
      question.isConfirmation
      && [.left, .right].contains { targets?.choice($0, of: Choices.no) != nil }
    // On the last page, a list takes the arrows, up to its first choice.
    let isList = question.choices != nil && !hasYesAndNo
    switch press {
    case .page(let wanted): turn(to: wanted, at: now, &prompt)
    case .arrow(.down) where !(isList && isLast): turn(to: page + 1, at: now, &prompt)
    case .arrow(.up) where !(isList && isLast && prompt.focus ?? 0 > 0):
      turn(to: page - 1, at: now, &prompt)
    case .enter, .select, .choose:
      let declines =
        hasYesAndNo
        && (press == .choose(Choices.no)
          || (press != .choose(Choices.yes) && prompt.focus == Choices.no))
      guard question.choices != nil else { return false }
      if now < deafUntil { return true }
      guard !isLast && !declines else { return false }
      turn(to: page + 1, at: now, &prompt)
    // No choice of a list can be seen yet.
    default: return isList && !isLast
    }
    return true
  }

  private mutating func turn(to page: Int, at now: Seconds, _ prompt: inout Prompt) {
    let arrives = page >= count - 1 && prompt.page < count - 1
    prompt.page = page.clamped(to: 0...count - 1)
    if arrives { arrive(at: now, &prompt) }
  }

  /// If the text gets more room, the page on the screen may become the last.
  private mutating func noteCount(of targets: TargetMap?, at now: Seconds, _ prompt: inout Prompt) {
    guard let new = targets?.pageCount else { return }
    if prompt.page < count - 1 && prompt.page >= new - 1 { arrive(at: now, &prompt) }
    count = max(1, new)
  }

  private mutating func arrive(at now: Seconds, _ prompt: inout Prompt) {
    deafUntil = now + Pages.deafTime
    // Moving to "Next page" was no deliberate act towards a destructive choice.
    if let choices = prompt.question.choices, choices.isDestructive(prompt.focus) {
      prompt.focus = choices.firstFocus
    }
  }
}
