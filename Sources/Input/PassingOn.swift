import CSystem
import System

/// Leaves a process behind that reads `source` to its end, so that whoever still writes to it
/// gets no SIGPIPE when vitrine is gone. It does get one once the reader of `target` has gone.
package func passOnInBackground(from source: File, to target: File?) throws(Errno) {
  _ = try Child.fork {
    setsid()
    _ = chdir("/")
    Signals.unblock([SIGTERM])
    Descriptors.silence([0, 1, 2].filter { $0 != source.descriptor && $0 != target?.descriptor })
    Descriptors.closeAll(except: [source])
    var buffer = [UInt8](roomFor: 65536)
    while true {
      _ = source.wait(for: .reading, atMost: .infinity)
      switch source.read(into: &buffer) {
      case .end: return 0
      case .nothingYet: break
      case .bytes(let count):
        do throws(Errno) { try target?.write(all: Array(buffer[..<count])) } catch {
          if error.code == EPIPE { return 0 }
        }
      }
    }
  }
}
