import CSystem
import ProgressModel
import System

/// Finds in /proc how far a process, or any child of it, has read a file.
struct ReadingMonitor {
  static let interval: Seconds = 0.25
  /// Having read it all is not having finished.
  private static let ceiling = 0.99

  private let path: String
  private let root: Int32
  /// The fdinfo file of the descriptor that last moved, and its link to the file.
  private var reader: (info: String, link: String)?
  private var position: Int64 = 0

  init(path: String, root: Int32) {
    (self.path, self.root) = (path, root)
    if !Path.exists("/proc/self/fdinfo") { warn("--reading needs /proc, which is not mounted") }
  }

  /// An event, if it has moved on.
  mutating func look() -> Event? {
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
    (position, reader) = (offset, candidate)
  }

  /// The command and all its descendants. Not every kernel lists a process's children.
  private func family() -> [Int32] {
    let parents = Path.names(in: "/proc").compactMap { Int32($0) }.compactMap {
      id -> (id: Int32, parent: Int32)? in
      // The name in brackets may hold anything, so the fields are counted from its end.
      let fields = Path.text(of: "/proc/\(id)/stat").fields(separatedBy: ")").last?.fields(
        separatedBy: " ")
      return fields?.dropFirst().first.flatMap { Int32($0) }.map { (id, $0) }
    }
    var (family, index) = ([root], 0)
    while index < family.count {
      family += parents.filter { $0.parent == family[index] && !family.contains($0.id) }.map {
        $0.id
      }
      index += 1
    }
    return family
  }
}
