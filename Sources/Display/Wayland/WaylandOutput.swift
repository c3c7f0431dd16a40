import CSystem
import Graphics
import System

/// A window's shared buffers at one size, paced by frame callbacks.
final class WaylandOutput: Output {
  private struct Buffer {
    let proxy: Proxy
    let pixels: PixelBuffer
    /// The compositor may be reading it.
    var isHeld = false
    var frame: Int?
  }

  private static let mostBuffers = 3
  /// A hidden window gets no callbacks. After this long, nothing waits for one.
  private static let callbackTimeout: Seconds = 0.25
  private static let bufferRetryInterval: Seconds = 1

  let name = "wayland"
  let size: Size
  let rotation: Rotation
  var wantsFrame = true
  private let surface: Proxy
  private let memory: Proxy
  private let connection: WaylandConnection
  private var buffers: [Buffer] = []
  private var painting = 0
  private var frames = 0
  private var callback: Proxy?
  private var awaitsCallback = false
  private var isOverdue = false
  /// No buffer could be made, and none is tried for until the deadline.
  private var lacksBuffer = false
  private(set) var deadline = Seconds.infinity

  init(surface: Proxy, memory: Proxy, connection: WaylandConnection, size: Size, rotation: Rotation)
  {
    self.surface = surface
    self.memory = memory
    self.connection = connection
    self.size = size
    self.rotation = rotation
  }

  var refresh: Refresh { Refresh() }

  var readiness: Readiness {
    if lacksBuffer { return .away }
    let hasBuffer = buffers.count < WaylandOutput.mostBuffers || buffers.contains { !$0.isHeld }
    return hasBuffer && (!awaitsCallback || wantsFrame) ? .ready : isOverdue ? .away : .busy
  }

  func nextBuffer() -> (pixels: PixelBuffer, age: Int)? {
    if !buffers.contains(where: { !$0.isHeld }) {
      do { buffers.append(try makeBuffer()) } catch {
        warnOnce(Failure("cannot get a Wayland buffer", error).message)
        lacksBuffer = true
        deadline = monotonicTime() + WaylandOutput.bufferRetryInterval
      }
    }
    guard let index = buffers.firstIndex(where: { !$0.isHeld }) else { return nil }
    painting = index
    return (buffers[index].pixels, buffers[index].frame.map { frames &- $0 &+ 1 } ?? 0)
  }

  private func makeBuffer() throws(Errno) -> Buffer {
    guard let count = Int32(exactly: Int64(size.width) * Int64(size.height) * 4) else {
      throw Errno(ENOMEM)
    }
    let file = File(owning: try systemCall { memfd_create("vitrine", UInt32(MFD_CLOEXEC)) })
    try systemCall { ftruncate(file.descriptor, off_t(count)) }
    let mapping = try Mapping.shared(file, count: Int(count))
    guard let pixels = PixelBuffer(mapping, stride: size.width * 4, size: size, format: .xrgb8888)
    else { throw Errno(EINVAL) }
    let pool = withExtendedLifetime(file) {
      memory.make(.pool, by: "create_pool", Int(file.descriptor), Int(count))
    }
    let xrgb8888 = 1
    return Buffer(
      proxy: pool.make(
        .buffer, by: "create_buffer", 0, size.width, size.height, size.width * 4, xrgb8888),
      pixels: pixels)
  }

  func present(_ damage: Damage, at now: Seconds) {
    frames &+= 1
    buffers[painting].frame = frames
    buffers[painting].isHeld = true
    surface.send("attach", buffers[painting].proxy.word)
    for index in 0..<damage.count {
      surface.send(
        "damage_buffer", damage[index].x, damage[index].y, damage[index].width, damage[index].height
      )
    }
    if let callback {
      surface.remake(callback, by: "frame")
    } else {
      callback = surface.make(.callback, by: "frame")
    }
    awaitsCallback = true
    surface.send("commit")
    connection.flush()
    wantsFrame = false
    isOverdue = false
    deadline = now + WaylandOutput.callbackTimeout
  }

  func receive(_ event: WaylandEvent) {
    if event.isFrom(callback) { awaitsCallback = false }
    if let index = buffers.firstIndex(where: { event.isFrom($0.proxy) }) {
      buffers[index].isHeld = false
    }
    if readiness == .ready { deadline = .infinity }
  }

  func checkTime(_ now: Seconds) {
    guard now >= deadline else { return }
    isOverdue = true
    lacksBuffer = false
    deadline = .infinity
  }
}
