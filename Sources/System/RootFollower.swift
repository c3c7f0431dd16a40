import CSystem

/// Moves a process of the initramfs into the real root file system after switch_root.
///
/// switch_root leaves such a process in an empty root, with no /dev and no libraries. The first
/// time that the process wakes after the switch, this watcher moves it into the root that init has.
///
/// A follower must be made before the switch. A child that is forked later uses its parent's.
package final class RootFollower: Watcher {
  /// While only timers and frames wake the loop, the roots are compared at most this often.
  private static let checkInterval: Seconds = 0.15
  /// The root folder of init, relative to /proc.
  private static let rootOfInit = "1/root"

  /// The folder /proc, which is held open because switch_root moves it too. This is nil once there
  /// is nothing to follow.
  package private(set) var processes: File?
  /// Our root when it was last looked at. It need not be looked at again while init has the same.
  private var ownRoot: FileStatus?
  private var nextCheck: Seconds = 0

  package init() {
    guard Boot.isInInitramfs else { return }
    processes = try? File.open("/proc", O_RDONLY | O_DIRECTORY)
    // A process that was put in a root of its own must stay there.
    if hasOtherRootThanInit && Path.exists("/dev/null") { processes = nil }
  }

  private var hasOtherRootThanInit: Bool {
    guard let processes, let theirs = FileStatus(path: RootFollower.rootOfInit, in: processes)
    else { return false }
    if ownRoot?.isSameFile(as: theirs) != true { ownRoot = FileStatus(path: "/") }
    return ownRoot?.isSameFile(as: theirs) == false
  }

  package func prepare(_ turn: inout Turn) {}

  package func handle(_ turn: Turn) {
    // An animation wakes the loop for every frame and needs no file, so such turns seldom check.
    guard processes != nil, turn.hasNews || turn.now >= nextCheck else { return }
    nextCheck = turn.now + RootFollower.checkInterval
    if hasOtherRootThanInit { enterRootOfInit() }
  }

  private func enterRootOfInit() {
    let path = RootFollower.rootOfInit
    guard let root = try? File.open(path, O_RDONLY | O_DIRECTORY, in: processes) else { return }
    let hasEntered = withExtendedLifetime(root) { fchdir(root.descriptor) == 0 }
    if hasEntered { _ = chroot(".") }
    processes = nil
  }
}
