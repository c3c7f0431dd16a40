import CSystem

/// Leaves a process behind that copies `source` to `target` until `source` ends, so that whoever
/// still writes to `source` gets no SIGPIPE when vitrine is gone. The writer does get one once the
/// reader of `target` has gone.
package func passOnInBackground(from source: File, to target: File) throws(Errno) {
  try leaveProcessBehind(reading: source, writing: target) {
    Signals.unblock([SIGTERM])
    copyUntilEnd(from: source, to: target)
  }
}

/// Does what `passOnInBackground` does for bytes that nobody wants.
package func discardInBackground(from source: File) throws(Errno) {
  try leaveProcessBehind(reading: source) {
    let reader = LingeringReader(of: source)
    var buffer = [UInt8](roomFor: pieceSize)
    repeat {
      reader.wait(for: source, atMost: .infinity)
    } while !reader.mustEnd
      && (!source.wait(for: .reading, atMost: 0) || source.read(into: &buffer) != .end)
  }
}

private let pieceSize = 65536

/// Runs `work` in a process that outlives this one, and that keeps no other file open. Its signals are
/// blocked.
package func leaveProcessBehind(
  reading source: File, writing target: File? = nil, keeping other: File? = nil,
  _ work: () -> Void
)
  throws(Errno)
{
  _ = try Child.fork {
    setsid()
    _ = chdir("/")
    let standardStreams = [STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO]
    let unused = standardStreams.filter { $0 != source.descriptor && $0 != target?.descriptor }
    Descriptors.redirectToNull(unused)
    Descriptors.closeAll(except: [source, other].compactMap { $0 })
    work()
    return EXIT_SUCCESS
  }
}

/// Returns when `source` has ended or the reader of `target` has gone.
private func copyUntilEnd(from source: File, to target: File) {
  var buffer = [UInt8](roomFor: pieceSize)
  while true {
    _ = source.wait(for: .reading, atMost: .infinity)
    switch source.read(into: &buffer) {
    case .end: return
    case .nothingYet: break
    case .bytes(let count):
      do throws(Errno) {
        try target.write(all: Array(buffer[..<count]))
      } catch {
        if error.code == EPIPE { return }
      }
    }
  }
}
