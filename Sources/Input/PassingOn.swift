import CSystem
import System

/// Leaves a process behind that reads `source` to its end, so that whoever still writes to it
/// gets no SIGPIPE when vitrine is gone.
package func passOnInBackground(from source: File, to target: File?) {
  _ = try? Child.fork {
    setsid()
    _ = chdir("/")
    Descriptors.silence([0, 1, 2].filter { $0 != source.descriptor && $0 != target?.descriptor })
    Descriptors.closeAll(except: [source])
    var (buffer, target) = ([UInt8](roomFor: 65536), target)
    while true {
      _ = source.wait(for: .reading, atMost: .infinity)
      let result = source.read(into: &buffer)
      if result == .end { return 0 }
      if case .bytes(let count) = result, (try? target?.write(all: Array(buffer[..<count]))) == nil
      {
        target = nil
      }
    }
  }
}
