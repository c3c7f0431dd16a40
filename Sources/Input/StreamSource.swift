import Formats
import Model
import System

/// Reads a stream to its end, and emits the events that it decodes.
package final class StreamSource: Watcher {
  private let file: File
  private var decoder: Decoder
  private let emit: Emit
  private var buffer = [UInt8](roomFor: 32768)
  package private(set) var hasEnded = false
  /// Whether there has been any event but a line for the log.
  private var hasUnderstood = false

  package init(_ file: File, decoder: Decoder, emit: @escaping Emit) {
    self.file = file
    self.decoder = decoder
    self.emit = emit
  }

  /// What to tell the user if the stream had lines, and none of them meant anything.
  package var hint: String? {
    let quotedLength = 60
    guard !hasUnderstood, let line = decoder.firstOtherLine else { return nil }
    return "no progress was found in the input, whose first line is "
      + "'\(line.abridged(to: quotedLength))'; write lines such as '35% Mounting', "
      + "or describe them with --pattern"
  }

  package func prepare(_ turn: inout Turn) {
    if !hasEnded { turn.watch(file) }
  }

  package func handle(_ turn: Turn) {
    guard turn.isReady(file) else { return }
    switch file.read(into: &buffer) {
    case .bytes(let count): decoder.feed(buffer[..<count], emit: pass)
    case .nothingYet: break
    case .end:
      decoder.endInput(emit: pass)
      hasEnded = true
    }
  }

  private func pass(_ event: Event) {
    if case .log = event {} else { hasUnderstood = true }
    emit(event)
  }
}
