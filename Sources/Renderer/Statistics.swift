import CSystem
import System

/// The figures about frames that `--stats` prints.
package struct Statistics {
  /// The times that frames take are counted in a histogram, so that memory stays flat. Bucket N
  /// stands for this ratio to the power N, in microseconds. A frame of 500 µs goes in bucket 314,
  /// and is reported as 502 µs.
  private static let bucketRatio = 1.02
  /// The last bucket stands for about 7 s, and also counts any frame that took longer.
  private static let bucketCount = 800

  package private(set) var frames: Int64 = 0
  /// How many frames were left out of an animation because an earlier one was late.
  package private(set) var missed: Int64 = 0
  private var damagedPixels: Int64 = 0
  private let start: Seconds
  private var timeToFirstFrame: Seconds = 0
  private var buckets = [UInt32](repeating: 0, count: Statistics.bucketCount)

  /// `start` is when the program started.
  package init(start: Seconds) { self.start = start }

  /// Counts one frame, which damaged so many `pixels` and came after so many `missed` frames.
  mutating func addFrame(from began: Seconds, to ended: Seconds, pixels: Int, missed: Int) {
    if frames == 0 { timeToFirstFrame = ended - start }
    frames += 1
    self.missed += Int64(missed)
    damagedPixels += Int64(pixels)
    let microseconds = max(1, (ended - began) * 1e6)
    let nearestBucket = (log(microseconds) / log(Statistics.bucketRatio)).rounded()
    buckets[Int(min(nearestBucket, Double(buckets.count - 1)))] &+= 1
  }

  /// The time in microseconds that `percentile` per cent of the frames did not exceed.
  private func frameTime(percentile: Double) -> Double {
    guard frames > 0 else { return 0 }
    var framesLeft = Double(frames) * percentile / 100
    var bucket = 0
    for (index, count) in buckets.enumerated() {
      framesLeft -= Double(count)
      if framesLeft <= 0 {
        bucket = index
        break
      }
    }
    return pow(Statistics.bucketRatio, Double(bucket))
  }

  /// The figures as one JSON object.
  package var json: String {
    let firstFrame = (timeToFirstFrame * 1000).decimal(places: 2)
    let median = frameTime(percentile: 50).decimal(places: 0)
    let percentile99 = frameTime(percentile: 99).decimal(places: 0)
    return "{\"frames\":\(frames),\"missed\":\(missed),\"damaged_pixels\":\(damagedPixels),"
      + "\"first_frame_ms\":\(firstFrame),"
      + "\"frame_us_p50\":\(median),\"frame_us_p99\":\(percentile99)}"
  }
}
