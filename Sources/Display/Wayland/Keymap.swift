import CSystem
import Model
import System

/// A compositor's keymap, as libxkbcommon reads it. The library is loaded at the first key.
final class Keymap {
  private typealias Handle = OpaquePointer?
  private typealias Release = @convention(c) (Handle) -> Void

  /// XKB's key codes are evdev's plus this.
  private static let codeOffset: UInt32 = 8
  private static let textFormat: Int32 = 1
  /// This is the key symbol of Shift+Tab.
  private static let leftTab: UInt32 = 0xFE20
  /// These are the values of `xkb_compose_status`.
  private enum Composing: Int32 {
    case nothing
    case composing
    case composed
    case cancelled
  }

  private let library: SharedLibrary
  private let state: Handle
  /// This is nil where the system has no table of dead keys.
  private let compose: Handle

  init(text: Mapping) throws(Failure) {
    library = try SharedLibrary("libxkbcommon.so.0")
    let newContext: @convention(c) (Int32) -> Handle = try library.function("xkb_context_new")
    let newKeymap: @convention(c) (Handle, UnsafeRawPointer, Int, Int32, Int32) -> Handle =
      try library.function("xkb_keymap_new_from_buffer")
    let newState: @convention(c) (Handle) -> Handle = try library.function("xkb_state_new")
    let newTable: @convention(c) (Handle, UnsafePointer<CChar>, Int32) -> Handle =
      try library.function("xkb_compose_table_new_from_locale")
    let newCompose: @convention(c) (Handle, Int32) -> Handle = try library.function(
      "xkb_compose_state_new")
    let setLogLevel: @convention(c) (Handle, Int32) -> Void = try library.function(
      "xkb_context_set_log_level")
    let releaseContext: Release = try library.function("xkb_context_unref")
    let releaseKeymap: Release = try library.function("xkb_keymap_unref")
    let releaseTable: Release = try library.function("xkb_compose_table_unref")

    // The compositor's keymap is complete, so the context needs none of the system's files.
    let noDefaultIncludes: Int32 = 1
    let onlyCritical: Int32 = 10
    guard let context = newContext(noDefaultIncludes) else {
      throw Failure("cannot use libxkbcommon")
    }
    defer { releaseContext(context) }
    setLogLevel(context, onlyCritical)
    let length = text.bytes.firstIndex(of: 0) ?? text.count
    guard let keymap = newKeymap(context, text.start, length, Keymap.textFormat, 0),
      let state = newState(keymap)
    else { throw Failure("cannot read the compositor's keymap") }
    releaseKeymap(keymap)
    self.state = state
    let locale = environment("LC_ALL") ?? environment("LANG") ?? "C"
    let table = newTable(context, locale, 0) ?? newTable(context, "en_US.UTF-8", 0)
    compose = table.flatMap { newCompose($0, 0) }
    releaseTable(table)
  }

  deinit {
    (try? library.function("xkb_state_unref") as Release)?(state)
    (try? library.function("xkb_compose_state_unref") as Release)?(compose)
  }

  func update(_ modifiers: WaylandKeyboard.Modifiers) throws(Failure) {
    let update: @convention(c) (Handle, UInt32, UInt32, UInt32, UInt32, UInt32, UInt32) -> UInt32 =
      try library.function("xkb_state_update_mask")
    _ = update(
      state, modifiers.depressed, modifiers.latched, modifiers.locked, 0, 0, modifiers.group)
  }

  /// Hands on what the key with this evdev code types, and keeps nothing of it.
  func press(_ code: UInt32, take: (Press) -> Void) throws(Failure) {
    let symbolOf: @convention(c) (Handle, UInt32) -> UInt32 = try library.function(
      "xkb_state_key_get_one_sym")
    let textOf: @convention(c) (Handle, UInt32, UnsafeMutableRawPointer?, Int) -> Int32 =
      try library.function("xkb_state_key_get_utf8")
    let symbol = symbolOf(state, code &+ Keymap.codeOffset)
    guard symbol != Keymap.leftTab else { return take(.previous) }

    var text = InlineArray<16, UInt8>(repeating: 0)
    defer {
      withUnsafeMutableBytes(of: &text) {
        if let start = $0.baseAddress { explicit_bzero(start, $0.count) }
      }
    }
    switch try feedCompose(symbol) {
    case .composing, .cancelled: break
    case .nothing:
      _ = withUnsafeMutableBytes(of: &text) {
        textOf(state, code &+ Keymap.codeOffset, $0.baseAddress, $0.count)
      }
    case .composed:
      let composed: @convention(c) (Handle, UnsafeMutableRawPointer?, Int) -> Int32 =
        try library.function("xkb_compose_state_get_utf8")
      _ = withUnsafeMutableBytes(of: &text) { composed(compose, $0.baseAddress, $0.count) }
    }
    if text[0] == 0 { take(.other) }
    for index in text.indices where text[index] != 0 { take(Press(typed: text[index]) ?? .other) }
  }

  private func feedCompose(_ symbol: UInt32) throws(Failure) -> Composing {
    guard compose != nil else { return .nothing }
    let feed: @convention(c) (Handle, UInt32) -> Int32 = try library.function(
      "xkb_compose_state_feed")
    let status: @convention(c) (Handle) -> Int32 = try library.function(
      "xkb_compose_state_get_status")
    // A modifier is ignored, and must not bring the last result up again.
    let wasTaken = feed(compose, symbol) != 0
    return wasTaken ? Composing(rawValue: status(compose)) ?? .nothing : .composing
  }
}
