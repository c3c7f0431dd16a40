import CSystem
import System

/// A process that makes the kernel write data out, since each such call can block for minutes.
package final class Flusher {
  package enum Target {
    case volume(Volume)
    /// The names in a file system, but not the data.
    case names(of: Volume)
    /// Our stdout, which has this path.
    case output(String)
    /// One file, with its name.
    case file(String)
    /// What `--flush` names, which may be a device, a folder or a file.
    case named(String)
    case everything
  }

  /// An open folder, through which the file system that is mounted at `path` is flushed.
  package struct Held {
    let path: String
    let file: File
  }

  /// Where the process reports one byte for each target: 0, or the number of the error.
  package private(set) var link: File?
  /// The results so far, in the order of the targets. Nil stands for success.
  package private(set) var results: [Errno?] = []
  package let targets: [Target]
  private var child: Child?

  /// `heldOutput` is our stdout, if it is to be flushed. `handedOver` stays open in the process.
  package init(
    _ targets: [Target], heldOutput: File?, heldFolders: [Held], fileErrors: FileErrors?,
    handedOver: [File]
  ) {
    self.targets = targets
    func flush(_ target: Target) -> Errno? {
      guard case .volume(let volume) = target else {
        return Flusher.error { () throws(Errno) in try Flusher.flush(target, heldOutput: heldOutput)
        }
      }
      if let held = heldFolders.first(where: { $0.path == volume.path }) {
        return Flusher.error { () throws(Errno) in try Flusher.flushWhole(held.file) }
      }
      let told = Flusher.error { () throws(Errno) in
        try Flusher.flush(target, heldOutput: heldOutput)
      }
      return fileErrors?.search(volume) ?? told
    }
    let held = heldFolders.map { $0.file } + [heldOutput].compactMap { $0 }
    guard let (reading, writing) = try? File.pipe(),
      let child = try? Child.fork({
        Descriptors.redirectToNull([STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO])
        Descriptors.closeAll(except: [writing] + held + handedOver)
        for (index, target) in targets.enumerated() {
          let result = flush(target)
          // After the last result, the caller may unmount or repartition before this process has gone.
          if index == targets.count - 1 {
            _ = chdir("/")
            for file in held { close(file.descriptor) }
          }
          try? writing.write(all: [UInt8(clamping: result?.code ?? 0)])
        }
        return 0
      })
    else {
      // With no room for a process, the picture stands still meanwhile.
      results = targets.map(flush)
      return
    }
    link = reading
    self.child = child
  }

  deinit { _ = try? child?.pollChange() }

  /// The target that is being waited for, or nil once all have a result.
  package var current: Target? { targets.dropFirst(results.count).first }

  /// Call this when `link` is ready.
  package func readResults() {
    var codes = [UInt8](roomFor: targets.count)
    switch link?.read(into: &codes) {
    case .bytes(let count): results += codes[..<count].map { $0 == 0 ? nil : Errno(Int32($0)) }
    case .end: results += targets.dropFirst(results.count).map { _ in Errno(EINTR) }
    case .nothingYet, nil: break
    }
  }

  private static func error(of call: () throws(Errno) -> Void) -> Errno? {
    do {
      try call()
      return nil
    } catch {
      return error
    }
  }

  private static func flush(_ target: Target, heldOutput: File?) throws(Errno) {
    switch target {
    case .everything: sync()
    case .output: if let heldOutput { try flush(heldOutput) }
    case .names(let volume):
      guard let folder = try? File.open(volume.path, openFlags) else { return }
      try shim_keeps_names_together(folder.descriptor) != 0 ? flush(folder) : flushWhole(folder)
    case .named(let path): try flushWhole(File.open(path, openFlags))
    case .file(let path):
      // It may have been removed since.
      for name in [path, Path.folder(of: path)] {
        if let file = try? File.open(name, openFlags) { try flush(file) }
      }
    case .volume(let volume):
      let opened: File
      do {
        opened = try File.open(volume.path, openFlags)
      } catch {
        // A volume that has gone holds nothing back. One that is closed to us may.
        guard error.code == EACCES || error.code == EPERM else { return }
        if let heldOutput,
          heldOutput.status?.represented == FileStatus(path: volume.path)?.represented,
          volume.kind == .device
        {
          return try flush(heldOutput)
        }
        return sync()
      }
      try flushWhole(opened)
    }
  }

  private static var openFlags: Int32 { O_RDONLY | O_NONBLOCK }

  /// Flushes a device, or the whole file system that a file is on.
  private static func flushWhole(_ file: File) throws(Errno) {
    let kind = file.status?.kind
    if kind == .regular || kind == .folder { try systemCall { syncfs(file.descriptor) } }
    // On FAT, only this empties the disk's own cache.
    try flush(file)
  }

  private static func flush(_ file: File) throws(Errno) {
    // These two errors mean that nothing is held back.
    guard fsync(file.descriptor) == 0 || [EINVAL, EROFS].contains(Errno.last.code) else {
      throw Errno.last
    }
    // A later command that reads the data back must get it from the device.
    posix_fadvise(file.descriptor, 0, 0, POSIX_FADV_DONTNEED)
  }
}
