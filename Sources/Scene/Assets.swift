import Graphics
import Settings
import System

/// The fonts and images that the settings name, which all screens share. One that cannot be
/// used is reported and left out.
package final class Assets {
  /// Gets the key that named the file, and what is wrong.
  package typealias Report = (_ key: String, _ problem: String) -> Void

  let fonts: FontSet
  let boldFonts: FontSet
  let logo: ImageSource?
  let background: ImageSource?
  private let report: Report
  /// That of `@image`.
  private(set) var picture: Picture?

  /// `isResident`: the process may outlive the files' mounts, so it must map none of them.
  package init(_ settings: Settings, isResident: Bool = false, report: @escaping Report) {
    func faces(_ key: String, _ paths: [String]) -> [Face] {
      paths.compactMap { path in
        do throws(Failure) {
          return try Face(Asset.load(path, copying: isResident), name: path)
        } catch {
          report(key, error.message)
          return nil
        }
      }
    }
    let regular = faces("text.font", settings.text.fonts)
    fonts = FontSet(regular, bold: false)
    boldFonts = FontSet(faces("text.title-font", settings.text.titleFonts) + regular, bold: true)
    logo = ImageSource(settings.logo.image) { report("logo.image", $0) }
    background = ImageSource(settings.background.image) { report("background.image", $0) }
    self.report = report
  }

  var logoSize: Size? { logo?.size }

  /// Reads the images to their ends, which showing them would do only later.
  package func verify() {
    logo?.verify()
    background?.verify()
  }

  /// Takes the file of a new `@image`, or nil for none.
  package func usePicture(_ file: File?, name: String) {
    picture = nil
    guard let file else { return }
    do { picture = try Picture(Asset.read(file, name: name, copying: false), name: name) } catch {
      report("@image", error.message)
    }
  }
}
