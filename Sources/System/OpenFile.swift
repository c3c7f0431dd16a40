import CSystem

/// A file that some process has open. Learning this touches only /proc, and not the file.
package struct OpenFile {
  package let process: Int32
  package let descriptor: Int32
  package let path: String
  package let position: Int64
  package let isReadable: Bool
  package let isWritable: Bool
  package let mountID: Int?

  /// Returns nil if the descriptor is closed or out of reach, or leads to a pipe or a socket.
  package init?(process: Int32, descriptor: Int32) {
    guard let path = try? Path.target(ofLink: "/proc/\(process)/fd/\(descriptor)"),
      path.starts(withText: "/"), path != "/dev/null", !path.starts(withText: "/dev/pts/")
    else { return nil }
    let info = Path.text(of: "/proc/\(process)/fdinfo/\(descriptor)")
    guard let position = info.number(after: "pos:"),
      let flags = info.number(after: "flags:", radix: 8)
    else { return nil }
    self.process = process
    self.descriptor = descriptor
    self.path = path
    self.position = position
    isReadable = flags & Int64(O_ACCMODE) != O_WRONLY
    isWritable = flags & Int64(O_ACCMODE) != O_RDONLY
    mountID = info.number(after: "mnt_id:").map { Int(clamping: $0) }
  }

  package static func all(of processes: [Int32]) -> [OpenFile] {
    processes.flatMap { process in
      Path.names(in: "/proc/\(process)/fd").compactMap { name in
        Int32(name).flatMap { OpenFile(process: process, descriptor: $0) }
      }
    }
  }

  /// A path that leads to the file, even if it has been renamed or is in another root.
  package var link: String { "/proc/\(process)/fd/\(descriptor)" }
}
