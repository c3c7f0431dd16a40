import CSystem
import System

/// Lets in a successor that draws on a card's emulated framebuffer device.
///
/// After a hand-over, the card goes on showing our buffer, and most programs that draw through
/// fbdev do nothing that would change that.
struct FbdevSuccessor {
  private enum Sighting {
    case none
    /// A program has the device open, but may only be asking it something.
    case opened
    /// A program has drawn, or has had the device open from one check to the next.
    case certain
  }

  private let path: String
  private var events: FileEvents
  private var sighting = Sighting.none

  init?(path: String) {
    let mask = UInt32(IN_OPEN | IN_MODIFY | IN_CLOSE_WRITE | IN_CLOSE_NOWRITE)
    guard let events = FileEvents(), events.watch(path, for: mask) != nil else { return nil }
    self.path = path
    self.events = events
  }

  /// Has the card show the device, if a program has begun to use it. This is to be called often.
  mutating func check() {
    let wasOpen = sighting == .opened
    let news = events.read()
    for event in news where sighting != .certain {
      if event.mask & UInt32(IN_OPEN) != 0 {
        sighting = .opened
      } else {
        sighting = event.mask & UInt32(IN_CLOSE_NOWRITE) != 0 ? .none : .certain
      }
    }
    guard sighting == .certain || (wasOpen && news.isEmpty) else { return }
    sighting = .none
    if let file = try? File.open(path, O_RDONLY) { Framebuffer.bringToFront(file) }
  }
}
