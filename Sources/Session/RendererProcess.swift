import CSystem
import Input
import Model
import Renderer
import SessionMachine
import System
import Wire

/// One renderer, and the socket to it. Nothing here ever waits for the renderer to answer.
final class RendererProcess {
  let link: File
  private let child: Child
  private var packet = [UInt8](roomFor: 4096)
  private(set) var hasHungUp = false

  init(_ configuration: Renderer.Configuration, root: RootFollower, guarding lines: UnreadLines?)
    throws(Errno)
  {
    let (ours, theirs) = try Socket.pair()
    link = ours
    Socket.enlargeBuffer(of: ours)
    // What start-up left in the heap would otherwise count in both processes.
    returnFreeMemory()
    child = try Child.fork {
      Renderer.run(configuration, link: theirs, root: root, keeping: lines?.file) { serve in
        if let lines { lines.keep(while: serve) } else { _ = serve() }
      }
    }
  }

  var processorTime: Seconds? { child.processorTime }

  /// Sends an order. Errors are ignored: a lost order leaves the renderer silent, and the session
  /// deals with silence.
  func tell(_ order: Order, image: File?) {
    _ = try? link.send(packet: order.bytes, passing: image)
  }

  /// Returns the next reply, or nil if none is waiting.
  func nextReply() -> Reply? {
    let result = link.receivePacket(into: &packet)
    if case .hungUp = result { hasHungUp = true }
    guard case .packet(let bytes, _) = result else { return nil }
    return Reply(bytes)
  }

  /// Returns how the renderer has ended, or nil if it is still running.
  func checkForEnd() -> RendererEnd? {
    switch try? child.pollChange() {
    case .exited(let status): return .exited(status: status)
    case .killed(let signal): return .killed(signal: signal)
    case .stopped: return .stopped
    case nil: return nil
    }
  }

  /// Asks a renderer that is keeping a picture up to take it down and exit.
  func dismiss() { child.send(signal: SIGTERM) }

  func kill() { child.killAndCollect() }
}
