import Testing

@testable import Graphics

@Suite struct LineBreakTests {
  private let font = Font(FontSet([], weight: .regular), size: 20)

  /// Breaks `text` into lines that are just as wide as `sample`.
  private func lines(_ text: String, within sample: String) -> [String] {
    var breaker = LineBreaker(font: font, width: font.width(of: sample))
    return breaker.lines(of: Array(text.unicodeScalars)[...], atMost: nil).map {
      String(String.UnicodeScalarView($0))
    }
  }

  @Test func aLineEndsAfterAHyphenInsideAWord() {
    #expect(lines("a read-only disk", within: "a read-onl") == ["a read-", "only disk"])
    #expect(lines("now use --force", within: "now use --fo") == ["now use", "--force"])
  }

  @Test func aSoftHyphenShowsOnlyAtABreak() {
    let word = "System\u{AD}ab\u{AD}bild"
    #expect(lines(word, within: "Systemab-") == ["System\u{AD}ab-", "bild"])
    #expect(lines(word, within: "Systemab") == ["System-", "ab\u{AD}bild"])
    #expect(font.width(of: word) == font.width(of: "Systemabbild"))
  }

  @Test(arguments: 3...12) func noJapaneseLineStartsWithAClosingMarkOrEndsWithAnOpeningOne(
    count: Int
  ) {
    let text = "「アップデート」を、ちょっと（少し）待ってください。【完了】！"
    let broken = lines(text, within: String(repeating: "あ", count: count))
    #expect(broken.joined() == text)
    #expect(
      broken.allSatisfy { !"」、。）】！ッーょっ".contains($0.first!) && !"「（【".contains($0.last!) },
      "\(broken)")
  }
}
