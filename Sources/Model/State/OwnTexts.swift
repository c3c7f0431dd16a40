import System

/// The texts on the screen that come from the settings or from vitrine, and not from a producer.
///
/// The state holds them as they came. They are filled in and translated only for the screen, so they
/// are never out of date, not even in what a listener has saved.
package struct OwnTexts: Equatable, Sendable {
  /// A phrase of vitrine's, which may hold `{name}`.
  package struct Phrase: Equatable, Sendable {
    let english: String
    let translation: String

    package init(_ english: String, _ translation: String) {
      self.english = english
      self.translation = translation
    }

    /// Returns nil if `text` is not this phrase.
    fileprivate func translating(_ text: String) -> String? {
      guard let (before, after) = english.cut(at: "{name}") else {
        return text == english ? translation : nil
      }
      let name = text.removing(prefix: before)?.removing(suffix: after)
      return name.map { translation.replacingText("{name}", with: $0) }
    }
  }

  package struct Extras: Equatable, Sendable {
    let status: Work.Status
    let qrCode: String
    let info: [InfoRow]

    package init(in status: Work.Status, qrCode: String, info: [InfoRow]) {
      self.status = status
      self.qrCode = qrCode
      self.info = info
    }
  }

  package var machine = Machine()
  /// The title and the message at the start, if they have placeholders.
  package var templates: [String] = []
  /// The code and the facts, by the status in which they show.
  package var extras: [Extras] = []
  // These three are empty in English.
  /// What the init scripts and `run` say of the work.
  package var messages: [Phrase] = []
  /// Why vitrine may fail a job, and the system's reasons that can follow after a colon.
  package var causes: [Phrase] = []
  package var reasons: [Phrase] = []

  package init() {}

  func apply(to screen: inout Screen) {
    guard self != OwnTexts() else { return }
    screen.machine = machine
    screen.labels[.title] = shown(screen.title)
    if let own = extras.first(where: { $0.status == screen.work.status }) { add(own, to: &screen) }
    translate(&screen.work)
    guard !messages.isEmpty || !causes.isEmpty else { return }
    for index in screen.tasks.marks.indices {
      let status = screen.tasks.marks[index].status
      guard status.isActive || status == .failed else { continue }
      var row = screen.tasks.rows[index]
      translate(&row.work)
      screen.tasks.put(row)
    }
  }

  /// A producer's code and its rows win over those of the settings.
  private func add(_ own: Extras, to screen: inout Screen) {
    if screen.labels[.qrCode].isEmpty { screen.labels[.qrCode] = machine.filling(own.qrCode) }
    let rows = own.info.map { InfoRow(name: $0.name, text: machine.filling($0.text)) }.filter {
      row in
      !row.text.isEmpty && !screen.info.contains { $0.name == row.name }
    }
    screen.info = rows.prefix(Limits.infoRows - screen.info.count) + screen.info
  }

  private func translate(_ work: inout Work) {
    let cause = work.fault.cause
    work.fault.cause = cause.map { translated(cause: $0) ?? $0 }
    work.message = work.message == cause ? work.fault.cause ?? "" : shown(work.message)
    // The line of an inner run has come by way of its stderr.
    work.fault.lastLines = work.fault.lastLines.map {
      translated(cause: $0.removing(prefix: "vitrine: ") ?? $0) ?? $0
    }
  }

  private func shown(_ text: String) -> String {
    if templates.contains(text) { return machine.filling(text) }
    return OwnTexts.translate(text, by: messages) ?? text
  }

  private func translated(cause: String) -> String? {
    if let (first, rest) = cause.cut(at: "\n") {
      return translated(cause: first).map { $0 + "\n" + rest }
    }
    guard let (what, reason) = cause.cut(at: ": ") else {
      return OwnTexts.translate(cause, by: causes)
    }
    return OwnTexts.translate(what, by: causes).map {
      $0 + ": " + (OwnTexts.translate(reason, by: reasons) ?? reason)
    }
  }

  private static func translate(_ text: String, by phrases: [Phrase]) -> String? {
    phrases.lazy.compactMap { $0.translating(text) }.first
  }
}
