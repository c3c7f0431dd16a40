import CSystem
import Model
import System

/// An `@image` line with its picture. From here on the picture travels as an open file, and its
/// path is not opened again.
package struct ImageFile {
  /// The most bytes that a picture's file may have, which is 256 MiB.
  private static let sizeLimit: Int64 = 256 << 20
  /// The most symbolic links that a path may lead through. The kernel has the same limit.
  private static let mostLinks = 40

  /// The event to pass on. Its path is absolute, or is empty if the picture cannot be used.
  package private(set) var event = Event.label(.image, "")
  /// A copy of the picture in memory, or nil if there is no picture.
  package private(set) var file: File?
  /// Why the picture cannot be used, in words for the user, or nil if nothing is wrong.
  package private(set) var problem: String?

  /// Opens `path`, but only if it is a regular file that all `senders` could read for themselves.
  /// If the sender has `opened` it already, the path is only its name.
  package init(path: String, from senders: Senders, opened: File? = nil) {
    guard !path.isEmpty else { return }
    let absolute = Path.absolute(path)
    do throws(Failure) {
      let original = if let opened { opened } else { try ImageFile.open(absolute, for: senders) }
      file = try ImageFile.copy(original, name: absolute)
      event = .label(.image, absolute)
    } catch {
      problem = "@image: " + error.message
    }
  }

  private static func open(_ path: String, for senders: Senders) throws(Failure) -> File {
    guard senders.hasOurRights else { return try openCheckingRights(path, of: senders) }
    return try openRegular(path, in: nil, shownAs: path, followsLinks: true)
  }

  /// Opens a regular file. The kind of file is checked before the opening too, because opening a
  /// device such as a watchdog has effects.
  private static func openRegular(
    _ name: String, in folder: File?, shownAs path: String, followsLinks: Bool
  ) throws(Failure) -> File {
    guard let status = FileStatus(path: name, in: folder, followsLinks: followsLinks) else {
      throw Failure("cannot open \(path)", Errno.last)
    }
    guard status.kind == .regular else { throw Failure("\(path) is not a file") }
    let flags = O_RDONLY | O_NONBLOCK | (followsLinks ? 0 : O_NOFOLLOW)
    let file = try attempt("open \(path)", File.open(name, flags, in: folder))
    guard file.status?.kind == .regular else { throw Failure("\(path) is not a file") }
    return file
  }

  /// Opens a regular file if all `senders` may search each folder on the way and read the file.
  ///
  /// This goes from folder to folder by descriptor, so that no part of the path can be swapped
  /// between its check and its use.
  private static func openCheckingRights(
    _ path: String, of senders: Senders
  ) throws(Failure) -> File {
    let refusal = Failure("\(path) is not readable by everyone who may send lines here")
    func enter(_ name: String, from folder: File?) throws(Failure) -> File {
      let flags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW
      let entered = try attempt("open \(path)", File.open(name, flags, in: folder))
      guard senders.allHave(.search, to: entered) else { throw refusal }
      return entered
    }
    var folder = try enter("/", from: nil)
    var names = components(of: path)[...]
    var links = 0
    while let name = names.popFirst() {
      if let target = try? Path.target(ofLink: name, in: folder) {
        links += 1
        guard links <= mostLinks else { throw Failure("cannot open \(path)", Errno(ELOOP)) }
        if target.starts(withText: "/") { folder = try enter("/", from: nil) }
        names = components(of: target) + names
      } else if names.isEmpty {
        let file = try openRegular(name, in: folder, shownAs: path, followsLinks: false)
        guard senders.allHave(.read, to: file) else { throw refusal }
        return file
      } else {
        folder = try enter(name, from: folder)
      }
    }
    throw Failure("\(path) is not a file")
  }

  private static func components(of path: String) -> [String] {
    Array(path.utf8).split(separator: UInt8(ascii: "/")).map { String(bytes: $0) }
  }

  /// Copies a file into memory. The copy keeps no file system from being unmounted, and outlives
  /// the original for a renderer that starts later.
  private static func copy(_ original: File, name: String) throws(Failure) -> File {
    let size = original.status?.size ?? 0
    guard size > 0 else { throw Failure("\(name) is empty") }
    guard size <= sizeLimit else { throw Failure("\(name) is larger than 256 MiB") }
    var head = [UInt8](repeating: 0, count: PictureKind.headLength)
    _ = try attempt("read \(name)", original.readOrThrow(into: &head, at: 0))
    _ = try PictureKind(head: head, name: name)
    let copy = try attempt("read \(name)", File.inMemory(named: "image"))
    // The sender shares the position of a file that it has passed.
    var offset: off_t = 0
    try attempt(
      "read \(name)",
      systemCall { sendfile(copy.descriptor, original.descriptor, &offset, Int(size)) })
    return copy
  }
}
