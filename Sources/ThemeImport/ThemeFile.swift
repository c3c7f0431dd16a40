import CSystem
import Graphics
import System

/// The INI file of a Plymouth theme, and the way to the files that it names.
struct ThemeFile {
  private static let largest = 1 << 20

  let path: String
  let folder: String
  private let entries: [(section: String, key: String, value: String)]

  /// `path` is a theme's folder, or the `.plymouth` file in it.
  init(at given: String) throws(Failure) {
    guard let absolute = Path.resolved(given) else {
      let cause = Errno.last
      throw Failure("cannot read \(given)", cause)
    }
    let isFolder = FileStatus(path: absolute)?.kind == .folder
    folder = isFolder ? absolute : Path.folder(of: absolute)
    let names = Path.names(in: folder).filter { $0.removing(suffix: ".plymouth") != nil }
    let usual = Path.name(of: folder) + ".plymouth"
    guard
      let name = isFolder ? (names.contains(usual) ? usual : names.first) : Path.name(of: absolute)
    else {
      throw Failure("\(given) holds no .plymouth file, so it is no Plymouth theme")
    }
    path = "\(folder)/\(name)"
    entries = INILine.pairs(of: try ThemeFile.read(path))
  }

  static func read(_ path: String) throws(Failure) -> [UInt8] {
    if let kind = FileStatus(path: path)?.kind, kind != .regular {
      throw Failure("\(path) is not a file")
    }
    return try attempt("read \(path)", Path.read(path, limit: largest))
  }

  func value(_ section: String, _ key: String) -> String? {
    entries.last { $0.section == section && $0.key == key }?.value
  }

  func pairs(in section: String) -> [(String, String)] {
    entries.filter { $0.section == section }.map { ($0.key, $0.value) }
  }

  /// Returns where a path of the theme lies now, or nil if it is nowhere. A theme that is not installed
  /// names paths that do not exist, and may lie beside the theme whose pictures it uses.
  func locate(_ named: String) -> String? {
    let parts = named.fields(separatedBy: "/")
    let ownNames = [Path.name(of: folder), Path.name(of: path).removing(suffix: ".plymouth")]
    let installed = parts.lastIndex(of: "themes").map { parts[($0 + 1)...] } ?? parts.suffix(1)
    func joined(_ start: String, _ rest: ArraySlice<String>) -> String {
      ([start] + rest).joined(separator: "/")
    }
    let inOwnFolder = joined(folder, installed.dropFirst())
    var candidates = [
      joined(Path.folder(of: folder), installed), Path.absolute(named, from: folder),
    ]
    if !named.starts(withText: "/") { candidates.reverse() }
    if ownNames.contains(installed.first) { candidates.insert(inOwnFolder, at: 0) }
    // A repository may keep its files in other folders than the installed theme does.
    candidates += parts.indices.map { joined(folder, parts[$0...]) }
    return candidates.first(where: Path.exists)
  }

  /// The folder of a module's pictures. A renamed theme has them in its own.
  func imageFolder(of module: String) -> (path: String, isMissing: Bool) {
    guard let named = value(module, "ImageDir") else { return (folder, false) }
    let hasOwn = Path.names(in: folder).contains { $0.removing(suffix: ".png") != nil }
    return locate(named).map { ($0, false) } ?? (folder, !hasOwn)
  }

  /// The distribution's logo, which a script calls `special://logo`.
  var systemLogo: String? {
    let places = [folder + "/../..", "/usr/share/plymouth", "/usr/share/pixmaps"]
    for place in Path.name(of: Path.folder(of: folder)) == "themes"
      ? places : [folder] + places[1...]
    {
      let name = Path.names(in: place).first {
        $0.contains(text: "logo") && $0.removing(suffix: ".png") != nil
          && !$0.starts(withText: Import.filePrefix)
      }
      if let name { return "\(place)/\(name)" }
    }
    return nil
  }

  /// Returns the true path of a picture, or nil if there is none that the theme may have.
  ///
  /// Root imports themes, and anyone can read the result. So a picture must lie in the theme's folder or
  /// in one beside it, or else be one that anyone can read.
  func picture(at named: String) -> String? {
    guard let path = Path.resolved(named), FileStatus(path: path)?.kind == .regular else {
      return nil
    }
    func allowsOthers(_ path: String, _ right: UInt32) -> Bool {
      (FileStatus(path: path)?.mode ?? 0) & right != 0
    }
    let above = Path.folders(above: path)
    let ownAbove = Path.folders(above: folder)
    let isInThemes =
      Path.name(of: ownAbove[0]) == "themes" && above.contains(Path.folder(of: ownAbove[0]))
    let isNear = isInThemes || above.dropFirst().contains(ownAbove[0])
    let isPublic =
      allowsOthers(path, 0o004)
      && above.allSatisfy { (isNear && ownAbove.contains($0)) || allowsOthers($0, 0o001) }
    guard above.contains(folder) || isPublic else { return nil }
    return (try? PictureFile(path: path)) == nil ? nil : path
  }
}
