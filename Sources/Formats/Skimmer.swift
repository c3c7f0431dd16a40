import CSystem
import Model
import System

/// Reads a wrapped command's output for progress, without slowing a flood of it down.
///
/// No tool prints progress faster than `bytesPerSecond`, so up to that rate every byte is decoded.
/// Beyond it, the output is sampled: several times a second, the decoder gets the newest lines, and
/// the last lines before them that looked like progress.
package struct Skimmer {
  /// The lines around the last occurrence of a byte that progress records tend to have.
  private struct Sample {
    let mark: UInt8
    let bytes: [UInt8]
  }

  private static let bytesPerSecond: Double = 256 * 1024
  private static let burst: Double = 128 * 1024
  private static let samplingInterval: Seconds = 0.05
  /// Enough for a failed command's last lines.
  private static let tailLength = Limits.line
  private static let lineFeed = UInt8(ascii: "\n")
  private static let carriageReturn = UInt8(ascii: "\r")
  private static let escape: UInt8 = 0x1B
  private static let marks = [UInt8(ascii: "%"), carriageReturn, escape]

  /// When `catchUp` has something to do.
  package private(set) var deadline = Seconds.infinity
  private var decoder: Decoder
  private var allowance = Skimmer.burst
  private var refilledAt: Seconds = 0
  /// The newest bytes, which the decoder has not seen yet.
  private var tail: [UInt8] = []
  /// What was picked from the bytes before `tail`, oldest first. Nil where none were skipped.
  private var samples: [Sample]?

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
    if let samples {
      decoder.dropLine()
      for sample in samples { decoder.feed((sample.bytes + [Skimmer.lineFeed])[...], emit: emit) }
    }
    decoder.feed(tail[...], emit: emit)
    tail.removeAll(keepingCapacity: true)
    samples = nil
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
    // What comes before a NUL is binary data.
    let text = bytes[(bytes.lastIndex(ofByte: 0) ?? bytes.startIndex)...]
    var picked = samples ?? []
    for place in Skimmer.marks.compactMap({ text.lastIndex(ofByte: $0) }).sorted() {
      guard let lines = Skimmer.lines(around: place, in: text) else { continue }
      picked.removeAll { $0.mark == text[place] }
      picked.append(Sample(mark: text[place], bytes: Array(lines)))
    }
    samples = picked
  }

  /// The line that holds the byte at `place`, with both its terminators. Where that byte is a CR,
  /// the lines on both sides of it: some tools start a record with CR, and others end it so.
  private static func lines(around place: Int, in text: ArraySlice<UInt8>) -> ArraySlice<UInt8>? {
    let start = text[..<place].suffix(Limits.line).lastIndex(where: endsLine)
    let end = text[(place + 1)...].prefix(Limits.line).firstIndex(where: endsLine)
    // Half a line is left out, since a number that is cut short would mean something else.
    guard endsLine(text[place]) || (start != nil && end != nil) else { return nil }
    return text[(start ?? place)...(end ?? place)]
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
