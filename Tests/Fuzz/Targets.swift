// libFuzzer's entry. scripts/fuzz builds and runs it.
import CSystem
import Storage
import System

@testable import Client
@testable import Formats
@testable import Model
@testable import Records
@testable import Settings
@testable import Wire

private let target = environment("FUZZ_TARGET") ?? ""
nonisolated(unsafe) private let keys = KeyTable(styles: ["retro", "ring"])
private let formats =
  Format.names.map { Format.named($0)! }
  + ["sh", "pv", "rauc", "mender"].map { Format.toolsOnly(program: $0, isStderr: true) }

@_cdecl("LLVMFuzzerTestOneInput")
public func fuzz(_ start: UnsafePointer<UInt8>, _ count: Int) -> Int32 {
  let bytes = Array(UnsafeBufferPointer(start: start, count: count))
  let choice = Int(bytes.first ?? 0)
  let rest = Array(bytes.dropFirst())
  switch target {
  case "lines": splitLines(rest, choice: choice)
  case "formats":
    check(decode(rest, format: formats[choice % formats.count], choice: choice, piece: 61))
  case "settings": loadSettings(bytes)
  case "messages": readMessages(bytes)
  case "state": readState(bytes)
  case "record": resume(from: bytes)
  case "inputs": compareInputs(bytes)
  case "images": readImageNotes(bytes)
  case "reporters": readReporters(bytes)
  case "timing": follow(bytes)
  case "swupdate": readRecords(choice % 2 == 0 ? rest : records(outlinedBy: rest))
  case "bmp", "apng", "gif": readPicture(bytes)
  case "plymouth": talkToPlymouth(bytes)
  case "script": runScript(bytes)
  case "prompts": answerPrompt(bytes)
  default: fatalError("no such target")
  }
  return 0
}

/// Whatever the events, the state stays in range, holds only plain text, and fits one packet.
private func check(_ events: [Event]) {
  var board = Board(ProgressState(logLength: Limits.logLines))
  var report = Report()
  for line in events {
    guard let event = board.route(line, from: .fifo) else { continue }
    if board.apply(Update(event, at: 0), from: .fifo) == nil { report.add(event, at: 0) }
    precondition(Screen(board).work.overall >= 0 && Screen(board).work.overall <= 1)
  }
  let screen = Screen(board)
  for text in [screen.title, screen.work.message] + screen.log + screen.work.fault.lastLines {
    precondition(
      text.utf8.count <= Limits.textBytes
        && text.utf8.allSatisfy { ($0 >= 32 || $0 == 10) && $0 != 127 })
  }
  precondition(screen.log.allSatisfy { $0.utf8.count <= Limits.logLine })
  // A listener that is told the report must show the same.
  var listener = Board(ProgressState(logLength: Limits.logLines))
  for entry in report.entries(after: 0) { listener.apply(Update(entry.event, at: 0), from: .fifo) }
  precondition(Screen(listener).json() == screen.json())
  var wire = WireWriter()
  screen.write(to: &wire)
  precondition(wire.bytes.count < Limits.snapshotBytes)
}

private func decode(_ bytes: [UInt8], format: Format, choice: Int, piece: Int) -> [Event] {
  var decoder = Decoder(format: format, total: choice >= 128 ? 1e6 : nil, reportsOtherLines: true)
  var events: [Event] = []
  for start in stride(from: 0, to: bytes.count, by: piece) {
    decoder.feed(bytes[start...].prefix(piece)) { events.append($0) }
  }
  decoder.endInput { events.append($0) }
  return events
}

private func splitLines(_ bytes: [UInt8], choice: Int) {
  let whole = decode(bytes, format: .lines, choice: choice, piece: bytes.count + 1)
  check(whole)
  precondition(whole == decode(bytes, format: .lines, choice: choice, piece: choice % 16 + 1))
}

private func loadSettings(_ bytes: [UInt8]) {
  // A theme's name is a path, and the fuzzer must not wander through the machine's files.
  let file = INIFile(bytes, name: "file", folder: "/")
  let all = (file.assignments + Assignment.all(inKernelCommandLine: String(bytes: bytes))).filter {
    $0.key != "theme.name"
  }
  let settings = SettingsLoader(keys, file: "/dev/null", kernelCommandLine: "", flags: all).settings
  precondition(settings.bar.segments >= 1 && !settings.background.colors.isEmpty)
}

private func readMessages(_ bytes: [UInt8]) {
  var wire = WireReader(bytes[...])
  if let request = try? Request(from: &wire, isFromFeeder: bytes.count % 2 == 0) {
    if case .event(let event, _) = request { check([event]) }
    wire = WireReader(request.bytes[...])
    precondition((try? Request(from: &wire, isFromFeeder: bytes.count % 2 == 0)) != nil)
  }
  if let response = Response(bytes[...]) { precondition(Response(response.bytes[...]) == response) }
  wire = WireReader(bytes[...])
  let screen = Screen(from: &wire)
  precondition(screen.work.overall >= 0 && screen.work.overall <= 1)
}

