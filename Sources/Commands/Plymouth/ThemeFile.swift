import System

/// The INI file of a Plymouth theme.
struct ThemeFile {
  private static let largest = 1 << 20

  let folder: String
  private let entries: [(section: String, key: String, value: String)]

  /// `path` is a theme's folder, or the `.plymouth` file in it.
  init(at path: String) throws(Failure) {
    let isFolder = FileStatus(path: path)?.kind == .folder
    let absolute = Path.resolved(path) ?? path
    folder = isFolder ? absolute : Path.folder(of: absolute)
    let names = Path.names(in: folder).filter { $0.removing(suffix: ".plymouth") != nil }
    let usual = Path.name(of: folder) + ".plymouth"
    guard
      let name = isFolder ? (names.contains(usual) ? usual : names.first) : Path.name(of: absolute)
    else {
      throw Failure("\(path) holds no .plymouth file, so it is no Plymouth theme")
    }
    entries = INILine.pairs(of: Array(try ThemeFile.text(of: "\(folder)/\(name)").utf8))
  }

  static func text(of path: String) throws(Failure) -> String {
    let text = String(bytes: try attempt("read \(path)", Path.read(path, limit: largest)))
    return text.removing(prefix: "\u{FEFF}") ?? text
  }

  func value(_ section: String, _ key: String) -> String? {
    entries.last { $0.section == section && $0.key == key }?.value
  }

  /// Returns where a path of the theme lies now. A theme that is not installed names paths that do
  /// not exist, and may lie beside the theme whose pictures it uses.
  func locate(_ path: String?) -> String {
    guard let path else { return folder }
    let name = Path.name(of: path)
    guard name != Path.name(of: folder) else { return folder }
    let candidates = ["\(folder)/\(name)", "\(Path.folder(of: folder))/\(name)", path]
    return candidates.first(where: Path.exists) ?? folder
  }
}
