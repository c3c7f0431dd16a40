import Input
import Model
import Scene
import Settings
import System

extension ProgressState {
  /// Makes the state that the settings and the flags give before any input has come.
  init(_ settings: Settings, _ options: Options) {
    self.init(isMonotonic: settings.bar.isMonotonic, logLength: settings.logLines)
    labels[.title] = settings.title.text.displayable()
    ownTexts = OwnTexts(settings, options)
    // With `--task`, the message and the span of the flags belong to that row.
    let isForTask = options.input.task != nil
    if !isForTask || options.look.message == nil {
      whole.message = settings.message.text.displayable()
    }
    if !isForTask, let span = options.input.span { apply(.enter(span), at: 0) }
  }
}

extension OwnTexts {
  fileprivate init(_ settings: Settings, _ options: Options) {
    self.init()
    if settings.namesMachine { machine = Machine.current }
    // `--title` and `--message` are a script's own words, as they are when they go to a listener.
    let texts = [
      (settings.title.text, options.look.title), (settings.message.text, options.look.message),
    ]
    templates = texts.filter { $1 == nil && Machine.isNamed(in: $0) }.map { $0.0.displayable() }
    for status in [Work.Status.busy, .running, .done, .failed, .notice] {
      let own = settings.inState(StateName(status))
      let info = own.info.map { InfoRow(name: $0.name.displayable(), text: $0.text.displayable()) }
      if !info.isEmpty || !own.qrCode.isEmpty {
        extras.append(Extras(in: status, qrCode: own.qrCode.displayable(), info: info))
      }
    }

    let english = Words.inEnglish
    let words = settings.words
    guard words.all != english.all else { return }
    func phrases(_ listed: [Word]) -> [Phrase] {
      listed.map { Phrase(english[$0], words[$0].displayable()) }
    }
    messages = phrases([.shuttingDown, .restarting, .updating, .keepOn])
    messages.append(
      Phrase(english[.flushing] + " ({name})", words[.flushing].displayable() + " ({name})"))
    causes = phrases([
      .cancelled, .lostConnection, .cannotRun, .cannotStoreOn, .cannotStore, .cannotFlush,
      .notADevice, .notMounted, .interrupted, .unitFailed,
    ])
    let own = words[.reasons].displayable().fields(separatedBy: "|")
    reasons = zip(english[.reasons].fields(separatedBy: "|"), own).map(Phrase.init)
    // A command that is not found is a file that is not there.
    let noSuchFile = 2
    reasons += own.dropFirst(noSuchFile).prefix(1).map { Phrase("command not found", $0) }
  }
}

extension Settings {
  /// Whether any text has `{address}` or `{hostname}`.
  var namesMachine: Bool {
    inAllStates.contains { $0.templates.contains(where: Machine.isNamed) }
  }
}

extension Options {
  /// The row, the title, the span and the message that the flags give.
  var flagsAsEvents: [Event] {
    let events: [Event?] = [
      input.task.map { .selectTask(id: $0) }, look.title.map { .title($0.displayable()) },
      input.span.map { .enter($0) }, look.message.map { .message($0.displayable()) },
    ]
    return events.compactMap { $0 }
  }

  /// Those of them that a first state made from the same flags does not hold.
  var flagsBeyondFirstState: [Event] { input.task == nil ? [] : flagsAsEvents }
}
