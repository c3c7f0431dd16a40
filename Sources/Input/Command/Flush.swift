import CSystem
import System

/// Waits until the kernel has written all that it holds for one device or file.
package struct Flush {
  package enum Result {
    case written
    case failed(Failure)
  }

  private let path: String
  /// The last program to close a device waits for its data. With this one open, that is not the
  /// command, which would seem to hang at 100%. An open file also collects the write errors.
  private var file: File?
  /// The process that makes the call, which can block for minutes.
  private var child: Child?

  /// This must come before the command starts. The file need not exist yet.
  package init(path: String) {
    self.path = path
    // Opening a FIFO would make its writer believe that it has a reader, and a UBI volume cannot be
    // updated while it is open.
    if FileStatus(path: path)?.kind == .blockDevice { file = try? File.open(path, Flush.openFlags) }
  }

  private static var openFlags: Int32 { O_RDONLY | O_NONBLOCK | O_NOCTTY }

  package mutating func start() throws(Failure) {
    let open =
      if let file { file } else {
        try attempt("flush \(path)", File.open(path, Flush.openFlags))
      }
    child = try attempt(
      "flush \(path)",
      Child.fork {
        Descriptors.redirectToNull([STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO])
        Descriptors.closeAll(except: [open])
        // EINVAL means that the device holds nothing back.
        return fsync(open.descriptor) == 0 || Errno.last.code == EINVAL ? 0 : Errno.last.code
      })
    file = nil
  }

  /// Returns nil while the data is still on its way.
  package func poll() -> Result? {
    switch try? child?.pollChange() {
    case .exited(0): .written
    case .exited(let code): .failed(Failure("cannot flush \(path)", Errno(code)))
    case .killed: .failed(Failure("cannot flush \(path)", Errno(EINTR)))
    case .stopped, nil: nil
    }
  }
}
