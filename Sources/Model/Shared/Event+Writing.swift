/// The first byte of an event on the socket, apart from those of `Label`. docs/socket.md lists them.
package enum EventTag: UInt8 {
  case progress = 0
  case amount = 1
  case message = 2
  case enter = 4
  case busy = 5
  case done = 6
  case fail = 7
  case info = 8
  case log = 10
  case hide = 11
  case show = 12
  case reset = 13
  case quit = 14
  case release = 15
  case commandStarted = 16
  case commandSucceeded = 17
  case commandFailed = 18
  case selectTask = 20
  case inTask = 21
  case plan = 22
  case begin = 23
  case skip = 24
  case notice = 25
  case mark = 26
  // Only a run sends these, so they may change in any release.
  case stored = 200
  case waiting = 201
}

// On the socket, every event is its tag, an optional text, and then whatever else it holds.
extension WireWriter {
  /// The first byte of a request that carries an event.
  package static let eventRequest: UInt8 = 3

  package mutating func head(_ tag: EventTag, _ text: String? = nil) {
    byte(tag.rawValue)
    optionalText(text)
  }

  package mutating func event(_ event: Event) {
    switch event {
    case .work(let change, let text): self.change(change, text)
    case .row(let id, let change, let text):
      head(.inTask, id)
      self.change(change, text)
    case .plan(let id, let weight, let name):
      head(.inTask, id)
      head(.plan, name)
      number(weight ?? -1)
    case .begin(let id, let name):
      head(.inTask, id)
      head(.begin, name)
    case .selectTask(let id, let name):
      head(.selectTask, name)
      text(id)
    case .label(let label, let text):
      byte(label.rawValue)
      optionalText(text)
    case .info(let name, let value):
      head(.info, name)
      text(value)
    case .log(let line): head(.log, line)
    case .notice(let text): head(.notice, text)
    case .mark(let name): head(.mark, name)
    case .visibility(let isHidden): head(isHidden ? .hide : .show)
    case .reset: head(.reset)
    }
  }

  package mutating func change(_ change: Change, _ text: String?) {
    head(change.tag, text)
    switch change {
    case .progress(let position):
      number(position.value)
      number(position.share)
      optionalCount(position.bytes)
    case .amount(let bytes): integer(bytes)
    case .stored(let bytes, let share):
      integer(bytes)
      number(share?.share ?? -1)
      optionalCount(share?.totalBytes)
    case .enter(let entered): span(entered)
    case .commandFailed(let status, let lines):
      integer(Int64(status))
      texts(lines)
    case .busy, .message, .waiting, .done, .fail, .skip, .commandStarted, .commandSucceeded: break
    }
  }
}

extension Change {
  var tag: EventTag {
    switch self {
    case .progress: .progress
    case .amount: .amount
    case .stored: .stored
    case .waiting: .waiting
    case .busy: .busy
    case .enter: .enter
    case .message: .message
    case .done: .done
    case .fail: .fail
    case .skip: .skip
    case .commandStarted: .commandStarted
    case .commandSucceeded: .commandSucceeded
    case .commandFailed: .commandFailed
    }
  }
}
