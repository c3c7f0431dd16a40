import Model
import System

/// Where this process's events go: to a session of its own, or to a listener.
package protocol Destination: Watcher {
  var state: ProgressState { get }
  /// `@quit` came.
  var hasQuit: Bool { get }
  /// Nil while that is not known yet.
  var lacksDisplay: Bool? { get }
  /// There is nothing left to do, and the process can exit.
  var hasEnded: Bool { get }

  func addJob(_ role: Identity.Role) -> JobID
  /// `image` is the picture that an `image` event names.
  func receive(_ event: Event, image: File?, from job: JobID)
  /// Acts on what it has received, without waiting for the loop.
  func start()
  /// Begins an orderly end.
  func endInput()
  /// Begins a quick end, because of a signal.
  func interrupt()
  /// Begins a quick end that leaves nothing on screen.
  func cancel()
}
