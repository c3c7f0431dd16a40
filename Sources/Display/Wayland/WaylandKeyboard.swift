import CSystem
import Model
import System

/// A seat's keyboard. On Wayland, the keymap and the repeating of keys are the client's work.
final class WaylandKeyboard {
  struct Modifiers {
    var depressed: UInt32 = 0
    var latched: UInt32 = 0
    var locked: UInt32 = 0
    var group: UInt32 = 0
  }

  /// Lock is the second of XKB's eight real modifiers in every keymap.
  private static let capsLockMask: UInt32 = 2
  private static let largestKeymap = 1 << 20

  private let keyboard: Proxy
  private var keymapText: Mapping?
  private var keymap: Keymap?
  private var modifiers = Modifiers()
  private var repeatDelay: Seconds = 0.6
  private var repeatInterval: Seconds = 0.04
  private var heldCode: UInt32?
  private(set) var nextRepeat = Seconds.infinity

  init(_ keyboard: Proxy) { self.keyboard = keyboard }

  var isCapsLockOn: Bool { modifiers.locked & WaylandKeyboard.capsLockMask != 0 }

  /// `take` is nil while no key is wanted.
  func receive(_ event: WaylandEvent, take: ((UserInput) -> Void)?) {
    switch keyboard.decode(event) {
    case .keymap(let file, let size):
      keymap = nil
      let count = min(Int(clamping: size), WaylandKeyboard.largestKeymap)
      keymapText = try? Mapping.reading(file, count: count)
    case .modifiers(let new):
      modifiers = new
      take?(.capsLock(isCapsLockOn))
    case .repeating(let rate, let delay):
      repeatDelay = rate > 0 ? Seconds(delay) / 1000 : .infinity
      repeatInterval = 1 / Seconds(max(1, rate))
    case .key(let code, let isDown):
      if !isDown && code == heldCode { stopRepeating() }
      if isDown, let take {
        press(code, repeatingAt: monotonicTime() + repeatDelay, take: take)
      }
    case .left: stopRepeating()
    default: break
    }
  }

  func stopRepeating() {
    heldCode = nil
    nextRepeat = .infinity
  }

  func repeatKey(at now: Seconds, take: (UserInput) -> Void) {
    if let heldCode, now >= nextRepeat {
      press(heldCode, repeatingAt: now + repeatInterval, take: take)
    }
  }

  private func press(_ code: UInt32, repeatingAt time: Seconds, take: (UserInput) -> Void) {
    stopRepeating()
    func give(_ press: Press) {
      take(.key(press))
      // A key that ends a prompt must not go on to answer the next.
      guard ![.enter, .escape, .interrupt, .other, .byte(UInt8(ascii: " "))].contains(press) else {
        return
      }
      heldCode = code
      nextRepeat = time
    }
    let plain = WaylandKeyboard.press(withoutKeymap: Int32(clamping: code))
    if case .arrow = plain { return give(plain) }
    do throws(Failure) {
      guard let keymapText else { return give(plain) }
      if keymap == nil { keymap = try Keymap(text: keymapText) }
      keymap?.update(modifiers)
      keymap?.press(code, take: give)
    } catch {
      if plain == .other { warnOnce("the keyboard cannot type text: " + error.message) }
      give(plain)
    }
  }

  /// These keys are the same in every layout.
  private static func press(withoutKeymap code: Int32) -> Press {
    switch code {
    case KEY_UP: .arrow(.up)
    case KEY_DOWN: .arrow(.down)
    case KEY_LEFT: .arrow(.left)
    case KEY_RIGHT: .arrow(.right)
    case KEY_ENTER, KEY_KPENTER: .enter
    case KEY_TAB: .next
    case KEY_ESC: .escape
    case KEY_BACKSPACE: .backspace
    default: .other
    }
  }
}
