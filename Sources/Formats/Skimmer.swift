import CSystem
import Model
import System

/// Reads a wrapped command's output for progress, without slowing down a flood of output.
///
/// No tool prints progress faster than `bytesPerSecond`, so up to that rate every byte is decoded.
/// Beyond it, the output is sampled: at each `samplingInterval`, the decoder gets the newest lines,
/// and the last lines before them that looked like progress.
///
/// For example, suppose that ten reads of 64 KiB arrive at the same moment:
///
/// 1. The first two use up the allowance of 128 KiB, and are decoded in full.
/// 2. The third sets `deadline` 0.05 s ahead. Its last 4 KiB, from the first line end in them,
///    become the *tail*. From the bytes before the tail, the skimmer keeps only up to three
///    *samples*: the lines around the last `%`, the last CR and the last escape byte.
/// 3. Each of the other seven replaces the tail, and each sample for which it has a newer line.
/// 4. At the deadline, `catchUp` decodes the samples and then the tail. The allowance has by then
///    grown back to 12.8 KiB.
package struct Skimmer {
  /// The lines around the last occurrence of one of the `marks`.
  private struct Sample {
    let mark: UInt8
    let bytes: [UInt8]
  }

  /// The rate at which the allowance grows.
  private static let bytesPerSecond: Double = 256 * 1024
  /// The allowance stops growing at this many bytes.
  private static let largestAllowance: Double = 128 * 1024
  private static let samplingInterval: Seconds = 0.05
  /// The bytes that are kept when the tail is shortened. They are enough for the last lines of a
  /// failed command.
  private static let tailLength = Limits.lineBytes
  /// The bytes that progress records tend to contain.
  private static let marks = [UInt8(ascii: "%"), ControlByte.carriageReturn, ControlByte.escape]

  /// The time at which `catchUp` must be called. It is infinite while no bytes are held back.
  package private(set) var deadline = Seconds.infinity
  private var decoder: Decoder
  /// How many more bytes may be decoded in full, as of `refilledAt`.
  private var allowance = Skimmer.largestAllowance
  private var refilledAt: Seconds = 0
  /// The newest bytes, which the decoder has not seen yet.
  private var tail: [UInt8] = []
  /// The samples from the skipped bytes before `tail`, oldest first. Nil means that no bytes have
  /// been skipped.
  private var samples: [Sample]?

  package init(_ decoder: Decoder) {
    self.decoder = decoder
  }

  /// Decodes `bytes` at once if the allowance covers them, and otherwise holds a part of them back
  /// for `catchUp`.
  package mutating func feed(_ bytes: ArraySlice<UInt8>, at now: Seconds, emit: (Event) -> Void) {
    let earned = (now - refilledAt) * Skimmer.bytesPerSecond
    allowance = min(Skimmer.largestAllowance, allowance + earned)
    refilledAt = now
    let isWithinAllowance = tail.isEmpty && Double(bytes.count) <= allowance
    // A script's lines are never skipped, because any one of them may be a `@fail`.
    if decoder.readsScriptLines || isWithinAllowance {
      allowance = max(0, allowance - Double(bytes.count))
      decoder.feed(bytes, emit: emit)
    } else {
      deadline = min(deadline, now + Skimmer.samplingInterval)
      holdBack(bytes)
    }
  }

  /// Decodes the samples and the tail that have been held back.
  package mutating func catchUp(emit: (Event) -> Void) {
    if let samples {
      decoder.dropLine()
      for sample in samples {
        let lines = sample.bytes + [ControlByte.lineFeed]
        decoder.feed(lines[...], emit: emit)
      }
    }
    decoder.feed(tail[...], emit: emit)
    tail.removeAll(keepingCapacity: true)
    samples = nil
    deadline = .infinity
  }

  /// Decodes everything that is left, because the stream has ended.
  package mutating func endInput(emit: (Event) -> Void) {
    catchUp(emit: emit)
    decoder.endInput(emit: emit)
  }

  /// Adds `bytes` to the tail, and shortens the tail once it has reached twice `tailLength`.
  private mutating func holdBack(_ bytes: ArraySlice<UInt8>) {
    let longestTail = 2 * Skimmer.tailLength
    if bytes.count >= longestTail {
      // A large read replaces the tail, and only its end is copied.
      skip(tail[...])
      tail.removeAll(keepingCapacity: true)
      keepEnd(of: bytes)
    } else {
      tail += bytes
      guard tail.count >= longestTail else { return }
      let held = tail
      tail = []
      keepEnd(of: held[...])
    }
  }

  /// Adds the end of `bytes` to the tail, and skips the rest. The cut is at the end of a line where
  /// possible, so that the decoder does not take half a line for a whole one.
  private mutating func keepEnd(of bytes: ArraySlice<UInt8>) {
    let end = bytes.suffix(Skimmer.tailLength)
    let lineEnd = end.lastIndex(ofByte: ControlByte.null) ?? end.firstIndex(where: Skimmer.endsLine)
    let cut = lineEnd ?? end.startIndex
    skip(bytes[..<cut])
    tail += bytes[cut...]
  }

  /// Takes samples from bytes that will not be decoded. Each new sample replaces the older one
  /// that has the same mark.
  private mutating func skip(_ bytes: ArraySlice<UInt8>) {
    guard !bytes.isEmpty else { return }
    // Whatever comes before a NUL is binary data.
    let textStart = bytes.lastIndex(ofByte: ControlByte.null) ?? bytes.startIndex
    let text = bytes[textStart...]
    let places = Skimmer.marks.compactMap { text.lastIndex(ofByte: $0) }
    var picked = samples ?? []
    for place in places.sorted() {
      guard let lines = Skimmer.lines(around: place, in: text) else { continue }
      picked.removeAll { $0.mark == text[place] }
      picked.append(Sample(mark: text[place], bytes: Array(lines)))
    }
    samples = picked
  }

  /// Returns the line that holds the byte at `place`, with the line ends before and after it.
  ///
  /// If that byte is a CR, the result has the lines on both sides of it, because some tools start a
  /// record with a CR and others end it with one. The result is nil if the line is incomplete,
  /// because a number that is cut short would mean something else.
  private static func lines(around place: Int, in text: ArraySlice<UInt8>) -> ArraySlice<UInt8>? {
    let start = text[..<place].suffix(Limits.lineBytes).lastIndex(where: endsLine)
    let end = text[(place + 1)...].prefix(Limits.lineBytes).firstIndex(where: endsLine)
    let isComplete = start != nil && end != nil
    guard isComplete || endsLine(text[place]) else { return nil }
    return text[(start ?? place)...(end ?? place)]
  }

  private static func endsLine(_ byte: UInt8) -> Bool {
    byte == ControlByte.lineFeed || byte == ControlByte.carriageReturn
  }
}

extension ArraySlice<UInt8> {
  /// Does the same as `lastIndex(of:)` with libc's search, which is many times faster than a loop.
  fileprivate func lastIndex(ofByte byte: UInt8) -> Int? {
    withUnsafeBytes { buffer in
      guard let start = buffer.baseAddress else { return nil }
      guard let found = memrchr(start, Int32(byte), buffer.count) else { return nil }
      return startIndex + (UnsafeRawPointer(found) - start)
    }
  }
}
