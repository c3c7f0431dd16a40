import Model
import System

/// A file that a script may take in the place of an image.
struct Neighbour {
  enum Kind {
    /// Its name, or that of a folder above it, is like `os-2.5` to the image's `os-2.4`.
    case otherVersion
    /// It has the image's name in another folder, and the image's own folder is missing or empty. That is how
    /// a medium looks that is mounted under another name.
    case moved
    /// It is in the same folder.
    case sameEnding
    case unrelated
  }

  /// A folder with more entries is no medium of updates.
  private static let mostEntries = 256
  private static let mostLevels = 4

  let path: String
  let kind: Kind
  /// A checksum by which it is known again.
  let mark: String

  /// Returns the images in the folder of `path`, and the files whose path differs from it in one folder's name.
  static func all(of path: String, _ mounts: MountTable) -> [Neighbour] {
    inSameFolder(as: path, mounts)
      + Path.folders(above: path).prefix(mostLevels).flatMap { beside($0, above: path, mounts) }
  }

  private static func inSameFolder(as path: String, _ mounts: MountTable) -> [Neighbour] {
    let folder = Path.folder(of: path)
    let own = Path.name(of: path)
    return entries(of: folder, mounts).filter { $0 != own && Fingerprints.isImage($0) }.map {
      name in
      let hasSameEnding = name.fields(separatedBy: ".").last == own.fields(separatedBy: ".").last
      let kind: Kind =
        isOtherVersion(name, of: own) ? .otherVersion : hasSameEnding ? .sameEnding : .unrelated
      return Neighbour(path: folder + "/" + name, kind: kind, mark: checksum(of: Array(name.utf8)))
    }
  }

  private static func beside(_ folder: String, above path: String, _ mounts: MountTable)
    -> [Neighbour]
  {
    let parent = Path.folder(of: folder)
    let own = Path.name(of: folder)
    guard parent != "/", let rest = path.removing(prefix: folder) else { return [] }
    let isVacant = mounts.names(in: folder, matching: "*").isEmpty
    return entries(of: parent, mounts).compactMap { name in
      let twin = parent + "/" + name + rest
      guard name != own, mounts.openFile(twin) != nil else { return nil }
      let kind: Kind =
        isVacant ? .moved : isOtherVersion(name, of: own) ? .otherVersion : .unrelated
      return Neighbour(path: twin, kind: kind, mark: checksum(of: Array((name + rest).utf8)))
    }
  }

  private static func entries(of folder: String, _ mounts: MountTable) -> [String] {
    let names = mounts.names(in: folder, matching: "*")
    return names.count <= mostEntries ? names : []
  }

  private static func isOtherVersion(_ other: String, of name: String) -> Bool {
    Edition.namesVersion(name)
      && other.fields(separatedBy: "0123456789.") == name.fields(separatedBy: "0123456789.")
  }
}
