import Graphics
import Model
import Settings
import System

/// The words that are on screen, which is all of the state except the bar's value and what goes into
/// a `Blank`. Progress needs no new layout as long as the content stays equal.
struct Content: Equatable {
  enum Phase: Equatable {
    /// Nothing is known of the progress, so `beam` shows its spinner.
    case waiting
    case working
    case over(succeeded: Bool)
    case notice
  }

  /// What stands beside or below the bar, or inside a round one.
  enum Caption: Equatable {
    case none
    case percent
    /// How many bytes are done, where the total is unknown.
    case amount(String)
    case outcome(String, succeeded: Bool)
  }

  struct SoleRow: Equatable {
    let id: String
    /// Whether the row says anything of what it is doing.
    let hasActivity: Bool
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
  /// Whether the details say what a boot is waiting for.
  private(set) var namesDelay = false
  /// The rows that tell which job has failed and where.
  private(set) var failureFacts: [InfoRow] = []
  let info: [InfoRow]
  /// The log, followed by the last lines that a failed command wrote to stderr.
  private(set) var log: [String]
  /// How many of the log's lines are the failed command's.
  private(set) var errorLineCount: Int
  let qrCode: String
  let footer: String
  let warning: String
  /// The checklist, which is empty under a notice.
  let tasks: Checklist
  /// This is nil if no row is at work, or if several are.
  let soleActiveRow: SoleRow?
  /// Whether the screen is the results of `layout.outcome`.
  private(set) var showsResults = false
  /// Whether the cause on the screen is that of the checklist's one failed row.
  private(set) var tellsCauseOfRow = false
  /// The message beside a question.
  private(set) var messageBesideQuestion = ""
  /// The one that was there when the question came. Only that may move its answers.
  private(set) var firstMessageBesideQuestion = ""
  /// How often pages have been turned, of whatever has several.
  let page: Int
  let keyboardLayout: String
  let overlay: Overlay?
  let promptMotion: PromptMotion?

  init(
    _ state: Screen, _ moment: Moment, _ stage: Stage, rates: [TaskRates.Rate] = [],
    keyboardLayout: String = "", after earlier: Content? = nil
  ) {
    let settings = stage.settings
    switch moment.status {
    case .done, .failed: phase = .over(succeeded: moment.status == .done)
    case .notice: phase = .notice
    case .busy, .running: phase = stage.look.hasSeal && state.awaitsFirstValue ? .waiting : .working
    }
    title = state.title
    message = moment.heldMessage ?? state.work.message
    info = state.info
    overlay = state.overlay
    promptMotion = moment.prompt
    page = moment.page
    log = state.log + state.work.fault.lastLines.filter { !state.log.contains($0) }
    errorLineCount = state.work.fault.lastLines.count
    qrCode = state.labels[.qrCode]
    footer = state.machine.filling(settings.footer.text)
    warning = state.machine.filling(settings.warning)
    switch phase {
    case .waiting, .working: tasks = state.tasks.withoutProgress
    case .over: tasks = state.tasks
    case .notice: tasks = Checklist()
    }
    let active = tasks.isEmpty ? [] : state.tasks.rows.filter { $0.isActive }
    let filler = BlankFiller(tasks: state.tasks, rates: rates, stage: stage)
    soleActiveRow =
      active.count == 1
      ? SoleRow(id: active[0].id, hasActivity: !filler.activity(of: active[0]).isEmpty) : nil
    self.keyboardLayout = keyboardLayout

    switch stage.look.telling {
    case .bySealAndTitle: chooseWordsOfBeam(state, moment, stage)
    case .byCaption:
      caption = Content.plainCaption(state, moment, stage)
      details =
        Content.place(of: state, settings.words) + Content.pace(state, moment, settings.words)
    }
    namesDelay = isAtWork && !state.labels[.delay].isEmpty
    if namesDelay { details = [state.labels[.delay]] }
    if isOver && !tasks.isEmpty { chooseWordsOfChecklist(state, stage) }
    if overlay != nil && hasFailed {
      messageBesideQuestion = stage.isTiny ? cause ?? "" : ""
    } else if overlay != nil && state.work.message != settings.message.text {
      messageBesideQuestion = state.work.message
    }
    let plainCause = stage.look.hasCaption ? state.work.fault.cause : nil
    forceWords(of: settings, on: state.machine, plainCause: plainCause)
    details.removeAll { $0.isEmpty }
    let sameQuestion = earlier?.overlay?.prompt?.number == overlay?.prompt?.number ? earlier : nil
    firstMessageBesideQuestion = sameQuestion?.firstMessageBesideQuestion ?? messageBesideQuestion
  }

