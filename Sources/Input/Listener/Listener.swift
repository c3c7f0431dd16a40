import Client
import Formats
import Model
import System
import Wire

/// Takes lines from a FIFO, and requests from the clients of a socket and from letters. It hands
/// them on in the order in which they happened.
package final class Listener: Watcher {
  /// Makes a decoder for the FIFO or for one client. `refuse` gets the reason for each refused
  /// line.
  package typealias MakeDecoder = (_ isFIFO: Bool, _ refuse: @escaping (String) -> Void) -> Decoder

  /// The most sets of files. A boot hides /run once or twice.
  private static let mostFiles = 8
  /// How often to look whether the feeders that have not connected still live.
  private static let rollCallInterval: Seconds = 0.25
  /// The limit keeps a writer that never stops leaving letters from holding up the loop.
  private static let mostLooksForLetters = 4

  /// Whether a line that is not progress is shown in a log. Otherwise its sender is told.
  package var showsLog = false
  /// Whether files may be left for the `Reporters`. What a boot says late is not for the shutdown's splash.
  package var followsReporters = false
  package var recordSign: RecordSign? {
    didSet { if recordSign != oldValue { files.last?.put(recordSign) } }
  }
  /// The FIFO and the socket in the file system, until they are removed. There are several sets if
  /// a mount has hidden the first, which clients may still reach through an open folder.
  private var files: [ListenerFiles] = []
  private var fifos: [FIFOReader] = []
  private let fifoOrder = FIFOOrder()
  private var keeper: PlaceKeeper?
  private var stateFile: StateFile?
  private var reporters = Reporters()
  /// Whether the FIFO has reported too. Nothing tells who has written to it, or whether they still live.
  private var hasFIFOReported = false
  private var claim: FIFOClaim?
  private var standIn: StandIn?
  /// Whether an `UnfinishedLine` may have been left since the last round.
  private var mayFindUnfinishedLine = true
  private var timeOfNewestLetter: Seconds = 0
  private var senders = Senders()
  private let makeDecoder: MakeDecoder
  private let deliver: (Envelope) -> Void
  private let clients: ClientTable
  /// The writers of the letters that are being handed on.
  private var letterWriters = SortedTable<JobID, Correspondent>()
  /// The feeders that are known from a predecessor or from a letter, and have not connected.
  private var absentFeeders: [JobID] = []
  /// The clients that have told the listener to go.
  private var dismissers: [JobID] = []
  private var nextRollCall = Seconds.infinity
  /// All that was sent before this time has been read.
  private var lastRound: Seconds
  private let start: Seconds

  /// `start` is a time before the files were made. If they are not at `place`, the listener makes
  /// others there as soon as a mount allows it.
  package init(
    _ files: ListenerFiles, belongingAt place: ListenerPlace? = nil, start: Seconds,
    makeDecoder: @escaping MakeDecoder, deliver: @escaping (Envelope) -> Void
  ) throws(Failure) {
    if files.place.kind != .secluded { keeper = PlaceKeeper(place ?? files.place) }
    self.makeDecoder = makeDecoder
    self.deliver = deliver
    self.start = start
    lastRound = start
    do throws(Errno) {
      clients = try ClientTable()
    } catch {
      files.remove()
      throw Failure("cannot wait for clients", error)
    }
    try attempt("open the FIFO", add(files))
    // The socket never admits anyone whom the FIFO does not.
    if let fifo = fifos.first { senders = Senders(writersOf: fifo.file) }
  }

  /// Makes a listener that only reads the letters at a place, and saves the state there.
  package init(
    at place: VacantPlace, makeDecoder: @escaping MakeDecoder, deliver: @escaping (Envelope) -> Void
  ) throws(Errno) {
    self.makeDecoder = makeDecoder
    self.deliver = deliver
    start = monotonicTime()
    lastRound = start
    clients = try ClientTable()
    stateFile = place.stateFile
    senders = place.stateFile.writersOfLetters
  }

  private func add(_ new: ListenerFiles) throws(Errno) {
    var decoder = makeDecoder(true, warnOnce)
    decoder.obey = { self.takeFromFIFO(.directive($0)) }
    do {
      let unsaved = new.stateFile == nil ? nil : try? UnsavedBytes()
      fifos.append(
        try FIFOReader(name: new.fifoName, in: new.folder, decoder: decoder, unsaved: unsaved))
    } catch {
      new.remove()
      throw error
    }
    files.append(new)
    stateFile = new.stateFile
    claim = mayHaveSuccessor ? fifos.last.map { FIFOClaim($0.file) } : nil
    new.put(recordSign)
    standIn = nil
    if files.count == Listener.mostFiles { keeper = nil }
  }

  // MARK: Predecessor and successor

  /// Returns `fresh` with all that a predecessor has saved. `catchUp` then adds what has happened
  /// since.
  package func restore(onto fresh: Board) -> Board {
    guard var board = stateFile?.restore(onto: fresh) else { return fresh }
    reporters = stateFile?.restoreReporters() ?? reporters
    hasFIFOReported = fifos.last?.file.status?.hasBeenWritten == true
    let image = ImageFile(path: board.state.labels[.image], from: senders)
    if let problem = image.problem { warn(problem) }
    board.state.apply(image.event, at: lastRound)
    board.image = image.file
    absentFeeders = board.jobs.keys.filter { $0.isOfFeeder }
    nextRollCall = absentFeeders.isEmpty ? .infinity : 0
    return board
  }

  package func save(_ board: inout Board, at now: Seconds) {
    if board.state.whole.status.isOutcome { forgetReporters() }
    stateFile?.save(reporters)
    stateFile?.save(&board, at: now)
    stateFile?.mailbox.removeReadLetters()
    for fifo in fifos { fifo.unsaved?.forgetWholeLines() }
  }

  /// Call this for a signal that would leave nothing. Returns whether the files must stay after all, because
  /// it has come from somebody else than a script that is still at work.
  package func waitForReporters(stoppedBy sender: Int32) -> Bool {
    guard followsReporters, let starter = files.first?.starter else { return false }
    // The script that has sent the signal knows that its screen ends.
    let knowing = starter.group(ofSender: sender)
    guard
      reporters.runningScripts.contains(where: { $0 != knowing })
        || (hasFIFOReported && !starter.hasSentSignal(from: sender))
    else { return false }
    reporters.areWaitedFor = true
    return stateFile?.save(reporters) == true
  }

  private func noteReport(_ event: Event, from sender: JobID) {
    if case .reset = event {
      forgetReporters()
    } else if sender == .fifo {
      hasFIFOReported = true
    } else if let group = correspondent(sender)?.greeting?.identity.origin?.group {
      reporters.add(script: group)
    }
  }

  private func forgetReporters() {
    reporters = Reporters()
    hasFIFOReported = false
  }

  package func removeState() { stateFile?.remove() }
  /// Whether a script has the FIFO open, and so may have more to say.
  package var hasWriter: Bool { fifos.contains { $0.hasWriter } }
  package var mayHaveSuccessor: Bool { stateFile != nil }

  /// This is nil unless the listener may have a successor.
  package var unreadLines: UnreadLines? {
    guard let claim, let fifo = fifos.last, let set = files.last else { return nil }
    return UnreadLines(claim: claim, unsaved: fifo.unsaved, address: set.place.address)
  }

  /// Starts or ends the process that saves the unread lines in the renderer's place.
  package func keepStandIn(_ isNeeded: Bool) {
    guard isNeeded else {
      standIn = nil
      return
    }
    if standIn == nil, let unreadLines { standIn = try? StandIn(saving: unreadLines) }
  }

  /// Removes the FIFO and the socket.
  ///
  /// If the state is left for a successor, the clients are dropped, so that they turn to that one. Only
  /// those stay that wait for their `@quit` or `@release`. Otherwise those that are connected already can go on.
  package func stop(leavingState: Bool) {
    for set in files { set.remove(leavingState: leavingState) }
    if leavingState {
      if let unreadLines {
        unreadLines.passOn(.removesFIFO)
        fifos.removeLast()
      }
      clients.removeAll(except: dismissers)
    } else {
      clients.accept(on: files.map { $0.socket }, at: monotonicTime())
    }
    files = []
    keeper = nil
    stateFile = nil
    claim = nil
    standIn = nil
    nextRollCall = .infinity
  }

  /// Leaves a process behind to read the FIFO after this one has ended, because a script that still
  /// has the FIFO open must not die of SIGPIPE.
  package func leaveReaderBehind() {
    for fifo in fifos where fifo.probeForWriter() {
      try? discardInBackground(from: fifo.file)
    }
  }

  // MARK: Answering

  package func respond(to id: JobID, _ response: Response) { clients.respond(to: id, response) }
  package func send(_ answer: Answer, to id: JobID) { clients[id]?.send(answer) }
  package func socket(of id: JobID) -> File? { clients[id]?.file }

  // MARK: Reading

  package func prepare(_ turn: inout Turn) {
    if let acceptsFrom = clients.acceptsFrom, !files.isEmpty {
      turn.wake(at: acceptsFrom)
    } else {
      for set in files { turn.watch(set.socket) }
    }
    keeper?.prepare(&turn)
    for fifo in fifos { fifo.prepare(&turn) }
    turn.watch(clients.file)
    turn.wake(at: nextRollCall)
  }

  package func handle(_ turn: Turn) {
    if let new = keeper?.renew(turn, known: files) { try? add(new) }
    let hasCaller =
      files.contains { turn.isReady($0.socket) } || turn.now >= clients.acceptsFrom ?? .infinity
    let hasNews = turn.isReady(clients.file) || fifos.contains { $0.needsReading(turn) }
    if hasCaller || hasNews || turn.now >= nextRollCall { readRound(turn, hasCaller: hasCaller) }
  }

  /// Hands on all that has been sent so far, without waiting for the loop.
  package func catchUp() { readRound(Turn(), hasCaller: true) }

  /// Reads every source that has anything, so that a confirmation covers all that came before it.
  private func readRound(_ turn: Turn, hasCaller: Bool) {
    // A feeder leaves its letter before it goes, so the roll is called before letters are read.
    let isRollCall = turn.now >= nextRollCall
    let departed = isRollCall ? stateFile?.mailbox.departed(among: absentFeeders) ?? [] : []
    var inbox = Inbox(earliest: lastRound)
    let read = readClients(into: &inbox, at: turn.now, hasCaller: hasCaller || isRollCall)
    if mayFindUnfinishedLine { takeUnfinishedLine() }
    for fifo in fifos { self.read(fifo, turn, into: &inbox) }
    fifoOrder.endRound()
    for feeder in departed { inbox.addHangUp(of: Inbox.Sender(feeder), at: turn.now) }
    lastRound = turn.now

    for envelope in inbox.inOrder { handOn(envelope) }
    clients.removeDeparted(among: read)
    for id in clients.makeRoom(at: turn.now) {
      deliver(Envelope(.hangUp, from: id, .notBefore(turn.now)))
    }
    absentFeeders.removeAll { departed.contains($0) }
    if isRollCall { nextRollCall = turn.now + Listener.rollCallInterval }
    // Whether the writer of a letter still lives is found out at once.
    for writer in letterWriters.keys where writer.isOfFeeder && !clients.hasFeeder(writer) {
      absentFeeders.append(writer)
      nextRollCall = 0
    }
    letterWriters = SortedTable()
    if absentFeeders.isEmpty { nextRollCall = .infinity }
  }

  /// Reads the socket and the mailbox, and returns the clients that had anything.
  ///
  /// A client that gives up on a stalled listener leaves a letter that repeats what is in its socket.
  /// Both must be read in one round, or the later would look like another client's. So the socket is read
  /// again after any letter, and the mailbox after any client has come or gone.
  private func readClients(into inbox: inout Inbox, at now: Seconds, hasCaller: Bool)
    -> [ConnectedClient]
  {
    var read: [ConnectedClient] = []
    var letters: [[ArraySlice<UInt8>]] = []
    for look in 0..<Listener.mostLooksForLetters {
      if hasCaller || look > 0 { clients.accept(on: files.map { $0.socket }, at: now) }
      read += clients.read(into: &inbox, at: now)
      guard hasCaller || read.contains(where: { $0.hasLeft }),
        let new = stateFile?.mailbox.readLetters(), !new.isEmpty
      else { break }
      letters += new
    }
    if !letters.isEmpty { fifoOrder.noteLetter(at: lastRound) }
    for letter in letters { self.read(letter: letter, into: &inbox) }
    return read
  }

  private func read(letter: [ArraySlice<UInt8>], into inbox: inout Inbox) {
    var wire = WireReader(letter.first ?? [])
    guard case .greeting(let greeting) = try? Request(from: &wire) else { return }
    // A FIFO's time is coarse, and a relay's letter is never older than the one before it.
    timeOfNewestLetter = min(max(timeOfNewestLetter, greeting.sentAt), monotonicTime())
    if greeting.isOfFIFO {
      return read(relayed: letter, writtenAt: timeOfNewestLetter, into: &inbox)
    }
    // A feeder's events have serials, by which the board passes over those that it has read.
    guard greeting.job != nil || !clients.hasClient(greetingWith: greeting) else { return }
    let writer = Correspondent(Inbox.Sender(greeting.job ?? clients.nextID(), isLetter: true))
    writer.read(letter: letter, into: &inbox, at: monotonicTime())
    letterWriters[writer.id] = writer
    if greeting.job == nil { inbox.addHangUp(of: writer.sender, at: monotonicTime()) }
  }

  /// Reads a `FIFORelay`'s letter. Its lines go to the row that the FIFO's writers have selected.
  private func read(
    relayed letter: [ArraySlice<UInt8>], writtenAt: Seconds, into inbox: inout Inbox
  ) {
    var wire = WireReader(letter.last ?? [])
    guard case .lines(let bytes) = try? Request(from: &wire) else { return }
    var contents: [Envelope.Content] = []
    var decoder = makeDecoder(true, warnOnce)
    // An earlier `@quit` was meant for the predecessor.
    decoder.obey = { if writtenAt >= self.start { contents.append(.directive($0)) } }
    decoder.feed(bytes[...]) { contents.append(.event($0)) }
    for content in contents { inbox.add(Envelope(content, from: .fifo, .notBefore(writtenAt))) }
    fifoOrder.noteLetter(at: writtenAt)
    mayFindUnfinishedLine = true
  }

  private func takeUnfinishedLine() {
    mayFindUnfinishedLine = false
    guard mayHaveSuccessor, let fifo = fifos.last, let set = files.last else { return }
    fifo.begin(with: UnfinishedLine(of: fifo.file, at: set.place.address).take())
  }

  private func read(_ fifo: FIFOReader, _ turn: Turn, into inbox: inout Inbox) {
    fifo.drain(turn) { takeFromFIFO(.event($0)) }
    fifoOrder.moveRest(of: fifo.file, notBefore: lastRound, into: &inbox)
  }

  private func takeFromFIFO(_ content: Envelope.Content) {
    fifoOrder.add(content) { handOn(Envelope($0, from: .fifo, .notBefore(lastRound))) }
  }

  private func correspondent(_ id: JobID) -> Correspondent? {
    clients[id]?.correspondent ?? letterWriters[id]
  }

  /// Delivers an envelope. Before that, it decodes lines, and copies the picture of an `@image`.
  private func handOn(_ envelope: Envelope) {
    func instead(_ content: Envelope.Content) -> Envelope {
      Envelope(content, from: envelope.sender, envelope.timing)
    }
    if followsReporters, case .event(let event, _, _) = envelope.content {
      noteReport(event, from: envelope.sender)
    }
    if case .lines(let bytes) = envelope.content {
      let writer = correspondent(envelope.sender)
      for content in writer?.decode(bytes, makeDecoder: makeDecoder, showsLog: showsLog) ?? [] {
        handOn(instead(content))
      }
    } else if case .event(.label(.image, let path), let serial, let passed) = envelope.content {
      let image = ImageFile(path: path, from: senders, opened: passed)
      deliver(instead(.event(image.event, serial: serial, image: image.file)))
      if let problem = image.problem { deliver(instead(.refusal(problem))) }
    } else {
      if case .greeting(let greeting) = envelope.content {
        absentFeeders.removeAll { $0 == greeting.job }
      }
      if case .directive(let directive) = envelope.content, directive.endsListening {
        dismissers.append(envelope.sender)
      }
      deliver(envelope)
    }
  }
}
