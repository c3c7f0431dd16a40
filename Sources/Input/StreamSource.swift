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
  /// Whether values that come faster than anything could show them may be left out.
  package var thinsFloods = false
  /// This is nil unless a flood is being read.
  private var flood: Flood?

  package init(_ file: File, decoder: Decoder, emit: @escaping Emit) {
    self.file = file
    self.decoder = decoder
    self.emit = emit
    self.decoder.obey = { [unowned(unsafe) self, obey = decoder.obey] in
      flood?.flush(to: emit)
      obey($0)
    }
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
    case .bytes(let count):
      if thinsFloods && count >= Flood.leastBytes { flood = Flood() }
      decoder.feed(buffer[..<count], emit: pass)
      flood?.flush(to: emit)
      flood = nil
    case .nothingYet: break
    case .end:
      decoder.endInput(emit: pass)
      hasEnded = true
    }
  }

  @_optimize(speed)
  private func pass(_ event: Event) {
    if case .log = event {} else { hasUnderstood = true }
    if case .work(.progress(let position), let text) = event, flood != nil {
      flood?.hold(position, text)
    } else {
      flood?.flush(to: emit)
      emit(event)
    }
  }
}

/// The values that follow each other in one large read. Only the last can be seen, or the highest if the
/// bar never goes back.
private struct Flood {
  static let leastBytes = 4096

  private var highest: Position?
  private var last: Position?
  private var message: String?

  @inline(__always)
  mutating func hold(_ position: Position, _ text: String?) {
    if position.share >= highest?.share ?? 0 { highest = position }
    last = position
    if text != nil { message = text }
  }

  mutating func flush(to emit: Emit) {
    guard let last else { return }
    if let highest, highest != last { emit(.progress(highest)) }
    emit(.progress(last, message))
    self = Flood()
  }
}