  var isAtWork: Bool { phase == .waiting || phase == .working }
  var isOver: Bool { if case .over = phase { true } else { false } }
  var hasFailed: Bool { phase == .over(succeeded: false) }

  var rowsNotPassed: [TaskRow] { tasks.rows.filter { $0.status != .done } }
  private var failedRows: [TaskRow] { tasks.rows.filter { $0.status == .failed } }
  var rowsUnderQuestion: [TaskRow] { tellsCauseOfRow ? [] : failedRows }

  /// Whether an outcome has rows to tell of that a screen has no place for unless it grows.
  func mustListRows(on stage: Stage) -> Bool {
    guard isOver, !rowsNotPassed.isEmpty else { return false }
    guard hasFailed, tellsCauseOfRow || failedRows.allSatisfy({ $0.cause == nil }) else {
      return true
    }
    return stage.look.hasSeal && !stage.hasPanel && rowsNotPassed.count > failedRows.prefix(1).count
  }

  /// A checklist's outcome counts its rows, unless one row's cause says more.
  private mutating func chooseWordsOfChecklist(_ state: Screen, _ stage: Stage) {
    let words = stage.settings.words
    let fault = state.work.fault
    let failed = failedRows
    let isCauseOfRow =
      hasFailed && !failed.isEmpty && (fault.cause ?? fault.headline) == failed.first?.cause
    // A measured value, such as "3.1 V", means nothing without its row.
    let isValue =
      fault.exitStatus == nil
      && (fault.headline?.unicodeScalars.first).map("0123456789+-−<>".unicodeScalars.contains)
        == true
    showsResults = stage.settings.layout.outcome == .results && overlay == nil
    tellsCauseOfRow = isCauseOfRow && failed.count == 1 && !isValue && !showsResults
    if tellsCauseOfRow && overlay != nil, let row = failed.first {
      failureFacts = [InfoRow(name: words[.stoppedAt], text: row.text)]
    }
    let count = words.counting(.countFailed, failed.count, of: tasks.rows.count)
    if isCauseOfRow && !tellsCauseOfRow {
      cause = nil
      // Unless the script has said more, the message is the first failed row's.
      let isOfRow = !fault.hasOwnMessage || state.work.message == fault.cause
      message = isOfRow ? "" : state.work.message
      details = [state.title]
      if stage.look.hasSeal { title = count } else if isOfRow { message = count }
    }
    guard showsResults else { return }
    failureFacts = []
    if message == words[.advice] { message = "" }
    let skipped = tasks.rows.count { $0.status == .skipped }
    let others = [(Word.countSkipped, skipped), (.countNotRun, rowsNotPassed.count - skipped)]
    if hasFailed {
      title = failed.isEmpty ? words[.failed] : count
    } else if rowsNotPassed.isEmpty {
      title = words.counting(.allPassed, tasks.rows.count)
    } else {
      title = others.filter { $1 > 0 }.map { words.counting($0, $1) }.joined(separator: ", ")
    }
    let all = tasks.rows.compactMap { $0.attempt }
    // The rows from before a reboot have the time 0.
    let attempts = all.filter { $0.endedAt != 0 }
    let seconds =
      (attempts.compactMap { $0.endedAt }.max() ?? 0) - (attempts.map { $0.startedAt }.min() ?? 0)
      + all.reduce(0) { $0 + $1.earlierDuration }
    details = [state.title, seconds >= 1 ? words.clock(Int(nearest: seconds)) : ""]
  }

