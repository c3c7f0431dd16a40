import Foundation

public struct RGB: Hashable, Sendable, CustomStringConvertible {
  public let red: Int
  public let green: Int
  public let blue: Int

  public init(_ red: Int, _ green: Int, _ blue: Int) {
    self.red = red
    self.green = green
    self.blue = blue
  }

  public var description: String { String(format: "#%02X%02X%02X", red, green, blue) }

  public func distance(to other: RGB) -> Int {
    max(abs(red - other.red), abs(green - other.green), abs(blue - other.blue))
  }
}

public struct Picture: Equatable, CustomStringConvertible {
  public let width: Int
  public let height: Int
  public let bytes: [UInt8]

  public init(width: Int, height: Int, bytes: [UInt8]) {
    self.width = width
    self.height = height
    self.bytes = bytes
  }

  public init(ppm: Data) throws {
    let fields = String(decoding: ppm.prefix(24), as: UTF8.self).unicodeScalars.split {
      $0 == " " || $0 == "\n"
    }.map(String.init)
    guard fields.count >= 3, let width = Int(fields[1]), let height = Int(fields[2]),
      ppm.count > width * height * 3
    else {
      throw RigError("not a picture")
    }
    self.init(width: width, height: height, bytes: Array(ppm.suffix(width * height * 3)))
  }

  public var description: String { "a picture of \(width)x\(height)" }

  public static func == (a: Picture, b: Picture) -> Bool {
    a.width == b.width && a.height == b.height && memcmp(a.bytes, b.bytes, a.bytes.count) == 0
  }

  public subscript(x: Int, y: Int) -> RGB {
    let index = (y * width + x) * 3
    return RGB(Int(bytes[index]), Int(bytes[index + 1]), Int(bytes[index + 2]))
  }

  /// Counts the pixels that differ by more than `tolerance`. If the sizes differ, all pixels do.
  public func differences(from other: Picture, tolerance: Int = 0) -> Int {
    guard width == other.width, height == other.height else { return width * height }
    return (0..<width * height).count {
      self[$0 % width, $0 / width].distance(to: other[$0 % width, $0 / width]) > tolerance
    }
  }

  /// The sums of the three channels, each in whole pixels' worth.
  public var totals: (red: Double, green: Double, blue: Double) {
    var sums = [0, 0, 0]
    for index in bytes.indices { sums[index % 3] += Int(bytes[index]) }
    return (Double(sums[0]) / 255, Double(sums[1]) / 255, Double(sums[2]) / 255)
  }

  public func count(of color: RGB, tolerance: Int = 0) -> Int {
    (0..<width * height).count { self[$0 % width, $0 / width].distance(to: color) <= tolerance }
  }

  /// The box around all pixels that are not `ground`.
  public func bounds(against ground: RGB) -> (x: Range<Int>, y: Range<Int>)? {
    var left = width
    var top = height
    var right = 0
    var bottom = 0
    for y in 0..<height {
      for x in 0..<width where self[x, y] != ground {
        left = min(left, x)
        top = min(top, y)
        right = max(right, x + 1)
        bottom = max(bottom, y + 1)
      }
    }
    return left < right ? (left..<right, top..<bottom) : nil
  }

  /// The mean of each channel in each block of 8x8.
  public var blockMeans: [Double] {
    var sums = [Double](repeating: 0, count: (width / 8) * (height / 8) * 3)
    for y in 0..<height / 8 * 8 {
      for index in 0..<width / 8 * 24 {
        sums[(y / 8 * (width / 8) + index / 24) * 3 + index % 3] +=
          Double(bytes[y * width * 3 + index]) / 64
      }
    }
    return sums
  }

  /// Saves this picture and the one that was found instead, and returns where they are.
  public func keepForInspection(beside found: Picture?) -> String {
    let stem = "\(Project.root)/.build/mismatch-\(UInt32.random(in: 0...99999))"
    for (picture, name) in [(self, "wanted"), (found, "found")] {
      guard let picture else { continue }
      _ = FileManager.default.createFile(
        atPath: "\(stem)-\(name).ppm",
        contents: Data("P6\n\(picture.width) \(picture.height)\n255\n".utf8) + picture.bytes)
    }
    return "see \(stem)-*.ppm"
  }
}

/// SplitMix64, so that a failure can be had again.
public struct Seeded: RandomNumberGenerator {
  private var state: UInt64

  public init(_ seed: Int) { state = UInt64(seed) }

  public mutating func next() -> UInt64 {
    state &+= 0x9E37_79B9_7F4A_7C15
    let first = (state ^ state >> 30) &* 0xBF58_476D_1CE4_E5B9
    let second = (first ^ first >> 27) &* 0x94D0_49BB_1331_11EB
    return second ^ second >> 31
  }
}

extension Picture {
  /// The middle of the pixels of exactly this colour, as shares of the width and the height.
  public func middle(of color: RGB) -> (x: Double, y: Double)? {
    var sum = (x: 0, y: 0)
    var count = 0
    for y in 0..<height {
      for x in 0..<width where self[x, y] == color {
        sum = (sum.x + x, sum.y + y)
        count += 1
      }
    }
    guard count > 0 else { return nil }
    return (Double(sum.x) / Double(count * width), Double(sum.y) / Double(count * height))
  }
}
