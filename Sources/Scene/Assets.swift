import Graphics
import Settings
import System

/// The fonts and images that the settings name, which all screens share. A file that cannot be
/// used is reported and left out.
package final class Assets {
  /// Receives the key that named a file, and what is wrong with the file.
  package typealias Report = (_ key: String, _ problem: String) -> Void

  /// The fonts that one choice of `text.font` and `text.title-font` gives.
  struct Fonts {
    fileprivate let choices: [[FontChoice]]
    let regular: FontSet
    let bold: FontSet
  }

  private let report: Report
  private let isResident: Bool
  private var loadedFonts: [Fonts] = []
  private(set) var images: [ImageSource] = []
  private var hasWarnedOfMissingGlyph = false
  /// Whether a character that no font has gets a warning when it is first set.
  package var warnsOfMissingGlyph = true
  /// The picture of the current `@image`, if there is one.
  private(set) var picture: Picture?

  /// The name of the system's keyboard layout, which is read when a secret is first asked for.
  package lazy var keyboardLayout = KeyboardLayout.name

  /// Opens the files that `settings` name, for every state.
  ///
  /// - Parameter isResident: Whether the process may outlive the mounts that the files are on. It
  ///   must then keep none of the files mapped.
  package init(_ settings: Settings, isResident: Bool = false, report: @escaping Report) {
    self.report = report
    self.isResident = isResident
    for settings in settings.inAllStates {
      _ = fonts(for: settings)
      _ = logo(for: settings)
      _ = background(for: settings)
    }
  }

  /// `turn` counts only for the firmware's logo.
  func logo(for settings: Settings, turn: Rotation = .none) -> ImageSource? {
    let logo = image(at: settings.logo.image, key: "logo.image", turn: turn)
    // A logo changes its size whenever the screen must make room.
    logo?.holdFile()
    return logo
  }

  func background(for settings: Settings, turn: Rotation = .none) -> ImageSource? {
    image(at: settings.background.image, key: "background.image", turn: turn)
  }

  var firmwareLogo: ImageSource? {
    image(at: Settings.Logo.firmwareImage, key: "the firmware's logo", turn: .none)
  }

  func fonts(for settings: Settings) -> Fonts {
    let choices = [settings.text.fonts, settings.text.titleFonts]
    if let fonts = loadedFonts.first(where: { $0.choices == choices }) { return fonts }
    let textFaces = settings.text.fonts.compactMap { faces(of: $0, key: "text.font") }
    let titleFaces = settings.text.titleFonts.compactMap { faces(of: $0, key: "text.title-font") }
    let fonts = Fonts(
      choices: choices, regular: FontSet(textFaces.map { $0.regular }, weight: .regular),
      bold: FontSet((titleFaces + textFaces).map { $0.bold }, weight: .semiBold))
    loadedFonts.append(fonts)
    return fonts
  }

  /// Reads the images to their ends, to report a broken one before it has to be shown.
  package func verify() {
    for image in images { image.verify() }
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

  /// Makes the code of a `@qr`. Returns nil if there is no text, or if a screen of this size cannot
  /// show the code, which is reported.
  func qrCode(of text: String, within size: Size) -> Picture? {
    guard let code = Picture(qrCode: text), let side = code.moduleCount else { return nil }
    guard side <= min(size.width, size.height) else {
      report("@qr", "this code needs \(side)x\(side) pixels, and the screen has \(size.text)")
      return nil
    }
    return code
  }

  /// Warns of the first character that is set although no font has it, and of no later one.
  func noteUse(of text: String, in font: Font) {
    // No font would help with bytes that were not text in the first place.
    let replacementCharacter: Unicode.Scalar = "\u{FFFD}"
    guard warnsOfMissingGlyph, !hasWarnedOfMissingGlyph,
      !text.unicodeScalars.contains(replacementCharacter),
      let missing = font.set.missingCharacters(in: text).first
    else { return }
    hasWarnedOfMissingGlyph = true
    warn(Assets.complaint(aboutMissing: [missing]))
  }

  static func complaint(aboutMissing characters: [Unicode.Scalar]) -> String {
    let mostNamed = 5
    let names = characters.prefix(mostNamed).map { character in
      let digits = String(character.value, radix: 16, uppercase: true)
      let zeros = String(repeating: "0", count: max(0, 4 - digits.utf8.count))
      return "'\(String(character))' (U+\(zeros)\(digits))"
    }
    let more = characters.count > mostNamed ? " and \(characters.count - mostNamed) more" : ""
    return "no font has \(names.joined(separator: ", "))\(more); add one to text.font"
  }

  private func image(at path: String, key: String, turn wanted: Rotation) -> ImageSource? {
    // A machine with no logo in its firmware is no mistake, and shows the rest of the theme.
    let isOfFirmware = path == Settings.Logo.firmwareImage
    guard isOfFirmware ? Path.exists(path) : !path.isEmpty else { return nil }
    let turn = isOfFirmware ? wanted : .none
    if let image = images.first(where: { $0.path == path && $0.turn == turn }) { return image }
    let image = ImageSource(path, turn: turn) { [report] in report(key, $0) }
    images.append(image)
    return image
  }

  /// Opens a font. Only a variable one gives two different faces.
  private func faces(of choice: FontChoice, key: String) -> (regular: Face, bold: Face)? {
    do throws(Failure) {
      let data = try Asset.load(choice.path, copying: isResident)
      let regular = try Face(data, face: choice.face, weight: .regular, name: choice.path)
      guard regular.variableWeight != nil else { return (regular, regular) }
      return (regular, try Face(data, face: choice.face, weight: .semiBold, name: choice.path))
    } catch {
      report(key, error.message)
      return nil
    }
  }
}
