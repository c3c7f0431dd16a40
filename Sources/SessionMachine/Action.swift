import Model
import System
import Wire

/// Something that a `Session` asks its owner to do, since the session does no I/O itself.
package enum Action {
  case startRenderer
  /// Sends an order, with the picture of `@image` if the renderer does not have that yet.
  case tellRenderer(Order, image: File? = nil)
  /// Reads the renderer's processor time, and reports it through `Session.rendererHasUsed`.
  case measureRenderer
  /// Kills the renderer. The session counts it as gone at once, and wants no report of its end.
  case killRenderer
  /// Asks a renderer that only keeps a picture up to take that down and exit.
  case dismissRenderer
  /// Undoes what a renderer that has died did to a virtual terminal.
  case restoreConsole(ConsoleClaim)
  /// Removes the FIFO and the socket, and the state file unless a successor needs it.
  case stopListening(leavingState: Bool)
  case respond(to: JobID, Response)
  /// Sends a client a picture of the state. A size of 0x0 stands for the screen's.
  case photograph(for: JobID, width: Int, height: Int)
  /// Tells an asker how its question has ended.
  case answer(JobID, Answer)
  case tellKeyWatchers(Press)
  case warn(String)
  /// Gives a warning whose cause may come again and again, unless it was given recently.
  case warnOnce(String)
}
