import CSystem
import Model
import Storage
import System

/// Finds out from /proc how far a command, or any descendant of it, has read a file. This is what
/// `--reading` shows.
struct ReadingMonitor {
  private static let interval: Seconds = 0.25
  private static let firstLookDelay: Seconds = 0.05
  /// The highest share that is reported. A command that has read everything has not yet finished.
  private static let ceiling = 0.99

  var family = Family()
  private let path: String
  /// The descriptor that had come furthest at the last look, if the file was open then.
  private var reader: OpenFile?
  /// The last position that was reported. It goes back if the command does, as after a look at the
  /// index at a file's end.
  private var position: Int64 = 0
  private(set) var nextLook = monotonicTime() + ReadingMonitor.firstLookDelay

  /// This must come before the command starts.
  init(path: String) {
    self.path = path
    if !Path.exists("/proc/self/fdinfo") { warn("--reading needs /proc, which is not mounted") }
  }

  /// Returns an event if a look is due and the reading has moved since the last one.
  mutating func look(at now: Seconds) -> Event? {
    guard now >= nextLook else { return nil }
    nextLook = now + ReadingMonitor.interval
    guard let file = FileStatus(path: path) else { return nil }
    func isReader(_ open: OpenFile) -> Bool {
      // Only a file of the same name is looked at, since any other may be on a mount that hangs.
      open.isReadable && open.position > 0 && Path.name(of: open.path) == name
        && FileStatus(path: open.link)?.isSameFile(as: file) == true
    }
    let name = Path.name(of: Path.resolved(path) ?? path)
    reader = reader.flatMap { OpenFile(process: $0.process, descriptor: $0.descriptor) }
    // The search is the costly part, and is not needed while the known reader is moving on.
    if reader.map({ isReader($0) && $0.position > position }) != true {
      reader = OpenFile.all(of: family.findMembers()).filter(isReader).max {
        $0.position < $1.position
      }
    }
    guard let reader, reader.position != position else { return nil }
    position = reader.position
    let size = file.kind == .regular ? file.size : deviceSize
    guard size > 0 else { return .amount(position) }
    let share = min(ReadingMonitor.ceiling, Double(position) / Double(size))
    return .progress(Position(share, bytes: position, totalBytes: size))
  }

  /// The size in bytes of the device at `path`. It is 0 or less if the size cannot be found.
  private var deviceSize: Int64 {
    guard let device = try? File.open(path, O_RDONLY | O_NONBLOCK) else { return 0 }
    return withExtendedLifetime(device) { Int64(lseek(device.descriptor, 0, SEEK_END)) }
  }
}
