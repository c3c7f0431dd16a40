import CSystem
import CWayland
import Graphics
import System

/// A window's shared buffers at one size, paced by the compositor's frame callbacks.
final class WaylandOutput: Output {
  private struct Buffer {
    let object: Proxy
    let pixels: PixelBuffer
    /// The compositor may be reading it.
    var isHeld = false
    /// The number of the frame that was last painted into it.
    var frame: Int?
  }

  /// What it means that no frame can be painted just now.
  private enum Delay {
    /// The compositor is expected to be ready soon.
    case usual
    /// The compositor has been silent for too long, as it is for a hidden window.
    case overdue
    /// No buffer could be made. The next try comes at the deadline.
    case noMemory
  }

  private static let mostBuffers = 3
  private static let firstVersionWithBufferDamage: UInt32 = 4
  private static let callbackTimeout: Seconds = 0.25
  private static let bufferRetryInterval: Seconds = 1

  let name = "wayland"
  let hasOwnKeymap = true
  let size: Size
  let rotation: Rotation
  var wantsFrame = true
  /// When `handleDeadline` has something to do.
  private(set) var deadline = Seconds.infinity

  /// How many pixels make one of the compositor's logical units.
  private let scale: Double
  private let surface: Proxy
  private let memory: Proxy
  private var buffers: [Buffer] = []
  /// The index of the buffer that `nextBuffer` last gave out.
  private var paintedIndex = 0
  private var frameCount = 0
  private var callback: Proxy?
  private var awaitsCallback = false
  private var delay = Delay.usual

  init(
    surface: Proxy, memory: Proxy, size: Size, scale: Double,
    rotation: Rotation
  ) {
    self.surface = surface
    self.memory = memory
    self.size = size
    self.scale = scale
    self.rotation = rotation
  }

  var refresh: Refresh { Refresh() }

  var readiness: Readiness {
    if delay == .noMemory { return .away }
    let hasBuffer = buffers.count < WaylandOutput.mostBuffers || buffers.contains { !$0.isHeld }
    if hasBuffer && (!awaitsCallback || wantsFrame) { return .ready }
    return delay == .overdue ? .away : .busy
  }

  func nextBuffer() -> (pixels: PixelBuffer, age: Int)? {
    if buffers.allSatisfy({ $0.isHeld }) { addBuffer() }
    guard let index = buffers.firstIndex(where: { !$0.isHeld }) else { return nil }
    paintedIndex = index
    let age = buffers[index].frame.map { frameCount &- $0 &+ 1 } ?? 0
    return (buffers[index].pixels, age)
  }

  private func addBuffer() {
    do {
      buffers.append(try makeBuffer())
    } catch {
      warnOnce(Failure("cannot get a Wayland buffer", error).message)
      delay = .noMemory
      deadline = monotonicTime() + WaylandOutput.bufferRetryInterval
    }
  }

  private func makeBuffer() throws(Errno) -> Buffer {
    let format = PixelFormat.xrgb8888
    let stride = size.width * format.bytes
    guard let byteCount = Int32(exactly: Int64(stride) * Int64(size.height)) else {
      throw Errno(ENOMEM)
    }
    let file = File(owning: try systemCall { memfd_create("vitrine", UInt32(MFD_CLOEXEC)) })
    try systemCall { ftruncate(file.descriptor, off_t(byteCount)) }
    let mapping = try Mapping.shared(file, count: Int(byteCount))
    guard let pixels = PixelBuffer(mapping, stride: stride, size: size, format: format) else {
      throw Errno(EINVAL)
    }
    let pool = withExtendedLifetime(file) {
      wl_shm_create_pool(memory.raw, file.descriptor, byteCount)
    }
    defer { wl_shm_pool_destroy(pool) }
    let buffer: OpaquePointer = wl_shm_pool_create_buffer(
      pool, 0, Int32(size.width), Int32(size.height), Int32(stride), WL_SHM_FORMAT_XRGB8888.rawValue
    )
    let object = memory.adopt(buffer, destroy: wl_buffer_destroy, listener: .buffer)
    return Buffer(object: object, pixels: pixels)
  }

  func present(_ damage: Damage, at now: Seconds) {
    frameCount &+= 1
    buffers[paintedIndex].frame = frameCount
    buffers[paintedIndex].isHeld = true

    wl_surface_attach(surface.raw, buffers[paintedIndex].object.raw, 0, 0)
    for index in 0..<damage.count { report(damage[index]) }
    if let callback {
      callback.replace(with: wl_surface_frame(surface.raw))
    } else {
      callback = surface.adopt(wl_surface_frame(surface.raw), listener: .callback)
    }
    wl_surface_commit(surface.raw)
    surface.connection.flush()

    awaitsCallback = true
    wantsFrame = false
    delay = .usual
    deadline = now + WaylandOutput.callbackTimeout
  }

  private func report(_ rect: Rect) {
    guard surface.version < WaylandOutput.firstVersionWithBufferDamage else {
      return wl_surface_damage_buffer(
        surface.raw, Int32(rect.x), Int32(rect.y), Int32(rect.width), Int32(rect.height))
    }
    // The older request counts in logical units.
    let left = Int32((Double(rect.x) / scale).rounded(.down))
    let top = Int32((Double(rect.y) / scale).rounded(.down))
    let right = Int32((Double(rect.right) / scale).rounded(.up))
    let bottom = Int32((Double(rect.bottom) / scale).rounded(.up))
    wl_surface_damage(surface.raw, left, top, right - left, bottom - top)
  }

  func receive(_ event: WaylandEvent) {
    if case .done = callback?.decode(event) { awaitsCallback = false }
    for index in buffers.indices {
      if case .bufferReleased = buffers[index].object.decode(event) {
        buffers[index].isHeld = false
      }
    }
    if readiness == .ready { deadline = .infinity }
  }

  func handleDeadline(_ now: Seconds) {
    guard now >= deadline else { return }
    delay = .overdue
    deadline = .infinity
  }
}
