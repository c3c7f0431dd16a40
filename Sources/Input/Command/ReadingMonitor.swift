import CSystem
import Model
import System

/// Finds in /proc how far a process, or any child of it, has read a file.
struct ReadingMonitor {
  private static let interval: Seconds = 0.25
  private static let firstLook: Seconds = 0.05
  /// Having read it all is not having finished.
  private static let ceiling = 0.99

  private let path: String
  private let root: Int32
  /// The fdinfo file of the descriptor that last moved, and its link to the file.
  private var reader: (info: String, link: String)?
  private var position: Int64 = 0
  /// The processes of the last search, in order, and whether each is the command's.
  private var known: [(id: Int32, isFamily: Bool)] = []
  private(set) var nextLook = monotonicTime() + ReadingMonitor.firstLook

  init(path: String, root: Int32) {
    self.path = path
    self.root = root
    if !Path.exists("/proc/self/fdinfo") { warn("--reading needs /proc, which is not mounted") }
  }

  /// An event, if it has moved on.
  mutating func look(at now: Seconds) -> Event? {
    guard now >= nextLook else { return nil }
    nextLook = now + ReadingMonitor.interval
    guard let file = FileStatus(path: path) else { return nil }
    let before = position
    if let reader { note(reader, of: file) }
    // The search is the costly part, and is not needed while the reader we know is moving.
    if position == before {
      for process in family() {
        for number in Path.names(in: "/proc/\(process)/fd") {
          note(("/proc/\(process)/fdinfo/\(number)", "/proc/\(process)/fd/\(number)"), of: file)
        }
      }
    }
    guard position > before else { return nil }
    let size = file.kind == .device ? deviceSize : file.size
    guard size > 0 else { return .amount(position) }
    return .progress(
      Position(min(ReadingMonitor.ceiling, Double(position) / Double(size)), bytes: position))
  }

  private var deviceSize: Int64 {
    guard let device = try? File.open(path, O_RDONLY | O_NONBLOCK) else { return 0 }
    return withExtendedLifetime(device) { Int64(lseek(device.descriptor, 0, SEEK_END)) }
  }

  private mutating func note(_ candidate: (info: String, link: String), of file: FileStatus) {
    guard FileStatus(path: candidate.link)?.isSameFile(as: file) == true else { return }
    let fields = Path.text(of: candidate.info).fields(separatedBy: "\t\n")
    guard fields.count >= 4, let offset = Int64(fields[1]), let flags = Int32(fields[3], radix: 8),
      flags & O_ACCMODE != O_WRONLY, offset > position
    else { return }
    position = offset
    reader = candidate
  }

  /// The command and all its descendants. Not every kernel lists a process's children, so each
  /// process is asked for its parent, but only once.
  private mutating func family() -> [Int32] {
    var earlier = known[...]
    var newcomers: [(place: Int, parent: Int32?)] = []
    known = []
    for id in Processes.all {
      earlier = earlier.drop { $0.id < id }
      if let entry = earlier.first, entry.id == id {
        known.append(entry)
      } else {
        newcomers.append((known.count, Processes.parent(of: id)))
        known.append((id, id == root))
      }
    }
    var family = known.filter { $0.isFamily }.map { $0.id }
    var index = 0
    while index < family.count {
      for (place, parent) in newcomers where parent == family[index] && !known[place].isFamily {
        known[place].isFamily = true
        family.append(known[place].id)
      }
      index += 1
    }
    return family
  }
}
