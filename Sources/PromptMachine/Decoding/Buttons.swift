import CSystem
import Model
import System

/// Gives a device's few buttons their meanings, and tells short presses from long ones.
///
/// A button whose key code has a meaning keeps it. The others fill the roles that are left, in the
/// order of their codes. Where none is left to choose with, a long press chooses:
///
///     buttons                       short press             long press
///     any one                       next                    chooses
///     Up, Down                      previous, next          chooses
///     two without a meaning         next, chooses
///     three without a meaning       previous, next, chooses
package struct Buttons {
  private static let longPress: Seconds = 0.6

  private var roles: [(code: Int32, press: Press)] = []
  /// The button that is down while it is not yet known whether its press is long.
  private var waiting: Int32?
  package private(set) var deadline = Seconds.infinity

  /// `codes` are the key codes of all buttons.
  package init(codes: [Int32]) {
    var open: [Press] = codes.count >= 3 ? [.previous, .next, .select] : [.next, .select]
    let meanings = codes.count == 1 ? [] : codes.compactMap(Buttons.meaning)
    open.removeAll { meanings.contains($0) }
    for code in codes.sorted() {
      let own = codes.count == 1 ? nil : Buttons.meaning(of: code)
      roles.append((code, own ?? (open.isEmpty ? .other : open.removeFirst())))
    }
    // Enter and Power both choose, so together they can only act as a single button does.
    if !roles.contains(where: { $0.press == .next || $0.press == .previous }) {
      roles = codes.map { ($0, .next) }
    }
  }

  static func meaning(of code: Int32) -> Press? {
    switch code {
    case KEY_UP, KEY_LEFT, KEY_VOLUMEUP, KEY_PREVIOUS, KEY_PAGEUP: .previous
    case KEY_DOWN, KEY_RIGHT, KEY_VOLUMEDOWN, KEY_NEXT, KEY_PAGEDOWN, KEY_TAB: .next
    case KEY_ENTER, KEY_KPENTER, KEY_OK, KEY_SELECT, KEY_POWER: .select
    default: nil
    }
  }

  private func role(of code: Int32) -> Press? { roles.first { $0.code == code }?.press }

  package mutating func take(_ code: Int32, isDown: Bool, at now: Seconds) -> Press? {
    guard !roles.contains(where: { $0.press == .select }) else {
      return isDown ? role(of: code) : nil
    }
    if isDown {
      waiting = code
      deadline = now + Buttons.longPress
      return .other
    }
    guard waiting == code else { return nil }
    forgetPress()
    return role(of: code)
  }

  /// Makes a button that is down now count for nothing.
  package mutating func forgetPress() {
    waiting = nil
    deadline = .infinity
  }

  /// Returns the press of a button that has been held long enough.
  package mutating func advance(to now: Seconds) -> Press? {
    guard now >= deadline else { return nil }
    forgetPress()
    return .select
  }
}
