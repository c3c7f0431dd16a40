import CSystem
import Client
import System

/// Makes a listener's files again when a mount has hidden them, as a fresh /run does.
struct PlaceKeeper {
  /// switch_root enters the new root only after its last mount, so each mount gets a second look.
  private static let secondLookDelay: Seconds = 0.2

  private let place: ListenerPlace
  /// This file signals each change of the mounts.
  private let mounts = try? File.open("/proc/self/mountinfo", O_RDONLY)
  /// The root folder of the initramfs, if the listener has started in one.
  private let initramfs = Boot.isInInitramfs ? FileStatus(path: "/") : nil
  private var secondLook = Seconds.infinity

  init(_ place: ListenerPlace) { self.place = place }

  func prepare(_ turn: inout Turn) {
    turn.watch(mounts, for: .change)
    turn.wake(at: secondLook)
  }

  /// Returns new files if the mounts have changed so that the place has none of the `known` ones.
  mutating func renew(_ turn: Turn, known: [ListenerFiles]) -> ListenerFiles? {
    let hasChanged = turn.isReady(mounts, for: .change)
    guard hasChanged || turn.now >= secondLook else { return nil }
    secondLook = hasChanged ? turn.now + PlaceKeeper.secondLookDelay : .infinity
    guard !known.contains(where: { $0.areAt(place.address) }), !isInInitramfs else { return nil }
    return try? ListenerFiles(place)
  }

  /// While /run is being moved to the real root, its path leads to the bare initramfs, which is
  /// about to be deleted.
  private var isInInitramfs: Bool {
    let folders = Path.folders(above: place.address.fifo)
    guard let initramfs, let nearest = folders.compactMap({ FileStatus(path: $0) }).first else {
      return false
    }
    return nearest.isOnSameFileSystem(as: initramfs)
  }
}
