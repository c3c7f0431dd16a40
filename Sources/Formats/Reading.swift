import Model

/// What a tool makes of a record. Values and parts are shares from 0 to 1.
enum Reading {
  /// How far the whole job is, and how many bytes that is if the tool says.
  case value(Double, bytes: Double? = nil)
  /// How far one phase is, and the part of the whole job that the phase stands for.
  case phase(Double, ClosedRange<Double>, text: String? = nil)
  /// A byte count, which moves the bar only if the user gave a total.
  case bytes(Double)
  /// A count of anything but bytes. It is a part of the user's total, or else of the tool's own
  /// whole, which is 0 if it is unknown.
  case count(Double, of: Double)
  /// A percentage or a count, which is treated like a number on a line by itself.
  case number(Double)
  /// A value that may yet turn out to have a message after it.
  case leadingValue(Double)
  /// The tool is about to print a row of marks.
  case tally(Tally)
  /// An event that is passed on as it is.
  case event(Event)
  /// The tool's own heading or statistics. Such a line is neither progress nor the cause of a
  /// failure, so it is kept out of the log.
  case chatter
  /// A line for the log, although it looks like one of a script's lines.
  case ordinary
}

/// A row of marks that a tool prints one at a time to show its progress, such as `XXXX`.
struct Tally {
  let mark: UInt8
  /// The number of marks in a full row.
  let total: Int
  /// The part of the whole job that a full row stands for.
  let part: ClosedRange<Double>
  /// The first byte of the tool's own log lines, if those can interrupt the row.
  var startOfLogLine: UInt8?
  var isInLogLine = false
  /// The number of marks that have come so far.
  var seen = 0
}
