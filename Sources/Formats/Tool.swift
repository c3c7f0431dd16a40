/// The decoder of one shape of record that some program prints.
///
/// To add a tool, define it in a file in `Tools`, give it a `Name`, and list it in `all`.
struct Tool: Sendable {
  /// The program that prints a record. The raw value is the word that `--format` takes.
  enum Name: String {
    case apt
    case bmaptool
    case curl
    case dd
    case e2fsck
    case flashcp
    case git
    case mender
    case mke2fs
    case percent
    case pv
    case rauc
    case resize2fs
    case rsync
    case tqdm
    case wget
    case xz
    case zenity
    case zstd
  }

  /// What a tool's lines can start with, after any spaces.
  enum Start {
    case anything
    case digit
    /// One of these ASCII characters.
    case oneOf(StaticString)
    /// A digit, or one of these ASCII characters.
    case digitOr(StaticString)
    /// A digit, or any character beyond ASCII.
    case digitOrNonASCII

    func includes(_ byte: UInt8) -> Bool {
      switch self {
      case .anything: true
      case .digit: byte.isDigit
      case .oneOf(let characters): byte.isOne(of: characters)
      case .digitOr(let characters): byte.isDigit || byte.isOne(of: characters)
      case .digitOrNonASCII: byte.isDigit || byte.isNonASCII
      }
    }
  }

  /// A program that prints several shapes of record has several tools with the same name.
  let name: Name
  /// Characters that every record of this shape contains. They spare most lines a closer look, but
  /// `read` must not rely on their being there.
  var needs = ""
  /// What the tool's lines can start with. Once the tool is named, announced or current, it is
  /// offered lines however they start.
  var starts = Start.anything
  /// Whether the tool may be offered a record that has not ended yet. The tool must then return
  /// either nil or what it would return at the end, and must leave its memory alone if it returns
  /// nil.
  var takesEarly = false
  /// Whether the tool's records can start as a script's `42% Writing` or `# Writing` does. Other
  /// tools are not offered such a line, because its message may contain any figures.
  var resemblesScriptLine = false
  /// Returns what the record says, or nil if it says nothing that this tool can report.
  let read: @Sendable (Record, inout ToolMemory) -> Reading?

  /// Every tool that `--format auto` knows, in the order in which they are offered a record.
  static var all: [Tool] {
    [
      pvBar, pvTimed, dd, ddRecords,
      curlHeading, curlMeter, curlBar, wgetDots, wgetBar, busyboxWget, rsync,
      e2fsckBar, e2fsckLines, mke2fs, resize2fs,
      apt, git, tqdm, xz, zstd, bmaptool, flashcp, rauc, mender,
    ]
  }
}
