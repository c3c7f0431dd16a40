import System

/// Notes when things happen in a job, and follows the `Timing` of an earlier run. It has no clock.
package struct Timekeeper {
  package enum Job {
    /// It succeeds with Done, and may then run again.
    case ordinary
    /// It succeeds when the display is handed on. After a `@reset`, the screen shows something else.
    case boot
    case bootThatIsOver
  }

  /// The mark with which the stream that follows systemd begins.
  package static var markOfSystemd: String { "systemd" }
  /// A value is noted each time that it passes a multiple of this many percent.
  private static let levelStep = 5
  /// A flood of messages is noted up to this many points.
  private static let mostPoints = 8192
  /// A shorter job has nothing to teach.
  private static let shortestJob: Seconds = 0.01

  /// The timing of the last success, until someone takes it in order to store it.
  package var lesson: Timing?
  package private(set) var job: Job
  private var recording: Timing?
  private var course: Course?

  /// When the job began, plus the time that it has spent waiting for a person. This is nil before the
  /// first report.
  private var start: Seconds?
  private var askedAt: Seconds?
  private var points: [Timing.Point] = []
  private var levels = SortedTable<Timing.Track, Int>()
  private var commandCount = 0
  private var lastMessage = ""
  private var messageCounts = SortedTable<String, Int>()
  /// The stream that follows systemd. Its values are only a count of the same units.
  private var marker: JobID?
  /// Whether this run is fit to be learnt, because nothing has failed or was done before it.
  private var isWhole = true

  package init(of job: Job, following recording: Timing?) {
    self.job = job
    self.recording = recording
    course = recording.map(Course.init)
  }

  /// Follows another recording, from where this run has come to.
  package mutating func follow(_ new: Timing) {
    guard job != .bootThatIsOver else { return }
    recording = new
    course = Course(new)
    for point in points {
      course?.reach(point.track, level: Double(point.level), at: point.time, isGiven: false)
    }
  }

  /// Forgets this run. The next report begins another, unless this was a boot.
  mutating func giveUp() {
    let kept = lesson
    self =
      job == .ordinary
      ? Timekeeper(of: job, following: recording) : Timekeeper(of: .bootThatIsOver, following: nil)
    lesson = kept
  }

  /// Takes over work that is under way, whose beginning was not seen.
  mutating func join(_ state: ProgressState) {
    guard !state.tasks.isEmpty || state.whole.overall > 0 else { return }
    isWhole = false
    // Of the whole's values, it cannot be told which command they belong to.
    if state.tasks.isEmpty { course = nil }
    for row in state.tasks.rows {
      let hasPassed = row.isFinished && row.status != .failed
      let level = hasPassed ? Double(Timing.Point.finished) : -1
      course?.reach(Timing.Track(.task, row.id), level: level, at: 0, isGiven: true)
    }
  }

  /// The clock stands still while a question is open.
  package mutating func note(isAsking: Bool, at time: Seconds) {
    guard isAsking != (askedAt != nil) else { return }
    if let askedAt, let begun = start { start = min(time, begun + time - max(begun, askedAt)) }
    askedAt = isAsking ? time : nil
  }

  var share: Double? { course?.share }
  var forecast: Forecast? { askedAt == nil ? start.flatMap { course?.forecast(start: $0) } : nil }

  /// Takes in an event, and the state that it has led to.
  mutating func note(
    _ event: Event, from stream: JobID?, leadingTo state: ProgressState, at time: Seconds
  ) {
    guard job != .bootThatIsOver else { return }
    if event.isFailure { isWhole = false }
    if case .mark(let name) = event {
      if name == Timekeeper.markOfSystemd { marker = stream }
      return reach(Timing.Track(.mark, name), level: 0, at: time)
    }
    guard let change = event.change else { return noteRow(of: event, in: state, at: time) }
    guard stream == nil || stream != marker else { return }
    // A text that comes with a value is a tool's, and seldom comes again.
    if let text = event.text, change == .message || change == .busy, !text.isEmpty {
      noteMessage(text, at: time)
    }
    guard event.rowID == nil else { return noteRow(of: event, in: state, at: time) }
    if change == .commandStarted { commandCount += 1 }
    guard state.tasks.isEmpty, state.whole.status.isWork, change.sort != .message,
      change != .busy || job == .ordinary
    else { return }
    let whole = state.whole
    guard let span = whole.span else {
      let track = Timing.Track(.bar, "command \(commandCount)")
      return reach(track, level: 100 * whole.overall, at: time)
    }
    let ends = [span.start, span.end].map { ($0 * 100).decimal(places: 2) }
    let share = span.end > span.start ? (whole.overall - span.start) / (span.end - span.start) : 0
    reach(Timing.Track(.bar, ends.joined(separator: "-")), level: 100 * share.asShare, at: time)
  }

  /// A message is known by its words and by how often those have come, since its numbers may be a
  /// version or a date. Only a checksum is kept, because a message may show a key, and the file may go
  /// into an initramfs.
  private mutating func noteMessage(_ text: String, at time: Seconds) {
    guard text != lastMessage, points.count < Timekeeper.mostPoints else { return }
    lastMessage = text
    let words = checksum(of: text.utf8.filter { !$0.isDigit })
    let count = (messageCounts[words] ?? 0) + 1
    messageCounts[words] = count
    reach(Timing.Track(.message, count == 1 ? words : "\(words) (\(count))"), level: 0, at: time)
  }

  private mutating func noteRow(of event: Event, in state: ProgressState, at time: Seconds) {
    guard let row = event.rowID.flatMap(state.tasks.row) else { return }
    if row.status == .skipped { passOver(row) }
    let level: Double =
      switch row.status {
      case .waiting, .failed: -1
      case .busy, .running: 100 * row.share
      case .done, .skipped: Double(Timing.Point.finished)
      }
    reach(Timing.Track(.task, row.id), level: level, at: time, isGiven: row.status == .skipped)
  }

  /// Notes that a row has not been run. The time that it usually takes must not be forgotten.
  mutating func passOver(_ row: TaskRow) {
    if course?.knowsTime(of: Timing.Track(.task, row.id)) == true { isWhole = false }
  }

  private mutating func elapsed(at time: Seconds) -> Seconds {
    let begun = start ?? time
    start = begun
    // The news of several producers can come in another order than it happened.
    return max(min(time, askedAt ?? time) - begun, points.last?.time ?? 0)
  }

  private mutating func reach(
    _ track: Timing.Track, level: Double, at time: Seconds, isGiven: Bool = false
  ) {
    let elapsed = elapsed(at: time)
    course?.reach(track, level: level, at: elapsed, isGiven: isGiven)
    let whole = Int(floorOf: level)
    let noted = whole == Timing.Point.finished ? whole : whole - whole % Timekeeper.levelStep
    let hasRoom = points.count < Timekeeper.mostPoints || track.kind == .task
    guard level >= 0, noted > levels[track] ?? -1, hasRoom else { return }
    levels[track] = noted
    points.append(Timing.Point(time: elapsed, level: noted, track: track))
  }

  /// Ends a job that has succeeded.
  package mutating func finish(at time: Seconds) {
    guard start != nil else { return }
    let length = elapsed(at: time)
    if isWhole && length >= Timekeeper.shortestJob && points.contains(where: { $0.time > 0 }) {
      var learnt = Timing(points: points, length: length)
      if let course, course.share != nil { learnt = learnt.withoutOutliers(from: course.timing) }
      lesson = learnt.thinned
      recording = lesson
    }
    if job == .boot {
      // Its last picture stays, and must not fall back to the producers' own values.
      job = .bootThatIsOver
      course?.complete()
    } else {
      giveUp()
    }
  }
}
