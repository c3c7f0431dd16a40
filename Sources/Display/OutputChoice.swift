import Graphics
import System

/// Where `--output` says to draw.
package enum OutputChoice: Equatable {
  case auto
  /// As `auto`, but a card is taken only if there is no framebuffer device. Init scripts that were
  /// written for psplash start a compositor while the splash is still up, and it needs the card.
  case framebuffersFirst
  case none
  /// The card at this path, or every card if the path is nil.
  case drm(String?)
  /// The framebuffer device at this path, or every such device if the path is nil.
  case fbdev(String?)
  /// The compositor at this socket, or any compositor if the socket is nil.
  case wayland(String?)
  case png(path: String, size: Size = Size(1280, 800))

  /// Reads a value of the form `KIND` or `KIND:DETAIL`. Returns nil if the value is not valid.
  package init?(_ text: String) {
    let (kind, detail) = text.cut(at: ":") ?? (text, "")
    switch kind {
    case "auto" where detail.isEmpty: self = .auto
    case "none" where detail.isEmpty: self = .none
    case "drm": self = .drm(devicePath(for: detail, in: "/dev/dri/", namePrefix: "card"))
    case "fbdev": self = .fbdev(devicePath(for: detail, in: "/dev/", namePrefix: "fb"))
    case "wayland": self = .wayland(detail.isEmpty ? nil : detail)
    case "png" where !detail.isEmpty: self = .png(path: Path.absolute(detail))
    default: return nil
    }
  }
}

/// The path of a device that the user gave by number, by name or by path, or nil if none was given.
///
/// For a card, "1", "card1" and "/dev/dri/card1" all give "/dev/dri/card1".
private func devicePath(for detail: String, in folder: String, namePrefix: String) -> String? {
  if detail.isEmpty { return nil }
  if detail.cut(at: "/") != nil { return Path.absolute(detail) }
  let name = detail.number == nil ? detail : namePrefix + detail
  return folder + name
}