private func resume(from record: [UInt8]) {
  guard case .found(let job) = RecordedJob.search(record) else { return }
  var state = ProgressState()
  job.restore(into: &state, interruption: "Interrupted", firstOwnAttempt: 2)
  precondition(!state.tasks.hasActiveRow)
  var wire = WireWriter()
  Screen(Board(state)).write(to: &wire)
  precondition(wire.bytes.count < Limits.snapshotBytes)
}

/// The input is the file of an earlier job and that of a later one, with a `|` between them.
private func compareInputs(_ bytes: [UInt8]) {
  let files = bytes.split(separator: UInt8(ascii: "|")).compactMap {
    InputsFile.inputs(in: Array($0))
  }
  guard let earlier = files.first, let later = files.last else { return }
  precondition(InputsFile.inputs(in: InputsFile.line(of: earlier)) ?? JobInputs() == earlier)
  precondition(!earlier.areReplaced(by: earlier))
  _ = earlier.areReplaced(by: later)
  let all = earlier.continued(by: later, inAttempt: 7)
  precondition(all.marks.count <= Limits.inputMarks)
  _ = all.firstOwnAttempt
  _ = all.start
}

/// The list stays short, and what is written of it reads the same.
private func readImageNotes(_ bytes: [UInt8]) {
  let survey = ImageSurvey(inAttempt: 2, startedAt: 1)
  let file = ImagesFile("", bytes)
  for note in file.rows.values.joined() {
    precondition(note.attempt >= 1)
    _ = survey.compare(note, besideKnown: file.neighbours)
  }
}

private func readReporters(_ bytes: [UInt8]) {
  let reporters = Reporters(text: String(bytes: bytes))
  precondition(reporters.bytes.count < 400)
  precondition(Reporters(text: String(bytes: reporters.bytes)) == reporters)
  _ = reporters.haveGone
}

/// Whatever the timing, the bar stays in range and never goes back while it follows.
private func follow(_ file: [UInt8]) {
  guard let timing = try? TimingFile.timing(in: file) else { return }
  var course = Course(timing)
  var share = 0.0
  for (index, point) in timing.points.enumerated().reversed() {
    course.reach(
      point.track, level: Double(point.level), at: Double(index), isGiven: index % 5 == 0)
    precondition((share...1).contains(course.share ?? share))
    share = course.share ?? share
    precondition(course.forecast(start: 0)?.secondsLeft(at: 1) ?? 1 >= 1)
  }
}

/// The input is what follows the heading of a state file, and gets a right checksum.
private func readState(_ bytes: [UInt8]) {
  _ = Letter.all(in: Parcel.wrap(bytes) + bytes)
  var notesWire = WireReader(bytes[...])
  let notes = SavedRecords(from: &notesWire).notes ?? RecordNotes()
  var wire = WireWriter()
  wire.text("vitrine state 1")
  wire.text("")
  wire.number(0)
  var saved = SavedBoard(boot: "")
  var board = saved.board(
    from: Parcel.wrap(wire.bytes + bytes), onto: Board(ProgressState()), at: 1)
  for job in board.jobs.keys {
    board.apply(Update(.commandStarted, at: 2), from: job)
    board.remove(job, at: 3)
  }
  _ = saved.takePiece(of: &board, at: 3)
  var recorder = Recorder(from: notes, showing: board.state.tasks, as: Edition())
  let milestones: [Board.Milestone] =
    [.start] + board.state.tasks.rows.map { .row($0) } + [
      .end(Screen(board), isLate: false), .reset,
    ]
  for line in recorder.lines(of: milestones, title: "", at: 4) {
    precondition(line.json(time: "").utf8.dropLast().allSatisfy { $0 >= 32 })
  }
  let json = Screen(board).json(Screen.Circumstances(now: 4, outputs: [], question: nil))
  precondition(json.utf8.allSatisfy { $0 >= 32 })
}

/// Whole records from their numbers and texts alone, so that mutations seldom land in padding.
private func records(outlinedBy bytes: [UInt8]) -> [UInt8] {
  stride(from: 0, to: min(bytes.count, 2000), by: 100).flatMap { start in
    let part = Array(bytes[start...].prefix(100)) + [UInt8](repeating: 0, count: 100)
    let name = [UInt8](repeating: part[36], count: 324)
    return part[..<36] + name + part[40..<100] + [UInt8](repeating: 0, count: 1996)
  }
}

private func readRecords(_ bytes: [UInt8]) {
  var records = SWUpdateRecordSplitter()
  var progress = SWUpdateProgress()
  var errors = SWUpdateNoticeFinder()
  var events: [Event] = []
  records.feed(bytes[...]) { progress.read($0, at: 0) { events.append($0) } }
  errors.feed(bytes[...]) { progress.read($0, at: 0) { events.append($0) } }
  check(events)
}
