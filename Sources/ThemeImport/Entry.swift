import CSystem
import Graphics
import System

/// The start of the program. `vitrine import-theme` has read the command line, and passes on its own
/// path, the theme, the folder for the pictures, and the screen's width and height. Those that were not
/// given are empty.
@_cdecl("import_theme_main")
public func importThemeMain(
  _ count: Int32, _ vector: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>
) -> Int32 {
  let words = UnsafeBufferPointer(start: vector, count: Int(count)).dropFirst().compactMap {
    $0.map { String(cString: $0) }
  }
  do throws(Failure) {
    guard words.count == 5 else {
      throw Failure("vitrine starts this program; see 'vitrine help import-theme'")
    }
    let screen = Size(spelling: words[3...]) ?? sizeOfOwnScreen() ?? Size(1280, 800)
    let result = try Import(
      ThemeFile(at: words[1]), for: screen, into: words[2].isEmpty ? nil : words[2])
    let checker = Checker(vitrine: words[0], screen: screen)
    try output(checker.mending(result.settings).text)
    return 0
  } catch {
    warn(error.message)
    return 2
  }
}

/// The preferred mode of the first monitor, or else the size of the console's framebuffer.
private func sizeOfOwnScreen() -> Size? {
  let connectors = Path.names(in: "/sys/class/drm").map { "/sys/class/drm/" + $0 }
  let connected = connectors.filter { Path.text(of: $0 + "/status") == "connected" }
  let files = connected.map { $0 + "/modes" } + ["/sys/class/graphics/fb0/virtual_size"]
  return files.compactMap {
    Size(spelling: Path.text(of: $0).fields(separatedBy: "x,i\n").prefix(2))
  }
  .first
}

extension Size {
  fileprivate init?(spelling sides: ArraySlice<String>) {
    let numbers = sides.compactMap { Int($0) }.filter { (1...16384).contains($0) }
    guard numbers.count == 2 else { return nil }
    self.init(numbers[0], numbers[1])
  }
}
