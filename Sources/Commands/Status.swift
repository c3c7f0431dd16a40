import CSystem
import Client
import Formats
import Model
import Session
import System
import Wire

/// Runs `vitrine status`, which prints the listener's state. With `--watch` it prints each change
/// too, until the listener ends.
func status(_ options: Options) -> Int32 {
  do throws(Failure) {
    // A script that resumes must not take a listener's absence to mean that a step is still to do.
    if let id = options.input.task, let report = Caretaker.catchUp(at: options.place.address) {
      let status = Array(report.screen.json().utf8)
      _ = try print(try checkedState(ofRow: id, in: status, from: options.place.address))
      return ExitStatus.success
    }
    var connection = try connect(to: options.place)
    // The question of a lone `ask` is printed, but scripts take success to mean that a listener is up.
    let isListener = connection.address.fifo == options.place.address.fifo
    try printStates(from: &connection, options)
    guard isListener else { throw Failure("there is no listener at \(options.place.address.fifo)") }
    return ExitStatus.success
  } catch {
    warn(error.message)
    return ExitStatus.failed
  }
}

private func printStates(from connection: inout ListenerConnection, _ options: Options)
  throws(Failure)
{
  var printed: [UInt8] = []
  var line: [UInt8] = []
  connection.ask(.status(.now))
  while true {
    let deadline = printed.isEmpty ? monotonicTime() + options.place.timeout : .infinity
    switch connection.receive(by: deadline) {
    case .response(.status(let piece)):
      line += piece
      guard line.last == UInt8(ascii: "\n") else { continue }
      if let task = options.input.task {
        line = try checkedState(ofRow: task, in: line, from: connection.address)
      }
      if line != printed, try !print(line) { return }
      guard options.status.watches else { return }
      printed = line
      line = []
      connection.ask(.status(.afterChange))
    case .response(.confirmed):
      // The listener has dropped this client. The pause keeps too many watchers from pushing each
      // other out without end.
      sleep(for: 1)
      connection = try connect(to: options.place)
      line = []
      connection.ask(.status(.now))
    case .response, .answer: break
    case .nothingYet: throw connection.late
    case .hungUp:
      guard printed.isEmpty else { return }
      throw connection.gone
    }
  }
}

/// Returns the row's state as a line of one word. A finished row fails here if its image has changed.
private func checkedState(ofRow id: String, in status: [UInt8], from address: ListenerAddress)
  throws(Failure) -> [UInt8]
{
  let rows = JSON.Value(document: status)?["tasks"]?.members
  guard let row = rows?.first(where: { $0["id"]?.text == id }), let state = row["state"]?.text
  else { throw Failure("there is no task '\(id)'") }
  var images = RowImages(at: address)
  if images?.failIfOutdated(id) == true {
    return Array((TaskRow.Status.failed.rawValue + "\n").utf8)
  }
  // A script skips the rows that are done, and must not skip its own work because of another command's.
  // The field is there only if it is true.
  return Array(((row["inherited"] == nil ? state : "inherited") + "\n").utf8)
}

/// Returns false if the reader has gone, as `head` does, which is how a watch usually ends.
private func print(_ line: [UInt8]) throws(Failure) -> Bool {
  do {
    try File.standardOutput.write(all: line)
    return true
  } catch {
    guard error.code == EPIPE else { throw Failure("cannot write the state", error) }
    return false
  }
}
