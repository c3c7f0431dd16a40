import Model
import Settings
import System

/// The words that are on screen, which is all of the state except the bar's value. Moving the bar
/// needs no new layout as long as the content stays equal.
struct Content: Equatable {
  enum Phase: Equatable {
    /// Nothing is known of the progress, so `beam` shows its spinner.
    case waiting
    case working
    case over(succeeded: Bool)
  }

  /// What stands beside or below the bar, or inside a round one.
  enum Caption: Equatable {
    case none
    case percent
    /// How many bytes are done, where the total is unknown.
    case amount(String)
    case outcome(String, succeeded: Bool)
  }

  let phase: Phase
  private(set) var title: String
  private(set) var message: String
  /// A failure's cause, which takes the title's place if it fits there, and else the message's.
  private(set) var cause: String?
  private(set) var caption = Caption.none
  /// Short facts that share one line, such as the step, the time left and the rate. If the line is
  /// too short, the last ones are dropped first.
  private(set) var details: [String] = []
  /// The rows that tell which job has failed and where.
  private(set) var failureFacts: [InfoRow] = []
  let info: [InfoRow]
  /// The log, followed by the last lines that a failed command wrote to stderr.
  private(set) var log: [String]
  let qrCode: String
  /// The checklist, which is empty once all is done.
  let tasks: Checklist
  let rates: [TaskRates.Rate]
  let overlay: Overlay?
  let promptMotion: PromptMotion?

  init(_ state: Screen, _ moment: Moment, _ stage: Stage, rates: [TaskRates.Rate] = []) {
    let settings = stage.settings
    if moment.status.isOutcome {
      phase = .over(succeeded: moment.status == .done)
    } else {
      phase = stage.isBeam && state.awaitsFirstValue ? .waiting : .working
    }
    title = state.title
    message = moment.heldMessage ?? state.work.message
    info = state.info
    overlay = state.overlay
    promptMotion = moment.prompt
    log = state.log + state.work.fault.lastLines.filter { !state.log.contains($0) }
    qrCode = state.labels[.qrCode]
    tasks = moment.status == .done ? Checklist() : state.tasks
    self.rates = rates

    if stage.isBeam {
      chooseWordsOfBeam(state, moment, stage)
    } else {
      caption = Content.plainCaption(state, moment, stage)
      details =
        Content.place(of: state, settings.words) + Content.pace(state, moment, settings.words)
    }
    forceWords(of: settings, plainCause: stage.isBeam ? nil : state.work.fault.cause)
    details.removeAll { $0.isEmpty }
  }

  var isAtWork: Bool { phase == .waiting || phase == .working }

  /// With `beam`, the title says what matters now: the job, that it is done, or why it has failed.
  private mutating func chooseWordsOfBeam(_ state: Screen, _ moment: Moment, _ stage: Stage) {
    let words = stage.settings.words
    switch phase {
    case .waiting:
      if title.isEmpty && message.isEmpty { message = words.starting }
    case .working:
      let hasValue = moment.status == .running || state.work.overall > 0
      if stage.showsPercent && hasValue { caption = .percent }
      details =
        Content.place(of: state, words)
        + Content.pace(state, moment, words, amount: words.amount(of: state.work))
    case .over(succeeded: true):
      details = [title]
      title = words.done
    case .over(succeeded: false):
      chooseWordsOfFailure(state, stage)
    }
  }

  /// The first line of a cause becomes the title, and any further lines or a later message say what
  /// to do.
  private mutating func chooseWordsOfFailure(_ state: Screen, _ stage: Stage) {
    let words = stage.settings.words
    let furtherLines = state.work.fault.cause?.cut(at: "\n")?.after ?? ""
    let hasLaterMessage =
      state.work.fault.hasOwnMessage && state.work.message != state.work.fault.cause
    let activity = state.work.fault.hasOwnMessage ? "" : state.work.message
    title = words.failed
    cause = state.work.fault.headline
    message = hasLaterMessage ? state.work.message : furtherLines
    guard stage.hasPanel else {
      if message.isEmpty { message = activity }
      if log.last == cause { log = log.dropLast() }
      let failedRows = tasks.rows.filter { $0.status == .failed }.map { $0.text }
      details = failedRows + Content.place(of: state, words) + [state.title]
      return
    }
    if message.isEmpty && !state.work.fault.lastLines.isEmpty { message = words.advice }
    // The checklist in the tray tells where the work has stopped.
    guard tasks.isEmpty else { return }
    let percent = state.work.overall > 0 ? words.describe(share: state.work.overall) : ""
    let place = [percent, words.describeStep(of: state.work), activity].filter { !$0.isEmpty }
    let rows = [
      (words.job, state.title), (words.stoppedAt, place.joined(separator: ", ")),
      (words.exitStatusName, state.work.fault.exitStatus.map { String($0) } ?? ""),
    ]
    failureFacts = rows.filter { !$0.isEmpty && !$1.isEmpty }.map {
      InfoRow(name: $0, text: $1)
    }
  }

  /// Applies the title and the message of a `[when.STATE]` section. A cause is never lost to them.
  /// `plainCause` is the cause in a style that shows it as the message.
  private mutating func forceWords(of settings: Settings, plainCause: String?) {
    if settings.message.isForced {
      message = ((plainCause ?? "") + "\n" + settings.message.text).trimmed
    }
    guard settings.title.isForced else { return }
    title = settings.title.text
    if let cause { message = (cause + "\n" + message).trimmed }
    cause = nil
  }

  private static func plainCaption(_ state: Screen, _ moment: Moment, _ stage: Stage)
    -> Caption
  {
    let words = stage.settings.words
    switch moment.status {
    case .done:
      return .outcome(words.done, succeeded: true)
    case .failed:
      return .outcome(words.failed, succeeded: false)
    case .running:
      return stage.showsPercent ? .percent : .none
    case .busy:
      if let bytes = state.work.bytes, stage.style != nil {
        return .amount(words.amount(Double(bytes)))
      }
      return stage.showsPercent && state.work.overall > 0 ? .percent : .none
    }
  }

  /// The details that tell where the job is.
  private static func place(of state: Screen, _ words: Settings.Words) -> [String] {
    let step = state.work.status == .done ? "" : words.describeStep(of: state.work)
    return [step, state.work.fault.exitStatus.map { words.describe(exitStatus: $0) } ?? ""]
  }

  /// The details that tell how fast the job goes.
  private static func pace(
    _ state: Screen, _ moment: Moment, _ words: Settings.Words, amount: String = ""
  ) -> [String] {
    switch moment.note {
    case .stalled(let seconds):
      return [words.stalled, words.clock(seconds), amount]
    case .estimate(let estimate):
      let isForWholeJob = (state.work.span?.end ?? 1) == 1
      let timeLeft = estimate.secondsLeft.map { words.timeLeft($0, isForWholeJob: isForWholeJob) }
      return [timeLeft ?? "", amount, estimate.bytesPerSecond.map(words.describe(rate:)) ?? ""]
    case nil:
      return [amount]
    }
  }
}
