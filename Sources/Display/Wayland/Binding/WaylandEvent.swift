import Graphics
import System

/// A copy of an event from the compositor.
struct WaylandEvent {
  /// What the events that vitrine uses say. Places are in a surface's logical units.
  enum Content {
    case global(name: UInt32, interface: String, version: UInt32)
    case globalRemoved(name: UInt32)
    /// A callback has fired, or a series of changes to a monitor has ended.
    case done
    case ping(serial: UInt32)

    case transform(Int32)
    case currentMode(Size)
    case scale(Int)

    case enteredMonitor(OpaquePointer?)
    case preferredScale(numerator: UInt32)
    /// A side of 0 is ours to choose.
    case proposedSize(Size)
    case configure(serial: UInt32)
    case closed
    case bufferReleased

    case capabilities(Seat.Capabilities)
    /// The pointer or the keyboard has left our surface, or the compositor has taken the fingers.
    case left
    case pointerEntered(serial: UInt32, surface: OpaquePointer?, x: Double, y: Double)
    case pointerMoved(x: Double, y: Double)
    case button(code: UInt32, isDown: Bool)
    case fingerDown(id: Int32, surface: OpaquePointer?, x: Double, y: Double)
    case fingerMoved(id: Int32, x: Double, y: Double)
    case fingerUp(id: Int32)
    case keymap(File, size: UInt32)
    case key(code: UInt32, isDown: Bool)
    case modifiers(WaylandKeyboard.Modifiers)
    case repeating(perSecond: Int32, afterMilliseconds: Int32)
  }

  let sender: OpaquePointer?
  let content: Content
}
