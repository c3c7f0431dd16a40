import CSystem
import Client
import Model
import System
import Wire

/// Runs `vitrine send`, which gives lines to the listener.
///
/// Without `--strict`, problems are only printed, and the exit status is always 0.
func send(_ options: Options) -> Int32 {
  let lines = OutgoingLines(options)
  var problems = lines.problems
  do {
    let refusals = try deliver(lines, options).map { $0.text }
    // The listener may find fault with a line that was found faulty here too.
    problems += refusals.filter { !lines.problems.contains($0) }
  } catch {
    if options.isStrict || !error.isExpected { problems.append(error.message) }
  }
  for problem in problems { warn(problem) }
  return options.isStrict && !problems.isEmpty ? ExitStatus.failed : ExitStatus.success
}

/// The reason why the lines may not have reached a listener.
private struct Undelivered: Error {
  let message: String
  /// Whether only `--strict` reports this, because a script must work the same with no splash.
  var isExpected = false
}

/// This wait is long enough for a listener that is awake, so that a script's next line comes after
/// this one.
private let briefWait: Seconds = 0.05
/// With `--strict`, the answer matters more than a quick return.
private let strictWait: Seconds = 0.5

/// Sends the lines, waits for the listener's answer, and returns what the listener refused.
private func deliver(_ lines: OutgoingLines, _ options: Options) throws(Undelivered) -> [Refusal] {
  let address = ListenerAddress.find(fifo: options.fifo)
  let waitsUntilShown = options.waits || lines.endsShowing
  let waitUntilRead = options.isStrict ? strictWait : briefWait
  let now = monotonicTime()
  let deadline = now + (waitsUntilShown ? options.timeout : waitUntilRead)
  let timeout = Undelivered(
    message: "the listener at \(address.fifo) did not answer in time", isExpected: !waitsUntilShown)

  var connection = try connect(to: address)
  let greeting = Message(.greeting(Identity(role: .script), sentAt: now))
  for message in [greeting] + lines.messages {
    // An error is passed over here, and the wait for the answer decides what is reported.
    let wasSentInTime = try? connection.send(message, by: deadline)
    if wasSentInTime == false { throw timeout }
  }
  switch connection.confirm(waitsUntilShown ? .shown : .read, by: deadline) {
  case .response(.confirmed(let refusals)):
    return refusals
  case .hungUp where !lines.endsShowing:
    throw Undelivered(message: "the listener at \(address.fifo) has gone", isExpected: true)
  case .nothingYet where waitsUntilShown:
    throw timeout
  default:
    // Either the listener has ended as it was told to, or the lines are in its socket and it will
    // read them when it runs again.
    return []
  }
}

private func connect(to address: ListenerAddress) throws(Undelivered) -> ListenerConnection {
  do throws(Errno) {
    return try ListenerConnection(address)
  } catch {
    if error.code == ENOENT || error.code == ECONNREFUSED {
      throw Undelivered(message: "there is no listener at \(address.fifo)", isExpected: true)
    }
    let failure = Failure("cannot reach the listener at \(address.fifo)", error)
    throw Undelivered(message: failure.message)
  }
}
