import CSystem
import Model
import System

/// All that moves in a prompt, as it is at one time.
struct PromptMotion: Equatable {
  private static let openingTime: Seconds = 0.16
  private static let swingTime: Seconds = 0.28
  /// How long the newest bullet of a secret is lit.
  static let litTime: Seconds = 0.15
  private static let swings = 2.0
  /// The countdown's line shrinks this many times a second.
  private static let countdownRate = 10.0

  /// This is nil unless there is a countdown.
  private(set) var secondsLeft: Seconds?
  /// How much of its width the field has so far.
  private(set) var opening = 1.0
  /// How far a field that is asked for again has swung aside, from -1 to 1.
  private(set) var swing = 0.0
  private(set) var isNewestLit = false

  /// A still picture has no time, and shows a running countdown in full.
  init(still prompt: Prompt) {
    if case .running = prompt.countdown {
      secondsLeft = prompt.question.timeout
    } else {
      secondsLeft = prompt.countdown.left(at: 0)
    }
  }

  /// `since` is when the prompt came, or minus infinity if it is not to move.
  init(
    _ prompt: Prompt, since: Seconds, typedAt: Seconds = -.infinity, at time: Seconds,
    isStepped: Bool
  ) {
    isNewestLit = time < typedAt + PromptMotion.litTime
    let rate = isStepped ? 1 : PromptMotion.countdownRate
    secondsLeft = prompt.countdown.left(at: time).map {
      ($0 * rate - Choreography.tickTolerance).rounded(.up) / rate
    }
    guard time < PromptMotion.end(of: prompt, since: since) else { return }
    let age = max(0, time - since)
    if prompt.question.isRetry {
      swing = sin(2 * .pi * PromptMotion.swings * age / PromptMotion.swingTime)
    } else {
      let rest = 1 - age / PromptMotion.openingTime
      opening = 1 - rest * rest * rest
    }
  }

  private static func end(of prompt: Prompt, since: Seconds) -> Seconds {
    guard prompt.question.field != nil else { return -.infinity }
    return since + (prompt.question.isRetry ? swingTime : openingTime)
  }

  static func nextChange(of prompt: Prompt, since: Seconds, after time: Seconds, isStepped: Bool)
    -> Seconds
  {
    if time < end(of: prompt, since: since) { return time }
    guard case .running(let until) = prompt.countdown,
      let left = PromptMotion(prompt, since: since, at: time, isStepped: isStepped).secondsLeft,
      left > 0
    else { return .infinity }
    return until - left + (isStepped ? 1 : 1 / countdownRate)
  }
}
