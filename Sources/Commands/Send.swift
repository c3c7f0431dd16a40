import CSystem
import Input
import ProgressModel
import System

/// `vitrine send`.
func send(_ options: Options) -> Int32 {
  do {
    try deliver(options)
    return 0
  } catch {
    if options.isStrict || !error.isExpected { warn(error.message) }
    return options.isStrict ? ExitStatus.failed : 0
  }
}

private struct Undelivered: Error {
  let message: String
  /// A script must work the same with no splash, so this is not worth a word.
  var isExpected = false
}

/// Long enough for a listener that is awake, so that a script's next line comes after this one.
private let briefWait: Seconds = 0.05

private func deliver(_ options: Options) throws(Undelivered) {
  let address = ListenerAddress.find(fifo: options.fifo)
  let (requests, endsShowing) = requests(for: options.operands)
  let waits = options.waits || endsShowing
  let deadline = monotonicTime() + (waits ? options.timeout : briefWait)
  let silence = Undelivered(
    message: "the listener at \(address.fifo) did not answer in time", isExpected: !waits)

  let connection: ListenerConnection
  do throws(Errno) {
    connection = try ListenerConnection(address)
  } catch {
    let isAbsent = error.code == ENOENT || error.code == ECONNREFUSED
    throw Undelivered(
      message: isAbsent
        ? "there is no listener at \(address.fifo)"
        : Failure("cannot reach the listener at \(address.fifo)", error).message,
      isExpected: isAbsent)
  }
  for request in requests where (try? connection.send(request, by: deadline)) == false {
    throw silence
  }
  switch connection.confirm(waits ? .shown : .read, by: deadline) {
  case .confirmed(let problem): if !problem.isEmpty { throw Undelivered(message: problem) }
  case .hungUp:
    if !endsShowing {
      throw Undelivered(message: "the listener at \(address.fifo) has gone", isExpected: true)
    }
  // The lines are in its socket, and it will read them when it runs again.
  case .timedOut: if waits { throw silence }
  }
}

/// The lines go as they are, for the listener's own `--format` and `--total`, but a path has to
/// be resolved here.
private func requests(for lines: [String]) -> (requests: [Request], endsShowing: Bool) {
  var (endsShowing, isRefused) = (false, false)
  var decoder = Decoder(format: .lines) {
    warnOnce($0)
    isRefused = true
  }
  let requests = lines.flatMap { $0.fields(separatedBy: "\n") }.map { line in
    let bytes = Array(line.utf8.prefix(Limits.line + 1))
    var request = Request.lines(bytes)
    isRefused = false
    decoder.feed((bytes + [10])[...]) { event in
      switch event {
      case .quit, .release: (request, endsShowing) = (.event(event), true)
      case .image: request = .event(event.withAbsolutePath)
      default: if line.starts(withText: "@") { request = .event(event) }
      }
    }
    if line.starts(withText: "@"), !isRefused, case .lines = request {
      warn("'\(line.abridged(to: 60))' is not a line that vitrine knows")
    }
    return request
  }
  return (requests, endsShowing)
}
