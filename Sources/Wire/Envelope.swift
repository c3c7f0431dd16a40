import Model
import System

/// One thing that a producer did, with who did it and when.
package struct Envelope {
  package enum Content {
    case greeting(Greeting)
    /// An event, with its serial if it comes from a feeder, and the picture that it names, if any.
    case event(Event, serial: Int64? = nil, image: File? = nil)
    case directive(Directive)
    /// Lines that are not decoded yet. The listener decodes them before it hands the envelope on.
    case lines([UInt8])
    case confirm(Request.Confirmation)
    case status(Request.StatusTime)
    case screenshot(width: Int, height: Int)
    case ask(Question, Asker)
    case news(Asker.News)
    /// What `vitrine answer` says to the prompt that was open when it connected.
    case answer(LockedText, Answerer)
    /// Why something that the producer sent could not be used.
    case refusal(String)
    case hangUp
  }

  /// What is known of the time at which the content happened.
  package enum Timing {
    case exact(Seconds)
    /// The sender gave no time. The content counts as newer than all that has been applied.
    case notBefore(Seconds)

    package var seconds: Seconds {
      switch self {
      case .exact(let time), .notBefore(let time): time
      }
    }
  }

  package let sender: JobID
  package let timing: Timing
  package var content: Content

  package init(_ content: Content, from sender: JobID, _ timing: Timing) {
    self.content = content
    self.sender = sender
    self.timing = timing
  }
}
