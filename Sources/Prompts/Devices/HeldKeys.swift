import CSystem
import System

/// The keys that have been down since before a prompt appeared, and that could answer it. A virtual
/// terminal repeats such a key, and nothing in its bytes tells a repeat from a press.
final class HeldKeys {
  private var keyboards: [EventDevice]

  init() {
    keyboards = EventDevice.names.compactMap { EventDevice(name: $0) }.filter(
      HeldKeys.holdsDecidingKey)
  }

  private static func holdsDecidingKey(_ keyboard: EventDevice) -> Bool {
    keyboard.heldKeys.contains { [KEY_ENTER, KEY_KPENTER, KEY_ESC].contains($0) }
  }

  func prepare(_ turn: inout Turn) {
    for keyboard in keyboards { turn.watch(keyboard.file) }
  }

  /// Closes each keyboard whose keys have been let go, and returns whether any is left.
  func isAnyStillDown() -> Bool {
    for keyboard in keyboards { keyboard.discardEvents() }
    keyboards.removeAll { !HeldKeys.holdsDecidingKey($0) }
    return !keyboards.isEmpty
  }
}
