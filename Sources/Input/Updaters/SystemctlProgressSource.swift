import CSystem
import Formats
import Model
import System

/// Follows systemd's boot progress in the static build, which cannot load libsystemd. It runs
/// `systemctl` again and again until the progress is 1.
final class SystemctlProgressSource: Watcher {
  /// Starting a program costs far more than a call on the bus, so this is done less often.
  private static let interval: Seconds = 1
  /// systemd sends the progress as a share of this.
  private static let whole: Double = 1

  private let emit: Emit
  /// The running `systemctl`, and the reader of its output.
  private var question: (child: Child, answer: StreamSource)?
  private var nextQuestion: Seconds = 0
  /// The highest progress that was reported. It starts below 0, so that a first 0 is reported too.
  private var highest = -1.0

  init(emit: @escaping Emit) { self.emit = emit }

  func prepare(_ turn: inout Turn) {
    if let question {
      question.answer.prepare(&turn)
    } else if highest < SystemctlProgressSource.whole {
      turn.wake(at: nextQuestion)
    }
  }

  func handle(_ turn: Turn) {
    if let question {
      question.answer.handle(turn)
      guard question.answer.hasEnded else { return }
      question.child.killAndCollect()
      self.question = nil
    } else if highest < SystemctlProgressSource.whole && turn.now >= nextQuestion {
      nextQuestion = turn.now + SystemctlProgressSource.interval
      try? ask()
    }
  }

  private func ask() throws(Errno) {
    let pipe = try File.pipe()
    let child = try Child.fork {
      dup2(pipe.writing.descriptor, STDOUT_FILENO)
      let words = ["systemctl", "show", "--property=Progress", "--value"]
      execvp(words[0], words.map { strdup($0) } + [nil])
      return EXIT_FAILURE
    }
    let decoder = Decoder(format: .lines, total: SystemctlProgressSource.whole)
    let answer = StreamSource(pipe.reading, decoder: decoder) { self.receive($0) }
    question = (child, answer)
  }

  private func receive(_ event: Event) {
    // systemd's progress falls when it queues new jobs, and such a fall is not shown.
    guard case .progress(let position) = event.change, position.value > highest else { return }
    highest = position.value
    emit(event)
  }
}
