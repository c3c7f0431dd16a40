import CSystem
import Model
import System

/// Finds out from /proc how far a command, or any descendant of it, has read a file. This is what
/// `--reading` shows.
struct ReadingMonitor {
  /// One open descriptor of some process, by its two paths in /proc.
  private struct Reader {
    /// The file in `fdinfo`, which gives the descriptor's position and flags.
    let infoPath: String
    /// The link in `fd`, which leads to the open file.
    let linkPath: String
  }

  private struct KnownProcess {
    let id: Int32
    /// Whether this process is the command or a descendant of it.
    var isFamily: Bool
  }

  /// A process that the previous search did not see.
  private struct Newcomer {
    /// The process's index in `known`.
    let index: Int
    let parent: Int32?
  }

  private static let interval: Seconds = 0.25
  private static let firstLookDelay: Seconds = 0.05
  /// The highest share that is reported. A command that has read everything has not yet finished.
  private static let ceiling = 0.99

  private let path: String
  /// The command's process ID.
  private let root: Int32
  /// The descriptor that last moved, if any has.
  private var reader: Reader?
  /// The furthest position that any descriptor has reached, in bytes.
  private var position: Int64 = 0
  /// The processes that the last search saw, in the order of their IDs.
  private var known: [KnownProcess] = []
  private(set) var nextLook = monotonicTime() + ReadingMonitor.firstLookDelay

  init(path: String, root: Int32) {
    self.path = path
    self.root = root
    if !Path.exists("/proc/self/fdinfo") { warn("--reading needs /proc, which is not mounted") }
  }

  /// Returns an event if a look is due and the reading has moved on since the last one.
  mutating func look(at now: Seconds) -> Event? {
    guard now >= nextLook else { return nil }
    nextLook = now + ReadingMonitor.interval
    guard let file = FileStatus(path: path) else { return nil }
    let before = position
    if let reader { notePosition(of: reader, in: file) }
    // The search is the costly part, and is not needed while the known reader is moving.
    if position == before { searchForReaders(of: file) }
    guard position > before else { return nil }
    let size = file.kind == .regular ? file.size : deviceSize
    guard size > 0 else { return .amount(position) }
    let share = min(ReadingMonitor.ceiling, Double(position) / Double(size))
    return .progress(Position(share, bytes: position, totalBytes: size))
  }

  private mutating func searchForReaders(of file: FileStatus) {
    for process in findFamily() {
      for number in Path.names(in: "/proc/\(process)/fd") {
        let candidate = Reader(
          infoPath: "/proc/\(process)/fdinfo/\(number)", linkPath: "/proc/\(process)/fd/\(number)")
        notePosition(of: candidate, in: file)
      }
    }
  }

  /// The size in bytes of the device at `path`. It is 0 or less if the size cannot be found.
  private var deviceSize: Int64 {
    guard let device = try? File.open(path, O_RDONLY | O_NONBLOCK) else { return 0 }
    return withExtendedLifetime(device) { Int64(lseek(device.descriptor, 0, SEEK_END)) }
  }

  /// Makes `candidate` the reader if it has `file` open for reading, and has come furthest.
  private mutating func notePosition(of candidate: Reader, in file: FileStatus) {
    guard FileStatus(path: candidate.linkPath)?.isSameFile(as: file) == true else { return }
    // The fields begin as in "pos:", "4096", "flags:", "0100000". The flags are in octal.
    let offsetField = 1
    let flagsField = 3
    let fields = Path.text(of: candidate.infoPath).fields(separatedBy: "\t\n")
    guard fields.count > flagsField, let offset = Int64(fields[offsetField]),
      let flags = Int32(fields[flagsField], radix: 8)
    else { return }
    let isReadable = flags & O_ACCMODE != O_WRONLY
    guard isReadable && offset > position else { return }
    position = offset
    reader = candidate
  }

  /// Returns the IDs of the command and of all its descendants. Not every kernel lists a process's
  /// children, so each process is asked for its parent, but only the first time that it is seen.
  private mutating func findFamily() -> [Int32] {
    let newcomers = renewKnownProcesses()
    var family = known.filter { $0.isFamily }.map { $0.id }
    // The list grows while it is walked, so the children of new members are found too.
    var member = 0
    while member < family.count {
      for newcomer in newcomers
      where newcomer.parent == family[member] && !known[newcomer.index].isFamily {
        known[newcomer.index].isFamily = true
        family.append(known[newcomer.index].id)
      }
      member += 1
    }
    return family
  }

  /// Makes `known` list the processes that exist now, and returns those that are new in it.
  private mutating func renewKnownProcesses() -> [Newcomer] {
    var earlier = known[...]
    var newcomers: [Newcomer] = []
    known = []
    for id in Processes.all {
      earlier = earlier.drop { $0.id < id }
      if let process = earlier.first, process.id == id {
        known.append(process)
      } else {
        newcomers.append(Newcomer(index: known.count, parent: Processes.parent(of: id)))
        known.append(KnownProcess(id: id, isFamily: id == root))
      }
    }
    return newcomers
  }
}
