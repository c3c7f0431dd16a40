import Model
import PromptMachine
import System
import Wire

// These methods take in what producers say.
extension Session {
  /// The bar gets this long to arrive after `@release` or `@quit`, which fits `send`'s timeout.
  static let arrivalAfterOrder: Seconds = 3

  /// Adds a producer of this process. Unlike a client, it needs no answers.
  package func addOwnJob(_ id: JobID, _ identity: Identity) {
    board.add(id, identity)
    guard identity.role == .run else { return }
    board.host = id
    board.owner = id
  }

  /// Takes over a board that holds what a predecessor knew. This must come before any input.
  package func adopt(_ restored: Board) {
    board = restored
    if plan.isOnDemand { onDemand = OnDemand(&board) }
  }

  /// Takes in one thing that a producer did.
  package func receive(_ envelope: Envelope, at now: Seconds) {
    hasNews = true
    let sender = envelope.sender
    var time = envelope.timing.seconds
    if case .notBefore = envelope.timing { time = max(time, latestTime) }

    switch envelope.content {
    case .event(let event, let serial, let image):
      latestTime = max(latestTime, time)
      apply(Update(event, at: time, serial: serial, image: image), from: sender, readAt: now)
    case .directive(let directive): obey(directive, of: sender, at: now)
    case .refusal(let refusal): refuse(refusal, to: sender)
    case .greeting(let greeting):
      if let job = greeting.job, job != sender { clients.note(sender, isFeederOf: job) }
      board.add(greeting.job ?? sender, greeting.identity)
    case .confirm(let confirmation): clients.wait(sender, for: confirmation, serial: serial)
    case .status(let time): watchers.ask(sender, time)
    case .screenshot(let width, let height):
      actions.append(.photograph(for: sender, width: width, height: height))
    case .ask(let question, let asker):
      ask(question, from: sender, asker)
      advancePrompts(to: now)
    case .news(let news): prompts.receive(news, from: sender, at: now)
    case .answer(let text, let answerer):
      if let objection = prompts.answer(saying: text, from: answerer, at: now) {
        clients.refuse(sender, objection)
      }
    case .hangUp: dismiss(sender, at: time)
    // The listener decodes lines into events before they get here.
    case .lines: break
    }
  }

  /// Notes that one of `board.verdict.awaitedScripts` has ended.
  package func endScript(_ process: Int32, _ end: Script.End, at now: Seconds) {
    hasNews = true
    serial += 1
    board.endScript(process, end, at: now)
  }

  private func dismiss(_ client: JobID, at time: Seconds) {
    let revision = board.revision
    board.remove(clients.job(of: client), at: time)
    clients.remove(client)
    watchers.remove(client)
    prompts.remove(client, at: max(time, latestTime))
    for index in releases.indices where releases[index].sender == client {
      releases[index].sender = nil
    }
    guard board.revision != revision else { return }
    latestTime = max(latestTime, time)
    serial += 1
  }

  @_optimize(speed)
  private func apply(_ received: Update, from sender: JobID, readAt now: Seconds) {
    let job = clients.job(of: sender)
    var update = received
    // A feeder has addressed its events itself.
    if update.serial == nil {
      guard let routed = board.route(update.event, from: job) else { return }
      update.event = routed
    }
    guard !board.hasRead(update, from: job) else { return }
    if plan.escapeShowsLog { logPage.note(update.event) }
    if case .log = update.event, !plan.showsLog && !logPage.isOpen { return }
    serial += 1
    if plan.isOnDemand {
      onDemand?.prepare(&board, for: update, from: job)
    } else if board.isVeiled && update.event.asksToBeSeen {
      board.isVeiled = false
    }
    if sender == .fifo && !update.event.isPassing {
      board.note(lineOfFIFO: update.event, readAt: now)
    }
    if let doubt = board.state.doubt(about: update.event) { refuse(doubt, to: sender) }
    if let objection = board.apply(update, from: job) { refuse(objection, to: sender) }
  }

  private func obey(_ directive: Directive, of sender: JobID, at now: Seconds) {
    serial += 1
    switch directive {
    // A command goes on whatever is sent, so its screen is only put away until there is news.
    case .quit where plan.kind == .command:
      if phase == .open { board.isVeiled = true } else { leaveAtOnce(plan.exitPolicy, at: now) }
    case .quit:
      endBoot(at: now)
      quitSerial = quitSerial ?? serial
    case .release(let connector): release(connector, for: sender, at: now)
    }
  }

  /// Queues the release of one connector, or begins the hand-over if `connector` is empty.
  private func release(_ connector: String, for sender: JobID, at now: Seconds) {
    if isDeactivated && connector.isEmpty {
      isDeactivated = false
      actions.append(.stopListening(leavingState: false))
    }
    guard handover == .none else { return }
    let arrival = now + Session.arrivalAfterOrder
    if connector.isEmpty {
      endBoot(at: now)
      handover = .underWay(serial: serial, arrivalTime: arrival)
      actions.append(.stopListening(leavingState: false))
    } else if releases.count < Limits.releases {
      releases.append(
        Release(connector: connector, sender: sender, serial: serial, arrivalTime: arrival))
    } else {
      refuse(Limits.tooManyReleases, to: sender)
    }
  }
}
