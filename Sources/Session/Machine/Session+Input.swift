import Model
import System
import Wire

// These methods take in what producers say.
extension Session {
  /// The bar gets this long to arrive after `@release` or `@quit`, which fits `send`'s timeout.
  static let arrivalAfterOrder: Seconds = 3

  /// Adds a producer of this process. Unlike a client, it needs no answers.
  package mutating func addOwnJob(_ id: JobID, role: Identity.Role) {
    board.add(id, Identity(role: role))
  }

  /// Takes in one thing that a producer did.
  package mutating func receive(_ envelope: Envelope, at now: Seconds) {
    hasNews = true
    let sender = envelope.sender
    var time = envelope.timing.seconds
    if case .notBefore = envelope.timing { time = max(time, latestTime) }

    switch envelope.content {
    case .event(let event, let image):
      latestTime = max(latestTime, time)
      apply(Update(event, at: time, image: image), from: sender, at: now)
    case .facts(let facts):
      board.adopt(facts)
      serial += 1
    case .refusal(let refusal): refuse(refusal, to: sender)
    case .greeting(let identity):
      guard let sender else { break }
      board.add(sender, identity)
      clients.greet(sender, role: identity.role, whileAsking: prompts.open?.number)
      actions.append(.respond(to: sender, .welcome(version: protocolVersion)))
    case .confirm(let confirmation):
      if let sender { clients.wait(sender, for: confirmation, serial: serial) }
    case .status(let time):
      if let sender { watchers.ask(sender, time) }
    case .screenshot(let width, let height):
      if let sender { actions.append(.photograph(for: sender, width: width, height: height)) }
    case .ask(let question, let terminal):
      if let sender { ask(question, from: sender, terminal: terminal) }
      advancePrompts(to: now)
    case .answer(let text):
      guard let sender else { break }
      let number = clients.promptAtGreeting(of: sender)
      if let objection = prompts.answer(number, saying: text, actions: &actions) {
        clients.refuse(sender, Refusal(.other, objection))
      }
    case .hangUp:
      guard let sender else { break }
      clients.remove(sender)
      watchers.remove(sender)
      prompts.withdraw(of: sender)
      let hasStateChanged = board.remove(sender, at: time)
      guard hasStateChanged else { break }
      latestTime = max(latestTime, time)
      serial += 1
    // The listener decodes lines into events before they get here.
    case .lines: break
    }
  }

  private mutating func apply(_ update: Update, from sender: JobID?, at now: Seconds) {
    if plan.escapeShowsLog { logPage.note(update.event) }
    if case .log = update.event, !plan.showsLog && !logPage.isOpen { return }
    serial += 1
    switch update.event {
    case .quit: quitSerial = quitSerial ?? serial
    case .release(let connector): release(connector, for: sender, at: now)
    default:
      onDemand?.prepare(&board, for: update, from: sender)
      if let objection = board.apply(update, from: sender) {
        refuse(Refusal(.pastLimit, objection), to: sender)
      }
    }
  }

  /// Queues the release of one connector, or begins the hand-over if `connector` is empty.
  private mutating func release(_ connector: String, for sender: JobID?, at now: Seconds) {
    if isDeactivated && connector.isEmpty {
      isDeactivated = false
      actions.append(.stopListening)
    }
    guard handover == .none else { return }
    let arrival = now + Session.arrivalAfterOrder
    if connector.isEmpty {
      handover = .underWay(serial: serial, arrivalTime: arrival)
      actions.append(.stopListening)
    } else if releases.count < Limits.releases {
      if let sender { clients.add(sender) }
      releases.append(
        Release(connector: connector, sender: sender, serial: serial, arrivalTime: arrival))
    } else {
      refuse(Refusal(.pastLimit, Limits.tooManyReleases), to: sender)
    }
  }
}
