import Graphics
import System

/// What `--output` says.
package enum OutputChoice: Equatable {
  case auto
  case none
  case drm(String?)
  case fbdev(String?)
  case wayland(String?)
  case png(path: String, size: Size = Size(1280, 800))

  package init?(_ text: String) {
    let (kind, detail) = text.cut(at: ":") ?? (text, "")
    func device(in folder: String, named prefix: String) -> String? {
      if detail.isEmpty || detail.cut(at: "/") != nil {
        return detail.isEmpty ? nil : Path.absolute(detail)
      }
      return folder + (detail.number == nil ? detail : prefix + detail)
    }
    switch kind {
    case "auto" where detail.isEmpty: self = .auto
    case "none" where detail.isEmpty: self = .none
    case "drm": self = .drm(device(in: "/dev/dri/", named: "card"))
    case "fbdev": self = .fbdev(device(in: "/dev/", named: "fb"))
    case "wayland": self = .wayland(detail.isEmpty ? nil : detail)
    case "png" where !detail.isEmpty: self = .png(path: Path.absolute(detail))
    default: return nil
    }
  }
}
