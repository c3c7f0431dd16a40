import System

/// When each thing happened in one successful run of a job. docs/time-and-records.md has its file.
package struct Timing: Equatable, Sendable {
  /// Something that comes once in a job, or goes through levels as a row does.
  package struct Track: Comparable, Sendable {
    package enum Kind: UInt8, CaseIterable, Sendable {
      case task
      /// The values of the whole, in one step or in one command.
      case bar
      case message
      case mark

      package var name: String {
        switch self {
        case .task: "task"
        case .bar: "bar"
        case .message: "message"
        case .mark: "mark"
        }
      }
    }

    private static let longestName = 80

    package let kind: Kind
    package let name: String

    package init(_ kind: Kind, _ name: String) {
      self.kind = kind
      self.name = name.displayable(limit: Track.longestName).trimmed
    }

    /// Whether every run of the job has this track, so that an unknown one means another job.
    var isEssential: Bool { kind == .task || kind == .bar }

    package static func < (first: Track, second: Track) -> Bool {
      first.kind == second.kind
        ? first.name.utf8.lexicographicallyPrecedes(second.name.utf8)
        : first.kind.rawValue < second.kind.rawValue
    }
  }

  package struct Point: Equatable, Sendable {
    /// A level is a percentage, or this for a row that has finished.
    package static let finished = 101

    /// The seconds since the job's start.
    package var time: Seconds
    package let level: Int
    package let track: Track

    package init(time: Seconds, level: Int, track: Track) {
      self.time = time
      self.level = level
      self.track = track
    }
  }

  /// Points that are closer together than this share of the job are not worth keeping.
  private static let resolution = 1.0 / 200
  /// Thinning leaves fewer, even with all the rows that a checklist can have.
  package static let mostPoints = 1024

  /// These are in the order of their times, and each track's levels rise.
  package let points: [Point]
  package let length: Seconds

  package init(points: [Point], length: Seconds) {
    self.points = points
    self.length = length
  }

  /// The time that passed before a point. After the last one comes the end.
  func gap(before index: Int) -> Seconds {
    (index < points.count ? points[index].time : length) - (index > 0 ? points[index - 1].time : 0)
  }

  /// Keeps the points that tell the time, and the last of each essential track.
  var thinned: Timing {
    var lastOfTrack = SortedTable<Track, Int>()
    for (index, point) in points.enumerated() where point.track.isEssential {
      lastOfTrack[point.track] = index
    }
    // By this one, the next run knows from its start that it is the same job.
    let first = points.firstIndex { $0.track.kind != .bar }
    var kept: [Point] = []
    for (index, point) in points.enumerated() where kept.count < Timing.mostPoints {
      let tellsTime = point.time - (kept.last?.time ?? 0) >= length * Timing.resolution
      if tellsTime || index == first || lastOfTrack[point.track] == index { kept.append(point) }
    }
    return Timing(points: kept, length: length)
  }

  /// Shortens a wait that is far longer than any in `earlier`, such as one boot's timeout. If it comes
  /// again and again, it is learnt in a few runs.
  func withoutOutliers(from earlier: Timing) -> Timing {
    let longest = (0...earlier.points.count).map(earlier.gap).max() ?? 0
    let limit = max(10, 3 * longest)
    var time: Seconds = 0
    var shortened = points
    for index in points.indices {
      time += min(limit, gap(before: index))
      shortened[index].time = time
    }
    return Timing(points: shortened, length: time + min(limit, gap(before: points.count)))
  }
}
