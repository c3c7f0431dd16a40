import CSystem
import Display
import Graphics
import Settings
import System

// The renderer as a process of its own.
extension Renderer {
  /// The whole life of a renderer process, which starts with all signals blocked.
  package static func run(_ configuration: Configuration, link: File, root: RootFollower) -> Int32 {
    // Signals to the job's group are for the parent, which ends us in good order.
    setpgid(0, 0)
    Signals.unblock(Signals.faults)
    // It may stay after its parent, and must pin no mount then.
    _ = chdir("/")
    Descriptors.silence([STDIN_FILENO, STDOUT_FILENO])
    Descriptors.closeAll(except: [link] + [root.processes].compactMap { $0 })
    // When memory runs out, the picture goes before the job does.
    _ = try? File.open("/proc/self/oom_score_adj", O_WRONLY).write(some: Array("1000".utf8)[...])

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
    while !renderer.isFinished { turn.run(watchers) }
    return 0
  }

  /// switch_root deletes the initramfs, and a renderer may start or find its display after that.
  package static func keepFilesOfInitramfs(for settings: Settings) {
    let paths = settings.assetPaths
    if !paths.isEmpty && Boot.isInInitramfs { Asset.keep(paths) }
  }
}
