import CSystem
import Model
import System

/// The file of `--timing`. Nothing that is wrong with it harms the job.
package struct TimingStore {
  private let path: String
  /// The file as it was when it was last read.
  private var status: FileStatus?
  private var mayReplace = true
  package var warnings = Warnings()

  package init(path: String) { self.path = path }

  /// Returns the file's timing, unless the file is the same as at the last call.
  package mutating func readIfNew() -> Timing? {
    guard let new = FileStatus(path: path), status.map(new.hasChanged) ?? true else { return nil }
    status = new
    mayReplace = false
    let file = new.kind == .regular ? try? File.open(path, O_RDONLY | O_NONBLOCK) : nil
    guard let bytes = file?.contents(limit: TimingFile.sizeLimit) else {
      if path != "/dev/null" {
        warnings.add("\(path) cannot be read as a timing file, and is left alone")
      }
      return nil
    }
    do {
      let timing = try TimingFile.timing(in: bytes)
      mayReplace = true
      return timing
    } catch {
      mayReplace = error == .damaged
      warnings.add(
        mayReplace
          ? "\(path) is damaged or cut off; the next success renews it"
          : "\(path) is not a timing file of version 1, and is left alone")
      return nil
    }
  }

  /// The file is not flushed, because one that a power cut has spoilt is only learnt again.
  package mutating func write(_ timing: Timing) {
    _ = readIfNew()
    guard mayReplace, status.map({ $0.mode & 0o222 != 0 }) ?? true else { return }
    mkdir(Path.folder(of: path), 0o755)
    do {
      // A link may lead from a root that is read-only to a partition for data.
      try Path.replace(Path.resolved(path) ?? path, with: Array(TimingFile.text(of: timing).utf8))
      status = FileStatus(path: path)
    } catch {
      // A file may be shipped read-only.
      guard error.code != EROFS && !(status != nil && error.code == EACCES) else { return }
      warnings.add(Failure("cannot write the timing \(path)", error).message)
    }
  }
}
