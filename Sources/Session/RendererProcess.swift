import CSystem
import Renderer
import System
import Wire

/// One renderer, and the socket to it. Nothing here ever waits for it.
final class RendererProcess {
  let link: File
  private let child: Child?
  /// With `--no-fork`, it runs in this process's loop.
  let inline: Renderer?
  private var packet = [UInt8](roomFor: 4096)
  private(set) var hasHungUp = false

  init(_ configuration: Renderer.Configuration, root: RootFollower) throws(Errno) {
    let (ours, theirs) = try Socket.pair()
    link = ours
    guard configuration.forks else {
      child = nil
      inline = Renderer(configuration, link: theirs)
      return
    }
    inline = nil
    // What start-up left in the heap would otherwise count in both processes.
    returnFreeMemory()
    child = try Child.fork { Renderer.run(configuration, link: theirs, root: root) }
  }

  var processorTime: Seconds? { child?.processorTime }

  /// An order that is lost leaves the renderer silent, and the session deals with that.
  func tell(_ order: Order, image: File?) {
    _ = try? link.send(packet: order.bytes, passing: image)
  }

  func nextReply() -> Reply? {
    let result = link.receivePacket(into: &packet)
    if case .hungUp = result { hasHungUp = true }
    guard case .packet(let bytes, _) = result else { return nil }
    return Reply(bytes)
  }

  /// How it has ended, if it has.
  func end() -> RendererEnd? {
    if let inline { return inline.isFinished ? .exited(status: 0) : nil }
    switch try? child?.change() {
    case .exited(let status): return .exited(status: status)
    case .killed(let signal): return .killed(signal: signal)
    case .stopped: return .stopped
    case nil: return nil
    }
  }

  func dismiss() {
    child?.send(signal: SIGTERM)
    inline?.dismiss()
  }

  func kill() { child?.killAndCollect() }
}
