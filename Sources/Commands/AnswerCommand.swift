import CSystem
import Client
import Model
import Prompts
import System
import Wire

/// Runs `vitrine answer`, which answers the open prompt with its arguments or with a line of stdin.
func answer(_ options: Options, rawArguments: RawArguments) -> Int32 {
  do throws(Failure) {
    var connection = try connect(to: options.place, preferringLoneQuestion: true)
    // The answer counts for the question that is open now, however long it takes to type.
    try connection.confirm(by: monotonicTime() + options.place.timeout)
    if let user = options.asking.intendedUser {
      _ = try? connection.send(packet: AskRequest.intendedUser(user).bytes)
    }
    // An argument is taken as the kernel gave it, because a passphrase need not be UTF-8.
    let arguments = options.operands.compactMap { operand in
      rawArguments.compactMap { $0 }.last { String(cString: $0) == operand }
    }
    connection.answer(arguments.isEmpty ? try readLine() : try text(of: arguments))
    try connection.confirm(by: monotonicTime() + options.place.timeout)
    return ExitStatus.success
  } catch {
    warn(error.message)
    return ExitStatus.failed
  }
}

private let tooLong = "an answer has at most 2048 bytes"
/// A terminal passes Ctrl-Z on as this byte while `KeyTerminal` has it.
private let controlZ: UInt8 = 0x1A

/// Puts each argument on a line of its own, as the choices of `--multiple` are taken.
private func text(of arguments: [UnsafeMutablePointer<CChar>]) throws(Failure) -> LockedText {
  let text = try attempt("hold the answer", LockedText())
  let counts = arguments.map { Int(strlen($0)) }
  for (index, argument) in arguments.enumerated() {
    if index > 0 { text.append(UInt8(ascii: "\n")) }
    for place in 0..<counts[index] { text.append(UInt8(truncatingIfNeeded: argument[place])) }
  }
  // From here on, other processes no longer see them in the list of processes.
  for (argument, count) in zip(arguments, counts) { explicit_bzero(argument, count) }
  guard text.byteCount == counts.reduce(counts.count - 1, +) else { throw Failure(tooLong) }
  return text
}

/// Reads up to the end of the first line. A terminal does not echo meanwhile.
private func readLine() throws(Failure) -> LockedText {
  let text = try attempt("hold the answer", LockedText())
  let keys = KeyTerminal(.standardInput, handling: .linesAndSignals)
  defer { withExtendedLifetime(keys) {} }
  keys?.discardKeys()
  if keys != nil { warn("type the answer, which is not shown, and press Enter") }
  try fill(text)
  return text
}

private func fill(_ text: LockedText) throws(Failure) {
  var byte: UInt8 = 0
  while File.standardInput.wait(for: .reading, atMost: .infinity),
    read(STDIN_FILENO, &byte, 1) == 1, byte != UInt8(ascii: "\n")
  {
    if byte == controlZ && File.standardInput.isTerminal { continue }
    let before = text.byteCount
    text.append(byte)
    guard text.byteCount > before else { throw Failure(tooLong) }
  }
  // An empty passphrase from a command that failed would use up one of the tries.
  guard text.byteCount > 0 || byte == UInt8(ascii: "\n") else {
    throw Failure("the input ended before an answer")
  }
  if text.bytes.last == UInt8(ascii: "\r") { text.removeLastCharacter() }
}
