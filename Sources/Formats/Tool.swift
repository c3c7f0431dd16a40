import System

/// The decoder of one shape of record that some program prints.
///
/// To add a program, give it a `Name`, and add a line for each shape of its records to one of the
/// lists in `Tools`, such as `diskTools`. A record that no `LineShape` can describe gets a closure,
/// as in `Tools/Git.swift`.
struct Tool: Sendable {
  /// The program that prints a record. The raw value is the word that `--format` takes.
  enum Name: String, CaseIterable {
    case apt
    case aria2c
    case badblocks
    case bmaptool
    case borg
    case cryptsetup
    case curl
    case dd
    case ddrescue
    case e2fsck
    case e2image
    case ffmpeg
    case flashErase = "flash_erase"
    case flashcp
    case flashrom
    case git
    case mender
    case mke2fs
    case ntfsclone
    case ostree
    case pacman
    case partclone
    case percent
    case pip
    case pv
    case qemuImage = "qemu-img"
    case rauc
    case rclone
    case resize2fs
    case restic
    case rsync
    case scp
    case sevenZip = "7z"
    case shred
    case squashfs = "mksquashfs"
    case tar
    case tqdm
    case ubiformat
    case wget
    case wget2
    case xz
    case zenity
    case zstd
    case zsync
  }

  /// What a tool's lines can start with, after any spaces.
  enum Start {
    case anything
    case digit
    case byte(UInt8)
    /// One of these ASCII characters.
    case oneOf(StaticString)
    /// A digit, or one of these ASCII characters.
    case digitOr(StaticString)
    /// A digit, or any character beyond ASCII.
    case digitOrNonASCII
    /// No ordinary line is the tool's, but only one that is redrawn or has backspaces in it.
    case onlyRedrawn

    func includes(_ byte: UInt8) -> Bool {
      switch self {
      case .anything: true
      case .digit: byte.isDigit
      case .byte(let first): byte == first
      case .onlyRedrawn: false
      case .oneOf(let characters): byte.isOne(of: characters)
      case .digitOr(let characters): byte.isDigit || byte.isOne(of: characters)
      case .digitOrNonASCII: byte.isDigit || byte.isNonASCII
      }
    }
  }

  /// A program that prints several shapes of record has several tools with the same name, which
  /// share one memory.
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
  static let all: [Tool] = {
    var tools = [
      pvBar, pvTimed, dd, ddRecords,
      curlHeading, curlMeter, curlBar, wgetDots, wgetBar, busyboxWget, rsync,
      e2fsckBar, e2fsckLines, mke2fs, resize2fs,
      apt, git, tqdm, xz, zstd, bmaptool, flashcp, rauc, zsync,
    ]
    let lists = [archivers, backups, diskTools, rawFlash, transfers, installers]
    for list in lists + [badblocks, ffmpeg, flashrom] {
      tools += list
    }
    // Mender takes any redrawn line that starts with a percentage, so it comes last.
    return tools + [mender]
  }()
}
