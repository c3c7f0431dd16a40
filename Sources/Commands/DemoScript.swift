import Input
import Model
import Settings
import System

/// One event of the demo, and how long after it the next one comes.
struct Cue {
  let event: Event
  let pause: Seconds

  /// The sample update that `vitrine demo` shows, or the time for which the test pattern stays.
  static func script(for settings: Settings) -> [Cue] {
    if settings.showsTestPattern { return [Cue(event: .busy(nil), pause: 10)] }
    let words = settings.words.ofDemo
    var cues = [Cue(event: .busy(words[1]), pause: 1.8)]
    cues += stage(words[2], values: [0.06, 0.15, 0.22, 0.33, 0.41])
    cues += stage(words[3], values: [0.48, 0.57, 0.63, 0.72, 0.8, 0.86])
    cues += stage(words[4], values: [0.92, 0.97])
    cues.append(Cue(event: .done(words[5]), pause: 2.2))
    return cues
  }

  /// A message, followed by values at an even pace.
  private static func stage(_ message: String, values: [Double]) -> [Cue] {
    let progress = values.map { Cue(event: .progress(Position($0)), pause: 0.35) }
    return [Cue(event: .message(message), pause: 0)] + progress
  }
}

extension Words {
  /// The title and the five messages of the demo.
  var ofDemo: [String] { self[.demo].fields(separatedBy: "|") + repeatElement("", count: 6) }
}

/// Emits the events of the demo's script in real time.
final class DemoPlayer: Watcher {
  private var remaining: ArraySlice<Cue>
  private var nextTime: Seconds = 0
  private let emit: Emit
  private let whenOver: () -> Void

  init(_ script: [Cue], emit: @escaping Emit, whenOver: @escaping () -> Void) {
    remaining = script[...]
    self.emit = emit
    self.whenOver = whenOver
  }

  func prepare(_ turn: inout Turn) { turn.wake(at: nextTime) }

  func handle(_ turn: Turn) {
    guard turn.now >= nextTime else { return }
    guard let cue = remaining.popFirst() else {
      nextTime = .infinity
      whenOver()
      return
    }
    emit(cue.event)
    nextTime = turn.now + cue.pause
  }
}
