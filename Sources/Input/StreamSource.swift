import Formats
import Model
import System

/// A function that takes the events of one producer.
package typealias Emit = (Event) -> Void

/// Reads a stream to its end, and emits the events that it decodes.
package final class StreamSource: Watcher {
  private let file: File
  private var decoder: Decoder
  private let emit: Emit
  private var buffer = [UInt8](roomFor: 32768)
  package private(set) var hasEnded = false

  package init(_ file: File, decoder: Decoder, emit: @escaping Emit) {
    self.file = file
    self.decoder = decoder
    self.emit = emit
  }

  package func prepare(_ turn: inout Turn) {
    if !hasEnded { turn.watch(file) }
  }

  package func handle(_ turn: Turn) {
    guard turn.isReady(file) else { return }
    switch file.read(into: &buffer) {
    case .bytes(let count): decoder.feed(buffer[..<count], emit: emit)
    case .nothingYet: break
    case .end:
      decoder.endInput(emit: emit)
      hasEnded = true
    }
  }
}
