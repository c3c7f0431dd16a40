import Graphics
import System

/// A theme of the module `script`.
final class ScriptTheme: Theme {
  private static let mostNamed = 8

  private let file: ThemeFile
  private let gallery: Gallery
  private let path: String
  private let source: [UInt8]
  private let imageFolder: String
  private var found: [String: String] = [:]
  private var missing: [String] = []

  init(_ file: ThemeFile, gallery: Gallery) throws(Failure) {
    self.file = file
    self.gallery = gallery
    guard let named = file.value("script", "ScriptFile") else {
      throw Failure("\(file.path) names no ScriptFile")
    }
    guard let path = file.locate(named) else {
      throw Failure("the script \(named) is missing, and is not in \(file.folder) either")
    }
    self.path = path
    source = try ThemeFile.read(path)
    imageFolder = file.imageFolder(of: "script").path
  }

  func perform(on screen: Size, seconds: Int, progress: Double) throws(Failure) -> Performance {
    try staged(on: screen) { theatre throws(Failure) in
      try theatre.play(seconds: seconds, progress: progress)
    }
  }

  func describe(in settings: inout SettingsText, screen: Size) throws(Failure) {
    let showsStatus = try staged(on: screen) { theatre throws(Failure) in try theatre.showsStatus()
    }
    if showsStatus { settings.set("message.status", "yes") }
    settings.leaveOut("what the script shows at a shutdown. The boot's pictures show there too.")
    settings.lacksPictures = !missing.isEmpty
    for name in missing {
      settings.leaveOut(SettingsText.missing(picture: name))
    }
  }

  private func staged<Result>(on screen: Size, _ body: (Theatre) throws(Failure) -> Result)
    throws(Failure) -> Result
  {
    let theatre = Theatre(screen: screen, gallery: gallery, locate: picture)
    defer { theatre.close() }
    do {
      try theatre.start(source, variables: file.pairs(in: "script-env-vars"))
      return try body(theatre)
    } catch {
      throw Failure("\(path): \(error.message)")
    }
  }

  private func picture(named name: String) -> String? {
    if let path = found[name] { return path }
    let named = name == "special://logo" ? file.systemLogo : "\(imageFolder)/\(name)"
    let path = named.flatMap(file.picture)
    if name.utf8.count < 256 { found[name] = path }
    if path == nil && missing.count < ScriptTheme.mostNamed && !missing.contains(name.abridged()) {
      missing.append(name.abridged())
    }
    return path
  }
}
