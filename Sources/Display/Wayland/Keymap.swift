import CSystem
import CXKB
import Model
import System

/// A compositor's keymap, as libxkbcommon reads it.
final class Keymap {
  /// XKB's key codes are evdev's plus this.
  private static let codeOffset: UInt32 = 8

  private let state: OpaquePointer
  /// This is nil where the system has no table of dead keys.
  private let compose: OpaquePointer?

  init(text: Mapping) throws(Failure) {
    // The compositor's keymap is complete, so the context needs none of the system's files.
    guard let context = xkb_context_new(XKB_CONTEXT_NO_DEFAULT_INCLUDES) else {
      throw Failure("cannot use libxkbcommon")
    }
    defer { xkb_context_unref(context) }
    xkb_context_set_log_level(context, XKB_LOG_LEVEL_CRITICAL)
    let keymap = xkb_keymap_new_from_buffer(
      context, text.start.assumingMemoryBound(to: CChar.self),
      text.bytes.firstIndex(of: 0) ?? text.count, XKB_KEYMAP_FORMAT_TEXT_V1,
      XKB_KEYMAP_COMPILE_NO_FLAGS)
    defer { xkb_keymap_unref(keymap) }
    guard let keymap, let state = xkb_state_new(keymap) else {
      throw Failure("cannot read the compositor's keymap")
    }
    self.state = state
    func table(for locale: String) -> OpaquePointer? {
      xkb_compose_table_new_from_locale(context, locale, XKB_COMPOSE_COMPILE_NO_FLAGS)
    }
    let locale = environment("LC_ALL") ?? environment("LANG") ?? "C"
    let deadKeys = table(for: locale) ?? table(for: "en_US.UTF-8")
    compose = deadKeys.flatMap { xkb_compose_state_new($0, XKB_COMPOSE_STATE_NO_FLAGS) }
    xkb_compose_table_unref(deadKeys)
  }

  deinit {
    xkb_state_unref(state)
    xkb_compose_state_unref(compose)
  }

  func update(_ modifiers: WaylandKeyboard.Modifiers) {
    xkb_state_update_mask(
      state, modifiers.depressed, modifiers.latched, modifiers.locked, 0, 0, modifiers.group)
  }

  /// Hands on what the key with this evdev code types, and keeps nothing of it.
  func press(_ code: UInt32, take: (Press) -> Void) {
    let key = code &+ Keymap.codeOffset
    let symbol = xkb_state_key_get_one_sym(state, key)
    // This is Shift+Tab.
    guard symbol != XKB_KEY_ISO_Left_Tab else { return take(.previous) }

    withUnsafeTemporaryAllocation(of: CChar.self, capacity: 16) { text in
      guard let start = text.baseAddress else { return }
      explicit_bzero(start, text.count)
      defer { explicit_bzero(start, text.count) }
      switch feedCompose(symbol) {
      case XKB_COMPOSE_NOTHING: xkb_state_key_get_utf8(state, key, start, text.count)
      case XKB_COMPOSE_COMPOSED: xkb_compose_state_get_utf8(compose, start, text.count)
      default: break
      }
      if text[0] == 0 { take(.other) }
      for byte in text where byte != 0 {
        take(Press(typed: UInt8(truncatingIfNeeded: byte)) ?? .other)
      }
    }
  }

  private func feedCompose(_ symbol: xkb_keysym_t) -> xkb_compose_status {
    guard let compose else { return XKB_COMPOSE_NOTHING }
    // A modifier is ignored, and must not bring the last result up again.
    let wasTaken = xkb_compose_state_feed(compose, symbol) == XKB_COMPOSE_FEED_ACCEPTED
    return wasTaken ? xkb_compose_state_get_status(compose) : XKB_COMPOSE_COMPOSING
  }
}
