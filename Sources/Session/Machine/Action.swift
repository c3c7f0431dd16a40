import Model
import System
import Wire

/// Something that the session wants done. It does nothing itself.
package enum Action {
  case startRenderer
  /// With the picture of `@image`, where the renderer does not have that yet.
  case tellRenderer(Order, image: File? = nil)
  /// Answered with `Session.rendererHasUsed`.
  case measureRenderer
  /// The session counts it as gone at once, and wants no report of its end.
  case killRenderer
  /// Asks a renderer that only keeps a picture up to take that down and exit.
  case dismissRenderer
  case restoreConsole(ConsoleClaim)
  /// Removes the FIFO and the socket.
  case stopListening
  case respond(to: JobID, Response)
  case warn(String)
  /// For a warning whose cause may come again and again.
  case warnOnce(String)
}