  /// With `beam`, the title says what matters now: the job, that it is done, or why it has failed.
  private mutating func chooseWordsOfBeam(_ state: Screen, _ moment: Moment, _ stage: Stage) {
    let words = stage.settings.words
    switch phase {
    case .waiting:
      if title.isEmpty && message.isEmpty { message = words[.starting] }
    case .working:
      let hasValue = moment.status == .running || state.work.overall > 0
      if stage.showsPercent && hasValue { caption = .percent }
      details =
        Content.place(of: state, words)
        + Content.pace(state, moment, words, amount: words.amount(of: state.work))
    case .over(succeeded: true):
      details = [title]
      title = words[.done]
    case .over(succeeded: false):
      chooseWordsOfFailure(state, stage)
    case .notice:
      // As with a failure, the first line is the headline, and a later message replaces the others.
      let lines = state.work.notice.fields(separatedBy: "\n")
      cause = lines.first
      guard message == state.work.notice else { return }
      message = lines.dropFirst().first ?? ""
      details = [lines.dropFirst(2).joined(separator: "\n")]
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
    title = words[.failed]
    cause = state.work.fault.headline
    message = hasLaterMessage ? state.work.message : furtherLines
    guard stage.hasPanel else {
      if message.isEmpty { message = activity }
      if log.last == cause {
        log = log.dropLast()
        errorLineCount = max(0, errorLineCount - 1)
      }
      details = failedRows.map { $0.text } + Content.place(of: state, words) + [state.title]
      return
    }
    if message.isEmpty && !state.work.fault.lastLines.isEmpty { message = words[.advice] }
    // The checklist in the tray tells where the work has stopped.
    guard tasks.isEmpty else { return }
    let percent = state.work.overall > 0 ? words.describe(share: state.work.overall) : ""
    let place = [percent, words.describeStep(of: state.work), activity].filter { !$0.isEmpty }
    let rows = [
      (words[.job], state.title), (words[.stoppedAt], place.joined(separator: ", ")),
      (words[.exitStatusName], state.work.fault.exitStatus.map { String($0) } ?? ""),
    ]
    failureFacts = rows.filter { !$0.isEmpty && !$1.isEmpty }.map {
      InfoRow(name: $0, text: $1)
    }
  }

  /// Applies the title and the message of a `[when.STATE]` section. A cause is never lost to them.
  /// `plainCause` is the cause in a style that shows it as the message.
  private mutating func forceWords(of settings: Settings, on machine: Machine, plainCause: String?)
  {
    if settings.message.isForced {
      message = ((plainCause ?? "") + "\n" + machine.filling(settings.message.text)).trimmed
      if overlay != nil && !hasFailed { messageBesideQuestion = message }
    }
    guard settings.title.isForced else { return }
    title = machine.filling(settings.title.text)
    if let cause { message = (cause + "\n" + message).trimmed }
    cause = nil
  }

  private static func plainCaption(_ state: Screen, _ moment: Moment, _ stage: Stage)
    -> Caption
  {
    let words = stage.settings.words
    switch moment.status {
    case .done:
      return .outcome(words[.done], succeeded: true)
    case .failed:
      return .outcome(words[.failed], succeeded: false)
    case .notice:
      return .none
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
  private static func place(of state: Screen, _ words: Words) -> [String] {
    let step = state.work.status == .done ? "" : words.describeStep(of: state.work)
    return [step, state.work.fault.exitStatus.map { words.describe(exitStatus: $0) } ?? ""]
  }

  /// The details that tell how fast the job goes.
  private static func pace(
    _ state: Screen, _ moment: Moment, _ words: Words, amount: String = ""
  ) -> [String] {
    switch moment.note {
    case .stalled(let seconds):
      return [words[.stalled], words.clock(seconds), amount]
    case .estimate(let estimate):
      return [
        words.timeLeft(estimate), amount, estimate.bytesPerSecond.map(words.describe(rate:)) ?? "",
      ]
    case nil:
      return [amount]
    }
  }
}
