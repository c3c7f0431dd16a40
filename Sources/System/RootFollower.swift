import CSystem

/// switch_root leaves a process of the initramfs in an empty root, with no /dev and no libraries.
/// This moves it into the root that init has, the first time that it wakes after that.
///
/// It must be made before the switch. A child that is forked later uses its parent's.
package final class RootFollower: Watcher {
  private static let interval: Seconds = 0.15
  private static let initsRoot = "1/root"

  /// /proc, held open since it moves too. Nil once there is nothing to follow.
  package private(set) var processes: File?
  private var nextLook: Seconds = 0

  package init() {
    guard Boot.isInInitramfs else { return }
    processes = try? File.open("/proc", O_RDONLY | O_DIRECTORY)
    // A process that was put in a root of its own must stay there.
    if isApartFromInit && Path.exists("/dev/null") { processes = nil }
  }

  private var isApartFromInit: Bool {
    guard let processes, let theirs = FileStatus(path: RootFollower.initsRoot, in: processes),
      let ours = FileStatus(path: "/")
    else { return false }
    return !theirs.isSameFile(as: ours)
  }

  package func prepare(_ turn: inout Turn) {}

  package func handle(_ turn: Turn) {
    // An animation wakes it for every frame, and needs no file.
    guard processes != nil, turn.isAnyReady || turn.now >= nextLook else { return }
    nextLook = turn.now + RootFollower.interval
    guard isApartFromInit,
      let root = try? File.open(RootFollower.initsRoot, O_RDONLY | O_DIRECTORY, in: processes)
    else { return }
    if withExtendedLifetime(root, { fchdir(root.descriptor) }) == 0 { _ = chroot(".") }
    processes = nil
  }
}
