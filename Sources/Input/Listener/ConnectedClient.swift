import CSystem
import Model
import System
import Wire

/// The listener's end of one connection.
final class ConnectedClient {
  /// This is more than a socket holds. The limit keeps a client that never stops sending from
  /// holding up the loop.
  private static let mostPacketsInATurn = 8192
  /// A client that asks for more responses than this without reading them loses the later ones.
  private static let mostUnsentResponses = 128

  let file: File
  let correspondent: Correspondent
  /// When the client last sent a packet, or else when it connected.
  private(set) var lastHeard: Seconds
  private(set) var hasLeft = false
  /// The process ID that a run has for the listener, or nil if the client is no run or has none.
  private(set) var processOfRun: Int32?
  /// Whether the client waits for the answer to a question.
  private var isAsking = false
  /// The pieces so far of a question in its full form.
  private var pieces: [UInt8] = []
  private var intendedUser: UInt32?
  private let connectedAt: Seconds
  /// The responses that the socket has not accepted yet.
  private var outbox: [Response] = []

  init(_ file: File, id: JobID, at now: Seconds) {
    self.file = file
    correspondent = Correspondent(Inbox.Sender(id))
    connectedAt = now
    lastHeard = now
  }

  var id: JobID { correspondent.id }
  var isRun: Bool { correspondent.greeting?.identity.role == .run }
  /// Whether nothing is lost if the client is dropped to make room.
  var isPassing: Bool { !isRun && !isAsking }
  var hasUnsentResponses: Bool { !outbox.isEmpty }

  /// Adds the client's waiting requests to `inbox`. `packet` is a buffer that all clients share, and
  /// `runsAround` finds the connected runs that a process descends from.
  func read(
    into inbox: inout Inbox, using packet: inout [UInt8], at now: Seconds,
    runsAround: (Int32) -> [JobID]
  ) {
    for _ in 0..<ConnectedClient.mostPacketsInATurn {
      switch file.receivePacket(into: &packet) {
      case .nothingYet: return
      case .hungUp:
        hasLeft = true
        inbox.addHangUp(of: correspondent.sender, at: monotonicTime())
        return
      case .packet(let bytes, let passed):
        lastHeard = now
        if bytes.first == Answer.requestTag {
          inbox.add(answer(wiping: bytes.dropFirst()), from: correspondent.sender)
        } else if !readAsking(bytes, passing: passed, into: &inbox),
          let request = correspondent.request(in: bytes, refusingInto: &inbox)
        {
          add(request, passing: passed, to: &inbox, runsAround: runsAround)
        }
      }
    }
  }

  // MARK: Questions

  private var owner: Owner {
    let user = Socket.user(ofPeer: file)
    return Owner(user: user, isTrusted: user == 0 || user == geteuid())
  }

  private func answer(wiping bytes: ArraySlice<UInt8>) -> Envelope.Content {
    var answerer = Answerer(owner, connectedAt: connectedAt)
    answerer.intendedUser = intendedUser
    do {
      return .answer(try LockedText(wiping: bytes), answerer)
    } catch {
      return .refusal(Failure("cannot take the answer", error).message)
    }
  }

  /// Returns whether the packet was about a question.
  private func readAsking(
    _ packet: ArraySlice<UInt8>, passing passed: File?, into inbox: inout Inbox
  )
    -> Bool
  {
    func ask(_ question: Question, _ terminal: Asker.Terminal) {
      isAsking = true
      let asker = Asker(owner, process: Socket.peer(of: file), terminal: terminal)
      inbox.add(.ask(question, asker), from: correspondent.sender)
    }
    do throws(Failure) {
      switch try AskRequest(packet) {
      case .whole(let question):
        ask(question, passed.flatMap { $0.isTerminal ? .passed($0) : nil } ?? .none)
      case .piece(let piece, let isLast):
        if pieces.count <= AskRequest.mostBytes { pieces += piece }
        guard isLast else { break }
        defer { pieces = [] }
        let (question, terminal) = try AskRequest.question(in: pieces)
        ask(question, terminal)
      case .news(let news): inbox.add(.news(news), from: correspondent.sender)
      case .intendedUser(let user): intendedUser = user
      case nil: return false
      }
    } catch {
      inbox.add(.refusal(error.message), from: correspondent.sender)
      send(.unasked(error.message))
    }
    return true
  }

  // MARK: Other requests

  private func add(
    _ received: Request, passing passed: File?, to inbox: inout Inbox,
    runsAround: (Int32) -> [JobID]
  ) {
    var request = received
    var kept: File?
    switch request {
    case .greeting(var greeting):
      // The listener would write these files with its own rights.
      if !owner.isTrusted && !greeting.identity.paths.isEmpty {
        greeting.identity.paths = JobPaths()
        inbox.add(
          .refusal("only root and the listener's own user can have it keep a record or a timing"),
          from: correspondent.sender)
      }
      request = .greeting(completed(greeting, passing: passed, runsAround: runsAround))
    case .event: if passed?.status?.kind == .regular { kept = passed }
    case .lines, .confirm, .directive, .status, .screenshot: break
    }
    correspondent.add(request, passing: kept, to: &inbox, at: monotonicTime())
  }

  /// Adds to a greeting what only the listener can find out.
  private func completed(_ sent: Greeting, passing passed: File?, runsAround: (Int32) -> [JobID])
    -> Greeting
  {
    var greeting = sent
    let process = Socket.peer(of: file)
    let isInOurNamespace = process == greeting.process
    greeting.identity.origin?.script?.trace =
      isInOurNamespace ? .processID : passed.map { .descriptor($0) } ?? .none
    if !isInOurNamespace && greeting.identity.origin?.group != nil {
      greeting.identity.origin?.group = process.flatMap(Processes.group)
    }
    guard greeting.identity.role == .run, let process else { return greeting }
    // sudo and `env -i` take away the variable that names the runs around this one.
    if greeting.identity.origin?.runs.isEmpty == true {
      greeting.identity.origin?.runs = runsAround(process)
    }
    processOfRun = process
    return greeting
  }

  /// Sends a response, or queues it if the socket is full.
  func send(_ response: Response) {
    if outbox.count < ConnectedClient.mostUnsentResponses { outbox.append(response) }
    flush()
  }

  /// Errors are ignored. An asker that gets no answer finds that its connection has ended.
  func send(_ answer: Answer) {
    isAsking = false
    if case .typed(let text) = answer {
      text.send(after: answer.head, on: file)
    } else {
      _ = try? file.send(packet: answer.head)
    }
  }

  /// Sends queued responses until the socket is full. A response is dropped if sending it fails.
  func flush() {
    while let response = outbox.first {
      let hadRoom = try? file.send(packet: response.bytes)
      if hadRoom == false { return }
      outbox.removeFirst()
    }
  }
}
