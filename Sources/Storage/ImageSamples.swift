import CSystem
import Model
import System

/// Tells the content of one image from that of another, without reading it all.
struct ImageSamples {
  /// The endings of the files in which updates come.
  private static var endings: [String] {
    """
    img iso wic bin hex swu raucb mender squashfs ubi ubifs ext4 rootfs cpio itb fw pkg upd
    tar tgz zip deb ipk rpm gz bz2 xz zst lz4 7z
    """.fields(separatedBy: " \n")
  }
  private static var offsetsInMiB: [Int64] { [0, 1, 4, 16, 64, 256] }
  private static let sampleSize = 4096
  private static let mostImages = 8
  /// A file with another ending may be an image from this size on.
  private static let largeSize = 1 << 20

  private let mounts: MountTable
  private let ignoredTime: Range<Seconds>?

  init(_ mounts: MountTable, ignoringChangesIn time: Range<Seconds>?) {
    self.mounts = mounts
    ignoredTime = time
  }

  static func isImage(_ name: String) -> Bool {
    guard name.contains(text: ".") else { return false }
    return name.fields(separatedBy: ".").last.map { endings.contains($0.asciiLowercased) } == true
  }

  /// A word that is `given` to a program may be an image of any name, or a folder of images, and so may
  /// stdin be an image. Of the words that are only `mentioned`, the ending tells.
  func add(given: [String], mentioned: [String], to inputs: inout JobInputs) {
    let stdin = OpenFile(process: getpid(), descriptor: STDIN_FILENO)?.path
    let paths = given + mentioned.filter(ImageSamples.isImage) + given.flatMap(images(inFolder:))
    var done: [String] = []
    for (name, path) in (stdin.map { [("stdin", $0)] } ?? []) + paths.map({ (Path.tidy($0), $0) })
    where done.count < ImageSamples.mostImages && !done.contains(name) {
      guard let file = mounts.openFile(path), isInput(file, at: path) else { continue }
      done.append(name)
      // Each sample stands by itself, so a download that was cut off agrees with the whole file.
      for offset in ImageSamples.offsetsInMiB {
        let sample = ImageSamples.sample(of: file, at: offset << 20)
        // What is blank may still have to be written.
        if sample.contains(where: { $0 != 0 }) {
          inputs.add(name: "\(offset) \(name)", content: sample)
        }
      }
    }
  }

  private func images(inFolder word: String) -> [String] {
    guard !word.isEmpty, mounts.isSafe(mounts.resolve(word, from: Path.absolute("."))) else {
      return []
    }
    return Path.names(in: word).filter(ImageSamples.isImage).map { word + "/" + $0 }
  }

  private func isInput(_ file: File, at path: String) -> Bool {
    guard let status = file.status, ignoredTime?.contains(status.changedAt) != true else {
      return false
    }
    if ImageSamples.isImage(path) { return true }
    guard status.size >= ImageSamples.largeSize else { return false }
    // Databases and programs change by themselves between the halves of an update.
    let start = ImageSamples.sample(of: file, at: 0)
    return !["SQLite format", "\u{7F}ELF"].contains { start.starts(with: $0.utf8) }
  }

  private static func sample(of file: File, at offset: Int64) -> [UInt8] {
    var bytes = [UInt8](roomFor: sampleSize)
    guard case .bytes(let count) = file.read(into: &bytes, at: offset) else { return [] }
    return Array(bytes[..<count])
  }
}
