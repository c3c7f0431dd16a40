import CSystem
import System
import Wire

/// Runs `vitrine status`, which prints the listener's state. With `--watch` it prints each change
/// too, until the listener ends.
func status(_ options: Options) -> Int32 {
  do {
    try printStates(options)
    return ExitStatus.success
  } catch {
    warn(error.message)
    return ExitStatus.failed
  }
}

private func printStates(_ options: Options) throws(Failure) {
  var inquiry = try Inquiry(options)
  var printed: [UInt8] = []
  var line: [UInt8] = []
  inquiry.ask(.status(.now))
  while true {
    let response =
      printed.isEmpty
      ? try inquiry.expectResponse(by: monotonicTime() + options.timeout)
      : try inquiry.response(by: .infinity)
    switch response {
    case .status(let piece):
      line += piece
      guard line.last == UInt8(ascii: "\n") else { continue }
      if line != printed {
        // A reader that has gone, as `head` does, is how a watch usually ends.
        do {
          try File.standardOutput.write(all: line)
        } catch {
          guard error.code == EPIPE else { throw Failure("cannot write the state", error) }
          return
        }
      }
      guard options.watches else { return }
      printed = line
      line = []
      inquiry.ask(.status(.afterChange))
    case .confirmed(let refusals) where refusals.contains(where: { $0.isEviction }):
      // The pause keeps too many watchers from pushing each other out without end.
      sleep(for: 1)
      inquiry = try Inquiry(options)
      line = []
      inquiry.ask(.status(.now))
    case nil: return
    default: break
    }
  }
}
