import CSystem
import Display
import Graphics
import Settings
import System

// This extension runs the renderer as a process of its own.
extension Renderer {
  /// Runs the whole life of a renderer process, and returns its exit status.
  ///
  /// The process must have just been forked, with all signals blocked. `kept` stays open for as long as
  /// the session does. `duringSession` must call its argument, which returns at the session's end and
  /// says whether that has hung up.
  package static func run(
    _ configuration: Configuration, link: File, root: RootFollower, keeping kept: File?,
    duringSession: (() -> Bool) -> Void
  ) -> Int32 {
    separateFromParent(keeping: [link] + [root.processes, kept].compactMap { $0 })
    volunteerForOutOfMemoryKill()

    let signals = try? Signals(catching: [SIGTERM, Console.leaveSignal, Console.returnSignal])
    let renderer = Renderer(configuration, link: link)
    let signalWatcher = SignalWatcher(signals) { signal in
      if signal.number == SIGTERM {
        renderer.dismiss()
      } else if signal.isFromKernel {
        renderer.switchTerminal(signal: signal.number)
      }
    }
    var turn = Turn()
    let watchers: [any Watcher] = [root, signalWatcher, renderer]
    duringSession {
      while renderer.hasSession { turn.run(watchers) }
      return renderer.isAbandoned
    }
    if let kept { close(kept.descriptor) }
    while !renderer.isFinished { turn.run(watchers) }
    return 0
  }

  /// Leaves the parent's process group and working folder, and closes its files apart from stderr
  /// and `kept`.
  private static func separateFromParent(keeping kept: [File]) {
    // Signals to the job's group are meant for the parent, which ends the renderer in good order.
    setpgid(0, 0)
    Signals.unblock(Signals.faults)
    // The renderer may outlive its parent, and must not keep a mount busy then.
    _ = chdir("/")
    Descriptors.redirectToNull([STDIN_FILENO, STDOUT_FILENO])
    Descriptors.closeAll(except: kept)
  }

  /// Asks the kernel to kill this process first when memory runs out, so that the picture goes
  /// before the job does.
  package static func volunteerForOutOfMemoryKill() {
    let highestScore = Array("1000".utf8)
    _ = try? File.open("/proc/self/oom_score_adj", O_WRONLY).write(some: highestScore[...])
  }

  /// In an initramfs, keeps the settings' fonts and images in memory.
  ///
  /// switch_root deletes those files, and a renderer may start or find its display after that.
  package static func keepFilesOfInitramfs(for settings: Settings) {
    let paths = settings.assetPaths
    if !paths.isEmpty && Boot.isInInitramfs { Asset.keep(paths.flatMap(Asset.files(at:))) }
  }
}
