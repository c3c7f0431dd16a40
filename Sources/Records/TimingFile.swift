import Model
import System

/// The text of a timing file. A line has the seconds, the level, the kind and the name.
///
///     vitrine timing 1
///     0.5 50 task write
///     1.25 101 task write
///     1.3 end
package enum TimingFile {
  package static let sizeLimit = 256 << 10
  private static var heading: String { "vitrine timing " }
  private static let longestJob: Seconds = 1e8

  package enum Problem: Error {
    /// The file has another format, so it is neither read nor replaced.
    case foreign
    case damaged
  }

  package static func text(of timing: Timing) -> String {
    let lines = timing.points.map {
      "\($0.time.decimal(places: 3)) \($0.level) \($0.track.kind.name) \($0.track.name)\n"
    }
    return heading + "1\n" + lines.joined() + timing.length.decimal(places: 3) + " end\n"
  }

  package static func timing(in bytes: [UInt8]) throws(Problem) -> Timing {
    let text = String(bytes: bytes)
    let lines = (text.removing(prefix: "\u{FEFF}") ?? text).fields(separatedBy: "\r\n")
      .filter { !$0.starts(withText: "#") }
    // A power cut can leave a file that is empty, or cut off, or full of zeros.
    guard let first = lines.first, bytes.contains(where: { $0 != 0 }) else { throw .damaged }
    guard first.asciiLowercased.fields(separatedBy: " \t") == ["vitrine", "timing", "1"] else {
      throw lines.count == 1 && heading.starts(withText: first) ? .damaged : .foreign
    }
    var points: [Timing.Point] = []
    var levels = SortedTable<Timing.Track, Int>()
    for line in lines.dropFirst().prefix(Timing.mostPoints + 1) {
      let words = line.fields(separatedBy: " \t")
      guard words.count >= 2, let time = words[0].number, time >= points.last?.time ?? 0,
        time <= longestJob
      else { break }
      if words[1].asciiLowercased == "end" && time > 0 {
        return Timing(points: points, length: time)
      }
      guard words.count >= 3, let level = Int(words[1]), level <= Timing.Point.finished,
        let kind = Timing.Track.Kind.allCases.first(where: { $0.name == words[2].asciiLowercased })
      else { break }
      let track = Timing.Track(kind, line.cut(at: words[2])?.after ?? "")
      guard level > levels[track] ?? -1 else { break }
      levels[track] = level
      points.append(Timing.Point(time: time, level: level, track: track))
    }
    throw .damaged
  }
}
