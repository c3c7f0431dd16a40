import Graphics
import Model
import System

/// A text that a script has turned into a picture.
struct Lettering: Hashable {
  /// Plymouth's font has 12 points, and its screen 96 pixels to an inch.
  private static let usualPoints = 12.0
  private static let pixelsPerPoint = 96.0 / 72
  private static let longestText = 500

  let text: String
  /// This is 0xAARRGGBB.
  let color: UInt32
  private let pixels: Int
  private let isBold: Bool
  private let alignment: TextBlock.Alignment

  /// `font` is a description such as "Sans Bold 12" or "Sans 18px". Its family is not used.
  init(_ text: [UInt8], color: UInt32, font: String, alignment: String) {
    self.text = String(displayableLines: text[...], limit: Lettering.longestText)
    self.color = color
    let words = font.asciiLowercased.fields(separatedBy: " ,")
    let size =
      words.last?.removing(suffix: "px")?.number
      ?? (words.last?.number ?? Lettering.usualPoints) * Lettering.pixelsPerPoint
    pixels = Int(nearest: size).clamped(to: 1...200)
    isBold = words.contains("bold")
    self.alignment = alignment == "center" ? .center : alignment == "right" ? .right : .left
  }

  /// Sets letterings in vitrine's own font.
  struct Typesetter {
    private let regular = FontSet([], weight: .regular)
    private let bold = FontSet([], weight: .semiBold)

    private func font(of lettering: Lettering) -> Font {
      var font = Font(lettering.isBold ? bold : regular, size: lettering.pixels)
      font.leading = 1.2
      return font
    }

    private func set(_ lettering: Lettering) -> TextBlock {
      TextBlock(
        lettering.text, font: font(of: lettering), width: 4096, lines: 30,
        alignment: lettering.alignment)
    }

    /// Scripts measure a line by a text that is blank.
    func size(of lettering: Lettering) -> Size {
      let size = set(lettering).size
      return Size(size.width, max(size.height, font(of: lettering).lineHeight))
    }

    func draw(_ lettering: Lettering) -> Image {
      let image = Image(size: size(of: lettering))
      let canvas = Canvas(image, showing: Rect(image.size), scratch: Scratch())
      set(lettering).draw(on: canvas, x: 0, y: 0, with: Paint(Color(argb: lettering.color)))
      return image
    }
  }
}
