import CSystem
import System

/// Lets in a successor that draws on a card's emulated framebuffer device.
///
/// After a hand-over, the card goes on showing our buffer, and most programs that draw through
/// fbdev do nothing that would change that.
struct FbdevSuccessor {
  /// What the events tell. They are all there is if /proc hides the processes of other users.
  private enum Sighting {
    case none
    /// A program has the device open, but may only be asking it something.
    case opened
    /// A program has drawn, or may have drawn through a mapping.
    case certain
  }

  private static let longestListOfMappings = 1 << 20

  private let path: String
  private var events: FileEvents
  private var sighting = Sighting.none
  /// No event tells of a program that opened the device before the hand-over.
  private var isFirstCheck = true

  init?(path: String) {
    let mask = UInt32(IN_OPEN | IN_MODIFY | IN_CLOSE_WRITE | IN_CLOSE_NOWRITE)
    guard let events = FileEvents(), events.watch(path, for: mask) != nil else { return nil }
    self.path = path
    self.events = events
  }

  /// Has the card show the device, if a program has begun to use it. This is to be called often.
  mutating func check() {
    let news = events.read()
    let hasStayedOpen = sighting == .opened && news.isEmpty
    for event in news where sighting != .certain {
      if event.mask & UInt32(IN_OPEN) != 0 {
        sighting = .opened
      } else {
        sighting = event.mask & UInt32(IN_CLOSE_NOWRITE) != 0 ? .none : .certain
      }
    }
    // The kernel merges equal events, so one program's closing can hide another's opening.
    let mustSearch = isFirstCheck || !news.isEmpty
    isFirstCheck = false
    guard sighting == .certain || hasStayedOpen || (mustSearch && FbdevSuccessor.hasWriter(path))
    else { return }
    sighting = .none
    if let file = try? File.open(path, O_RDONLY) { Framebuffer.bringToFront(file) }
    // These are the events of our own visit.
    _ = events.read()
  }

  /// Whether any process has the device mapped, or open for writing.
  static func hasWriter(_ path: String) -> Bool {
    let processes = Path.names(in: "/proc").filter { $0.number != nil }.map { "/proc/" + $0 }
    return processes.contains { isOpenForWriting(path, in: $0) || isMapped(path, in: $0) }
  }

  private static func isOpenForWriting(_ path: String, in process: String) -> Bool {
    guard let folder = try? File.open(process + "/fd", O_RDONLY | O_DIRECTORY) else { return false }
    return Path.names(in: process + "/fd").contains { name in
      // The permissions of such a link tell how the file was opened.
      guard (try? Path.target(ofLink: name, in: folder)) == path,
        let link = FileStatus(path: name, in: folder, followsLinks: false)
      else { return false }
      return link.mode & UInt32(S_IWUSR) != 0
    }
  }

  private static func isMapped(_ path: String, in process: String) -> Bool {
    let list = try? Path.read(process + "/maps", limit: FbdevSuccessor.longestListOfMappings)
    return String(bytes: list ?? []).cut(at: " \(path)\n") != nil
  }
}
