import CSystem
import Model
import System

/// Takes the checksums of the files that a command is given. Of an image it reads only samples.
struct Fingerprints {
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
  private static let mostPatterns = 64
  private static let mostVagueMatches = 3
  /// A file with another ending may be an image from this size on.
  private static let largeSize = 1 << 20

  struct Image {
    /// What it is known by from one job to the next.
    let name: String
    let path: String
  }

  /// The images in a folder whose names match a pattern.
  fileprivate struct Listing: Equatable {
    let folder: String
    let pattern: String

    /// Whether the script means one file, of whose name a part is unknown.
    var isVague: Bool { ShellVariables.isVague(pattern) }
  }

  let mounts: MountTable

  static func isImage(_ name: String) -> Bool {
    guard name.contains(text: ".") else { return false }
    return name.fields(separatedBy: ".").last.map { endings.contains($0.asciiLowercased) } == true
  }

  /// Whether a file comes with the system, and so may change with the update itself.
  static func isOfSystem(_ path: String) -> Bool {
    ["/boot/", "/lib/", "/usr/lib/", "/usr/share/", "/etc/profile"].contains(
      where: path.starts(withText:))
  }

  /// Packed logs change by themselves.
  static func isAmongLogs(_ path: String) -> Bool {
    Path.folder(of: Path.absolute(path)).fields(separatedBy: "/").contains(
      where: ["log", "logs"].contains)
  }

  /// Whether the name is like `zImage`, and it is not the system's own kernel.
  static func isKernel(_ path: String) -> Bool {
    (path.removing(suffix: "Image") != nil || Path.name(of: path).starts(withText: "vmlinuz"))
      && !isOfSystem(path)
  }

  /// A word that is `given` to a program may be an image of any name, or a folder of images, and so may
  /// stdin be an image. Of the words that are only `mentioned`, the name tells.
  /// Returns the files that have been added.
  func add(given: [String], mentioned: [String], to inputs: inout JobInputs) -> [Image] {
    let stdin = OpenFile(process: getpid(), descriptor: STDIN_FILENO).map {
      Image(name: "stdin", path: $0.path)
    }
    var listings = given.map { Listing(folder: $0, pattern: "*") }
    for listing in mentioned.compactMap(Listing.init(pattern:))
    where listings.count < given.count + Fingerprints.mostPatterns && !listings.contains(listing) {
      listings.append(listing)
    }
    var paths = given + mentioned.filter { Fingerprints.isImage($0) || Fingerprints.isKernel($0) }
    // A vague name comes last, so that it takes no place from a sure one. With many files, it is a backup's.
    for listing in listings.filter({ !$0.isVague }) + listings.filter({ $0.isVague }) {
      let names = mounts.names(in: listing.folder, matching: listing.pattern).filter(
        Fingerprints.isImage)
      guard !names.isEmpty, !listing.isVague || names.count <= Fingerprints.mostVagueMatches else {
        continue
      }
      inputs.add(name: Fingerprints.stampOfFolder(Path.tidy(listing.folder)), stamp: names)
      paths += names.map { listing.folder + "/" + $0 }
    }
    let candidates =
      [stdin].compactMap { $0 } + paths.map(Path.tidy).map { Image(name: $0, path: $0) }
    var images: [Image] = []
    var others: [Image] = []
    for image in candidates where images.count < Fingerprints.mostImages {
      guard !(images + others).contains(where: { $0.name == image.name }),
        let file = mounts.openFile(image.path), !Fingerprints.changesByItself(file, at: image.path)
      else { continue }
      if Fingerprints.isImage(image.path) || file.status?.size ?? 0 >= Fingerprints.largeSize {
        images.append(image)
        Fingerprints.addSamples(of: image, from: file, to: &inputs)
      } else if others.count < Fingerprints.mostImages {
        // A manifest or a file of settings gets only a stamp.
        others.append(image)
      } else {
        continue
      }
      inputs.add(name: image.name, stamp: [file.stamp])
    }
    return images + others
  }

  /// Each sample stands by itself, so a download that was cut off agrees with the whole file.
  private static func addSamples(of image: Image, from file: File, to inputs: inout JobInputs) {
    for (offset, name) in places(in: image) {
      let sample = file.bytes(at: offset, atMost: sampleSize)
      // What is blank may still have to be written.
      if sample.contains(where: { $0 != 0 }) { inputs.add(name: name, content: sample) }
    }
  }

  private static func stampOfFolder(_ path: String) -> String { "images in " + path }

  static func allowOtherImages(beside image: Image, in inputs: inout JobInputs) {
    inputs.allowAnyContent(of: stampOfFolder(Path.folder(of: image.path)))
  }

  static func allowAnyTime(of image: Image, in inputs: inout JobInputs) {
    guard FileStatus(path: image.path)?.size ?? 0 > File.mostBytesInStamp else { return }
    inputs.allowAnyContent(of: image.name)
  }

  static func allowAnyContent(of image: Image, in inputs: inout JobInputs) {
    inputs.allowAnyContent(of: image.name)
    for place in places(in: image) { inputs.allowAnyContent(of: place.name) }
  }

  private static func places(in image: Image) -> [(offset: Int64, name: String)] {
    offsetsInMiB.map { ($0 << 20, "\($0) \(image.name)") }
  }

  /// Logs, databases and programs change by themselves between the halves of an update.
  private static func changesByItself(_ file: File, at path: String) -> Bool {
    guard !isImage(path) else { return false }
    let start = file.bytes(at: 0, atMost: sampleSize)
    return path.removing(suffix: ".log") != nil
      || ["SQLite format", "\u{7F}ELF"].contains { start.starts(with: $0.utf8) }
  }
}

extension Fingerprints.Listing {
  /// Reads a pattern such as `/media/os-*.img`.
  fileprivate init?(pattern: String) {
    let name = Path.name(of: pattern)
    guard Fingerprints.isImage(name), name.utf8.contains(where: "*?".utf8.contains),
      !Fingerprints.isAmongLogs(pattern)
    else { return nil }
    self.init(folder: Path.folder(of: Path.absolute(pattern)), pattern: name)
  }
}

extension MountTable {
  /// This never looks into a folder on a network.
  func names(in folder: String, matching pattern: String) -> [String] {
    guard !folder.isEmpty, isSafe(resolve(folder, from: Path.absolute("."))) else { return [] }
    return Path.names(in: folder).filter { fnmatch(pattern, $0, 0) == 0 }
  }
}

extension File {
  fileprivate static let mostBytesInStamp = 1 << 20

  var isSmall: Bool { status?.size ?? 0 <= File.mostBytesInStamp }

  /// What changes whenever the content does. To read a large file would take too long, so its time stands in.
  var stamp: String {
    contents(limit: File.mostBytesInStamp).map(checksum) ?? status?.sizeAndTime ?? ""
  }
}
