import Client
import Session
import System
import Wire

/// Runs `vitrine send`, which gives lines to the listener.
///
/// Without `--strict`, problems are only printed, and the exit status is always 0.
func send(_ options: Options) -> Int32 {
  let lines = OutgoingLines(options)
  let isStrict = options.send.isStrict
  let delivery = Delivery(lines.messages, to: options.place.address)
  var wait = isStrict ? Delivery.Wait.readPatiently : .read
  if options.send.waits || delivery.hasDirective { wait = .shown(within: options.place.timeout) }

  var problems = lines.problems
  do {
    let refusals = try delivery.make(waitingUntil: wait)
    if !refusals.isEmpty { problems.append(refusals) }
  } catch {
    if isStrict || !error.isExpected { problems.append(error.failure.message) }
    Caretaker.catchUp(at: options.place.address, isDismissed: delivery.endsListening)
  }
  for problem in problems { warn(problem) }
  return isStrict && !problems.isEmpty ? ExitStatus.failed : ExitStatus.success
}
