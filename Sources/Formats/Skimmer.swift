import CSystem
import Model
import System

/// Reads a wrapped command's output for progress, without slowing a flood of it down.
///
/// No tool prints progress faster than `bytesPerSecond`, so up to that rate every byte is decoded.
/// Beyond it, the output is sampled: a few times a second, the decoder gets the newest lines, and
/// the last line before them that looked like progress.
package struct Skimmer {
  private static let bytesPerSecond: Double = 256 * 1024
  private static let burst: Double = 128 * 1024
  private static let samplingInterval: Seconds = 0.05
  /// Enough for a failed command's last lines.
  private static let tailLength = Limits.line
  private static let lineFeed = UInt8(ascii: "\n")
  private static let carriageReturn = UInt8(ascii: "\r")
  private static let escape: UInt8 = 0x1B

  /// When `catchUp` has something to do.
  package private(set) var deadline = Seconds.infinity
  private var decoder: Decoder
  private var allowance = Skimmer.burst
  private var refilledAt: Seconds = 0
  /// The newest bytes, which the decoder has not seen yet.
  private var tail: [UInt8] = []
  /// Nil where no bytes before `tail` were skipped; else the line that was picked from them.
  private var sample: [UInt8]?

  package init(_ decoder: Decoder) { self.decoder = decoder }

  package mutating func feed(_ bytes: ArraySlice<UInt8>, at now: Seconds, emit: (Event) -> Void) {
    allowance = min(Skimmer.burst, allowance + (now - refilledAt) * Skimmer.bytesPerSecond)
    refilledAt = now
    // A script's `@fail` counts wherever it stands.
    if decoder.readsScriptLines || (tail.isEmpty && Double(bytes.count) <= allowance) {
      allowance = max(0, allowance - Double(bytes.count))
      return decoder.feed(bytes, emit: emit)
    }
    deadline = min(deadline, now + Skimmer.samplingInterval)
    if bytes.count >= 2 * Skimmer.tailLength {
      skip(tail[...])
      tail.removeAll(keepingCapacity: true)
      keepEnd(of: bytes)
    } else {
      tail += bytes
      guard tail.count >= 2 * Skimmer.tailLength else { return }
      let all = tail
      tail = []
      keepEnd(of: all[...])
    }
  }

  package mutating func catchUp(emit: (Event) -> Void) {
    if let sample {
      decoder.dropLine()
      decoder.feed((sample + [Skimmer.lineFeed])[...], emit: emit)
    }
    decoder.feed(tail[...], emit: emit)
    tail.removeAll(keepingCapacity: true)
    sample = nil
    deadline = .infinity
  }

  package mutating func endInput(emit: (Event) -> Void) {
    catchUp(emit: emit)
    decoder.endInput(emit: emit)
  }

  /// Cuts at a line's end, so that the decoder does not take half a line for a whole one.
  private mutating func keepEnd(of bytes: ArraySlice<UInt8>) {
    let end = bytes.suffix(Skimmer.tailLength)
    let cut = end.lastIndex(ofByte: 0) ?? end.firstIndex(where: Skimmer.endsLine) ?? end.startIndex
    skip(bytes[..<cut])
    tail += bytes[cut...]
  }

  private mutating func skip(_ bytes: ArraySlice<UInt8>) {
    guard !bytes.isEmpty else { return }
    sample = sample ?? []
    // What comes before a NUL is binary data.
    let text = bytes[(bytes.lastIndex(ofByte: 0) ?? bytes.startIndex)...]
    let marks = [UInt8(ascii: "%"), Skimmer.carriageReturn, Skimmer.escape]
    guard let mark = marks.compactMap({ text.lastIndex(ofByte: $0) }).max(),
      let start = text[...mark].suffix(Limits.line).lastIndex(where: Skimmer.endsLine)
    else { return }
    sample =
      [text[start]] + text[(start + 1)...].prefix(Limits.line).prefix { !Skimmer.endsLine($0) }
  }

  private static func endsLine(_ byte: UInt8) -> Bool { byte == lineFeed || byte == carriageReturn }
}

extension ArraySlice<UInt8> {
  /// libc's search is many times faster than a loop.
  fileprivate func lastIndex(ofByte byte: UInt8) -> Int? {
    withUnsafeBytes { all in
      guard let start = all.baseAddress, let found = memrchr(start, Int32(byte), all.count) else {
        return nil
      }
      return startIndex + (UnsafeRawPointer(found) - start)
    }
  }
}
