import System

/// Works out until when the kernel may log no disk's errors. It logs ten in five seconds, of all disks together.
package struct LogSilence {
  static let interval: Seconds = 5
  static let mostErrors = 10

  private var recent: [Seconds] = []
  package private(set) var end = -Seconds.infinity

  package init() {}

  package mutating func noteError(at time: Seconds) {
    recent = recent.suffix(LogSilence.mostErrors - 1).filter { time - $0 <= LogSilence.interval }
    recent.append(time)
    if recent.count == LogSilence.mostErrors { end = recent[0] + LogSilence.interval }
  }
}
