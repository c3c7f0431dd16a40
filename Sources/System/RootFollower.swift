import CSystem

/// switch_root leaves a process of the initramfs in an empty root, with no /dev and no libraries.
/// This moves it into the root that init has, the first time that it wakes after that.
package final class RootFollower: Watcher {
  /// Held open, since /proc moves too.
  private var processes: File?
  private var nextLook: Seconds = 0

  package init() {
    if Boot.isInInitramfs { processes = try? File.open("/proc", O_RDONLY | O_DIRECTORY) }
  }

  package func prepare(_ turn: inout Turn) {}

  package func handle(_ turn: Turn) {
    // An animation wakes it for every frame, and needs no file.
    guard let processes, turn.isAnyReady || turn.now >= nextLook else { return }
    nextLook = turn.now + 0.15
    guard access("/dev/null", F_OK) != 0,
      let root = try? File.open("1/root", O_RDONLY | O_DIRECTORY, in: processes),
      let ours = FileStatus(path: "/"), root.status?.isSameFile(as: ours) == false
    else { return }
    if withExtendedLifetime(root, { fchdir(root.descriptor) }) == 0 { _ = chroot(".") }
    self.processes = nil
  }
}
