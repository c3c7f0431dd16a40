import Model

/// What a tool's decoder makes of a record.
enum Reading {
  /// How far the whole job is.
  case value(Double, bytes: Double? = nil)
  /// How far one phase is, and the part of the whole that the phase stands for.
  case phase(Double, ClosedRange<Double>, text: String? = nil)
  /// A byte count, which is progress only if the user gave a total.
  case bytes(Double)
  /// A number that is a percentage or a count, as on a line by itself.
  case number(Double)
  /// A percentage that may yet turn out to have a message after it.
  case leadingValue(Double)
  /// Each `mark` that comes next is one more of `count`.
  case tally(mark: UInt8, count: Int, ClosedRange<Double>)
  case event(Event)
  /// The tool's own heading or statistics: no progress, and no cause of a failure either.
  case chatter
}

/// What a decoder remembers between records. It is forgotten when another tool takes over.
struct ToolMemory {
  /// The user named the tool, or ran it by name.
  var isNamed = false
  /// It gave the last reading.
  var isCurrent = false
  /// It has printed the line that it starts with.
  var isAnnounced = false
  /// Set to tell that other lines are, or are no longer, names of files.
  var listsFiles: Bool?
  var phase = 0
  /// What tells the present phase from the next; nil between two.
  var label: UInt32?
  /// The part of the whole that the last reading was in, and the highest share so far.
  var range = 0.0...1.0
  var highest = 0.0

  /// The share of the whole, which does not go back unless the tool is run again.
  mutating func share(of value: Double, in part: ClosedRange<Double>) -> Double {
    if highest >= 0.8 && part.lowerBound == 0 && range.lowerBound > 0 { highest = 0 }
    range = part
    let share =
      value >= 1 ? part.upperBound : part.lowerBound + (part.upperBound - part.lowerBound) * value
    highest = max(highest, share)
    return highest
  }

  /// Counts a new phase when the words before the figures change, in whatever language.
  mutating func enterPhase(labelled words: ArraySlice<UInt8>) {
    let hash = words.reduce(UInt32(0)) { $0 &* 31 &+ UInt32($1) }
    if hash != label {
      phase = min(phase + 1, 100)
      label = hash
    }
  }
}

/// The decoder of one shape of record.
struct Tool: Sendable {
  /// For `--format`. Several shapes may share one.
  let name: String
  /// Characters that every such record holds, which spares most lines a closer look.
  var needs = ""
  /// What its lines can start with, until it is named, announced or current. `0` stands for any
  /// digit, a letter beyond ASCII for all those, and nothing for anything.
  var starts = ""
  /// It may be asked before the record has ended. It must then give what it would give at the
  /// end, or nothing, and remember nothing unless it gives something.
  var takesEarly = false
  /// Its records can start as a script's `42% Writing` or `# Writing` does. No other tool is asked
  /// about such a line, whose message may hold any figures.
  var resemblesScriptLine = false
  let read: @Sendable (Record, inout ToolMemory) -> Reading?

  /// Every tool that `auto` knows. A new one is a few lines in this folder, and its name here.
  static var all: [Tool] {
    [
      pvBar, pvTimed, dd, ddRecords, curlHeading, curlMeter, curlBar, wgetDots, wgetBar,
      busyboxWget, rsync,
      e2fsckBar, e2fsckLines, mke2fs, resize2fs, apt, git, tqdm, xz, zstd, bmaptool, flashcp, rauc,
      mender,
    ]
  }
}

/// The part between two neighbours of `bounds`; the last part for any later `index`.
func part(_ index: Int, of bounds: [Double]) -> ClosedRange<Double> {
  let index = max(0, min(index, bounds.count - 2))
  return bounds[index]...bounds[index + 1]
}
