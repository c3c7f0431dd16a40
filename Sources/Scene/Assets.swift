import Graphics
import Settings
import System

/// The fonts and images that the settings name, which all screens share. A file that cannot be
/// used is reported and left out.
package final class Assets {
  /// Receives the key that named a file, and what is wrong with the file.
  package typealias Report = (_ key: String, _ problem: String) -> Void

  let fonts: FontSet
  let boldFonts: FontSet
  let logo: ImageSource?
  let background: ImageSource?
  private let report: Report
  /// The picture of the current `@image`, if there is one.
  private(set) var picture: Picture?

  /// Opens the files that `settings` name.
  ///
  /// - Parameter isResident: Whether the process may outlive the mounts that the files are on. It
  ///   must then keep none of the files mapped.
  package init(_ settings: Settings, isResident: Bool = false, report: @escaping Report) {
    func loadFaces(_ paths: [String], key: String) -> [Face] {
      paths.compactMap { path in
        do throws(Failure) {
          return try Face(Asset.load(path, copying: isResident), name: path)
        } catch {
          report(key, error.message)
          return nil
        }
      }
    }
    let textFaces = loadFaces(settings.text.fonts, key: "text.font")
    let titleFaces = loadFaces(settings.text.titleFonts, key: "text.title-font")
    fonts = FontSet(textFaces, bold: false)
    boldFonts = FontSet(titleFaces + textFaces, bold: true)
    logo = ImageSource(settings.logo.image) { report("logo.image", $0) }
    background = ImageSource(settings.background.image) { report("background.image", $0) }
    self.report = report
  }

  /// The logo's own size, or nil if there is no usable logo.
  var logoSize: Size? { logo?.size }

  /// Reads the images to their ends, to report a broken one before it has to be shown.
  package func verify() {
    logo?.verify()
    background?.verify()
  }

  /// Replaces the picture with the one in the file of a new `@image`. A nil file removes it.
  package func usePicture(_ file: File?, name: String) {
    picture = nil
    guard let file else { return }
    do {
      picture = try Picture(Asset.read(file, name: name, copying: false), name: name)
    } catch {
      report("@image", error.message)
    }
  }
}
