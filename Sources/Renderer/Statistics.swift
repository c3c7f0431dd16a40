import CSystem
import System

/// What `--stats` prints.
package struct Statistics {
  /// Frame times are counted in classes 2% apart, so that memory stays flat.
  private static let classRatio = 1.02

  package private(set) var frames: Int64 = 0
  package private(set) var missed: Int64 = 0
  private var damagedPixels: Int64 = 0
  private let start: Seconds
  private var firstFrame: Seconds = 0
  private var classes = [UInt32](repeating: 0, count: 800)

  package init(start: Seconds) { self.start = start }

  mutating func addFrame(from began: Seconds, to ended: Seconds, pixels: Int, missed: Int) {
    if frames == 0 { firstFrame = ended - start }
    frames += 1
    self.missed += Int64(missed)
    damagedPixels += Int64(pixels)
    let index = log(max(1, (ended - began) * 1e6)) / log(Statistics.classRatio)
    classes[Int(min(index.rounded(), Double(classes.count - 1)))] &+= 1
  }

  private func microseconds(percentile: Double) -> String {
    var left = Double(frames) * percentile / 100
    let index = classes.firstIndex {
      left -= Double($0)
      return left <= 0
    }
    return (frames == 0 ? 0 : pow(Statistics.classRatio, Double(index ?? 0))).decimal(places: 0)
  }

  package var json: String {
    "{\"frames\":\(frames),\"missed\":\(missed),\"damaged_pixels\":\(damagedPixels),"
      + "\"first_frame_ms\":\((firstFrame * 1000).decimal(places: 2)),"
      + "\"frame_us_p50\":\(microseconds(percentile: 50)),\"frame_us_p99\":\(microseconds(percentile: 99))}"
  }
}
