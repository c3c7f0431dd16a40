import Client
import System

/// Connects `status`, `screenshot` or `answer` to the listener. A `vitrine ask` that has a display
/// of its own stands in where there is none.
func connect(to place: PlaceOptions, preferringLoneQuestion: Bool = false) throws(Failure)
  -> ListenerConnection
{
  let first = preferringLoneQuestion ? [] : [place.address]
  do {
    return try ListenerConnection(
      toFirstOf: first + place.ownAddress.ofLoneQuestions, orElse: place.address)
  } catch {
    throw error.failure
  }
}
