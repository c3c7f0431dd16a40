import Model
import System

/// Decides what the bar shows of a command that writes to storage, so that it never runs ahead of the
/// data.
///
/// Suppose that 40 MB have been written, and that 10 MB of them have reached the device:
///
///     what else is known         the screen shows
///     the tool says 80%          20%, which is a quarter of 80%
///     the source has 50 MB       20%
///     the source has 5 MB        10 MB and the rate, since that whole has been passed
///     nothing                    10 MB and the rate
package struct WriteEstimate {
  /// How things stand at one look.
  package struct Sample {
    package var time: Seconds
    package var written: Int64
    /// What has reached the devices that the command writes to.
    package var stored: Int64
    package var source: Source?
    /// Whether the data goes to one large file or device, or its disk is busy.
    package var isStreaming = true
    /// Whether the command has succeeded, so that `written` is all that there is.
    package var isOver = false

    package init(time: Seconds, written: Int64, stored: Int64, source: Source? = nil) {
      self.time = time
      self.written = written
      self.stored = min(stored, written)
      self.source = source
    }
  }

  /// The files that the command may be copying, taken together.
  package struct Source: Equatable {
    package enum Use: Equatable {
      case neverSeenOpen
      case open(position: Int64)
      case closed
      /// The position in a packed file says nothing of what has come out of it.
      case beingUnpacked
    }

    /// The size when unpacked.
    package let size: Int64
    package let use: Use

    package init(size: Int64, use: Use) {
      self.size = size
      self.use = use
    }
  }

  /// Less than this is stored in no time, and is more likely a log than the work.
  package static let leastWritten: Int64 = 256 << 10
  /// With no whole, the amount is shown from here on. No smaller file is taken for a source.
  private static let leastLarge: Int64 = 1 << 20
  /// A smaller `--total` counts something other than bytes.
  private static let leastTotal: Int64 = 64 << 10
  /// Any disk keeps up with so many bytes a second.
  private static let trickle = 1e6
  /// Data that has all arrived is not Done yet.
  private static let ceiling = 0.99

  private let total: Int64?
  /// What the tool has last said, if it has given a share or an amount.
  private var toolShare: Position?
  private var toolAmount: Int64?
  /// How far `--reading` has found its file to be read.
  private var reading: Position?
  private var firstSample: Sample?
  /// The tool's latest share, and what had been written when it was first seen.
  private var lastFigure: (share: Double, written: Int64)?
  /// The highest share shown since the tool last started afresh.
  private var floor = 0.0
  private var hasPassedWhole = false
  /// How much of its work the command itself has done, or nil if that is unknown.
  private var commandShare: Double?

  package init(total: Int64?) { self.total = total.flatMap { $0 >= Self.leastTotal ? $0 : nil } }

  /// Takes a value from the tool's output, or from `--reading`.
  package mutating func note(_ value: Change, isReading: Bool = false) {
    if case .amount(let bytes) = value { toolAmount = bytes }
    guard case .progress(let position) = value else {
      toolShare = nil
      return
    }
    toolAmount = nil
    if position.share < (isReading ? reading : toolShare)?.share ?? 0 { floor = 0 }
    if isReading { reading = position } else { toolShare = position }
  }

  /// What to show. `sample` is nil while no data is known to go to a device that counts it.
  package mutating func change(for sample: Sample?) -> Change? {
    let figure = toolShare ?? reading
    guard let sample, sample.written >= Self.leastWritten else {
      floor = figure?.share ?? 0
      return figure.map { .progress($0) } ?? toolAmount.map { .amount($0) }
    }
    if firstSample == nil { firstSample = sample }
    let whole = whole(for: sample)
    if let figure, toolShare != nil || whole == nil {
      commandShare = figure.share
      return .progress(heldBack(figure, sample))
    }
    commandShare = whole.map { Double(sample.written) / Double($0) }
    guard let whole else {
      let isWorthShowing = sample.written >= Self.leastLarge || toolAmount != nil || floor > 0
      return isWorthShowing ? .stored(bytes: sample.stored, share: nil) : nil
    }
    floor = min(Self.ceiling, Double(sample.stored) / Double(whole))
    let position = Position(floor, bytes: sample.stored, totalBytes: whole)
    return reading == nil ? .stored(bytes: sample.stored, share: position) : .progress(position)
  }

  /// Whether the command is known to have more than `time` of writing ahead of it.
  package func willWrite(for time: Seconds, after sample: Sample) -> Bool {
    guard let share = commandShare, let first = firstSample, sample.written > first.written else {
      return false
    }
    let rate = Double(sample.written - first.written) / (sample.time - first.time)
    return Double(sample.written) * (1 - share) > share * rate * time
  }

  private mutating func whole(for sample: Sample) -> Int64? {
    guard let stated = total ?? sample.source.flatMap({ size(ifCopied: $0, sample) }) else {
      return nil
    }
    // A file system adds its tables, and rounds each file up.
    if Double(sample.written - Self.leastWritten) > 1.1 * Double(stated) { hasPassedWhole = true }
    guard !hasPassedWhole else { return nil }
    return sample.isOver ? sample.written : max(stated, sample.written)
  }

  /// A command that only reads a file writes far less than it has read.
  private func size(ifCopied source: Source, _ sample: Sample) -> Int64? {
    guard source.size >= Self.leastLarge else { return nil }
    let read: Int64
    switch source.use {
    case .open(let position) where !sample.isOver: read = position - Self.leastLarge
    case .beingUnpacked where !sample.isOver: read = 0
    case .open, .beingUnpacked, .neverSeenOpen, .closed: read = source.size
    }
    return sample.written >= read / 2 ? source.size : nil
  }

  /// Scales a figure by the part of the written data that has arrived.
  private mutating func heldBack(_ figure: Position, _ sample: Sample) -> Position {
    // The kernel leaves small files in memory for half a minute. If they come slowly, that says
    // nothing of the disk, and the bar would stand still for no reason.
    let duration = sample.time - (firstSample?.time ?? sample.time)
    let isSlow = Double(sample.written - Self.leastLarge) < Self.trickle * duration
    guard sample.written > Self.leastLarge, sample.isStreaming || sample.isOver || !isSlow else {
      floor = figure.share
      return figure
    }
    // A share that is a second old stands for what had been written then, and not for what is now.
    if lastFigure?.share != figure.share || sample.isOver {
      lastFigure = (figure.share, sample.written)
    }
    let arrived = min(1, Double(sample.stored) / Double(lastFigure?.written ?? sample.written))
    floor = max(floor, (sample.isOver ? Self.ceiling : figure.share) * arrived)
    let value = figure.value == figure.share ? floor : figure.value
    // The tool's total may count other bytes than those that are written, as for a packed file.
    let writtenThen = Double(lastFigure?.written ?? sample.written)
    guard let total = figure.totalBytes, abs(writtenThen - figure.share * Double(total)) < 1e6
    else { return Position(value, share: floor, bytes: sample.stored, totalBytes: nil) }
    let bytes = Int64(min(Double(sample.stored), floor * Double(total)))
    return Position(value, share: floor, bytes: bytes, totalBytes: total)
  }
}
