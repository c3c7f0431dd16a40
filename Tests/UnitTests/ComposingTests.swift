import Rig
import Testing

@testable import Graphics

@Suite struct ComposingTests {
  @Test func anyMixOfLettersAndAccentsComesOutAsPythonComposesIt() throws {
    let alphabet: [UInt32] = [
      0x41, 0x65, 0x6F, 0xEA, 0x1A1, 0x1EC7, 0x438, 0x3B1, 0x212B, 0x300, 0x301, 0x302, 0x306,
      0x31B,
      0x323, 0x328, 0x344, 0x345, 0x1100, 0x1161, 0x11A8, 0xAC00, 0x304B, 0x3099, 0x915, 0x93C,
      0x958,
      0x9C7, 0x9BE, 0x5D1, 0x5BC, 0x627, 0x653,
    ]
    var random = Seeded(27)
    let texts = (0..<3000).map { _ in
      String(
        String.UnicodeScalarView(
          (0..<5).map { _ in Unicode.Scalar(alphabet.randomElement(using: &random)!)! }))
    }
    let box = try Sandbox()
    try box.write("texts", texts.joined(separator: "\n"))
    let wanted = try box.sh(
      """
      python3 -c 'import unicodedata
      for line in open("texts", encoding="utf-8").read().split("\\n"):
          print(*map(ord, unicodedata.normalize("NFC", line)))'
      """
    ).split(separator: "\n")
    #expect(wanted.count == texts.count)
    for (text, composed) in zip(texts, wanted) {
      #expect(text.composedScalars.map { String($0.value) }.joined(separator: " ") == composed)
    }
  }
}
