import Model
import System

/// Where this process's events go: to a session of its own, or to a listener.
package protocol Destination: Watcher {
  var screen: Screen { get }
  /// A number that changes whenever the screen may have.
  var revision: Int64 { get }
  /// Whether a `@quit` has been received.
  var hasQuit: Bool { get }
  /// Whether a display is wanted and there is none, or nil while that is not known yet.
  var lacksDisplay: Bool? { get }
  /// Whether `@release` has given the screens to a successor.
  var hasHandedOver: Bool { get }
  /// Whether there is nothing left to do, so that the process can exit.
  var hasEnded: Bool { get }

  /// Adds a producer of this process, and returns the ID to pass with its events.
  func addJob(_ identity: Identity) -> JobID
  /// Takes in one event. `image` is the picture that it names, if it names one.
  func receive(_ event: Event, image: File?, from job: JobID)
  func obey(_ directive: Directive)
  /// Returns the milestones since the last call. None are kept before the first call.
  func takeMilestones() -> [Board.Milestone]
  /// Acts on the events received so far, without waiting for the loop.
  func start()
  /// Begins an orderly end, because the input is over.
  func endInput()
  /// Begins a quick end, because of a signal. `sender` is the process that has sent it, or 0.
  func interrupt(from sender: Int32)
  /// Begins a quick end that leaves nothing on screen.
  func cancel()
}
