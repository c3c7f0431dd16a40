import Testing

@testable import Graphics

@Suite struct LineBreakTests {
  private let font = Font(FontSet([], weight: .regular), size: 20)

  /// Breaks `text` into lines that are just as wide as `sample`.
  private func lines(_ text: String, within sample: String, atMost limit: Int? = nil) -> [String] {
    var breaker = LineBreaker(font: font, width: font.width(of: sample))
    return breaker.lines(of: Array(text.unicodeScalars)[...], atMost: limit).map {
      String(String.UnicodeScalarView($0))
    }
  }

  @Test func aLineEndsAfterAHyphenInsideAWord() {
    #expect(lines("a read-only disk", within: "a read-onl") == ["a read-", "only disk"])
    #expect(lines("now use --force", within: "now use --fo") == ["now use", "--force"])
  }

  @Test(arguments: [
    "正在写入第3/8个分区，请勿关闭电源或拔出U盘，否则设备可能无法再次启动。",
    "I/Oエラーが発生しました。電源を切らずに、USBメモリを挿し直してください。",
    "内蔵ディスク/dev/sdaのすべてのデータを消去します。この操作は元に戻せません。",
    "กำลังเขียน/dev/sdaกรุณาอย่าปิดเครื่องหรือถอดปลั๊กไฟ",
  ])
  func aSentenceWithoutSpacesIsNoPath(text: String) {
    let broken = lines(text, within: String(repeating: "あ", count: 16), atMost: 8)
    #expect(broken.count > 1 && broken.joined() == text)
  }

  @Test func onlyThePathInAJapaneseSentenceIsShortened() {
    let line = lines(
      "今/usr/share/fonts/truetype/noto/a.ttfを消去", within: "今/usr/share/fonts/a.ttfを消去", atMost: 1)[
        0]
    #expect(line.hasPrefix("今/usr") && line.contains("…") && line.hasSuffix("a.ttfを消去"))
  }

  @Test(arguments: ["报告.txt", "报告"]) func aPathWithChineseNamesKeepsItsFileName(name: String) {
    let path = "/data/共享文件夹/财务部门/二〇二六年/第四季度/" + name
    let line = lines("Copying " + path, within: "Copying /data/共享文件夹/财务部门/", atMost: 1)[0]
    #expect(line.hasPrefix("Copying /da") && line.contains("…") && line.hasSuffix("/" + name))
  }

  @Test(arguments: 9...30) func thaiIsBrokenOnlyBetweenSyllables(count: Int) {
    let syllables = """
      กรุ ณา อย่า ปิด เครื่อง หรือ ถอด ปลั๊ก ไฟ ใน ระ หว่าง ที่ กำ ลัง ติด ตั้ง การ อัป เดต เพราะ อาจ \
      ทำ ให้ อุป กรณ์ เสีย หาย ได้ เฉพาะ หนึ่ง ชาติ เหมือน อยู่
      """.split(separator: " ").map { $0.unicodeScalars }
    let ends = syllables.reduce(into: [0]) { $0.append($0.last! + $1.count) }
    let text = String(String.UnicodeScalarView(syllables.joined()))
    // The built-in font has no Thai, so each code point is one box wide.
    let broken = lines(text, within: String(repeating: "ก", count: count + 11))
    let breaks = broken.reduce(into: [0]) { $0.append($0.last! + $1.unicodeScalars.count) }
    #expect(broken.count > 2 && breaks.allSatisfy(ends.contains), "\(broken)")
  }

  @Test(arguments: ["Wrote 1…", "Wrote 1.…", "Wrote 1.02…", "Wrote 1.024…", "Wrote 1.024,…"])
  func anEllipsisTakesANumberWhole(room: String) {
    #expect(lines("Wrote 1.024,5 MB to the disk", within: room, atMost: 1) == ["Wrote…"])
  }

  @Test func aNumberThatFitsStaysBeforeTheEllipsis() {
    let text = "Wrote 1.024,5 MB to the disk"
    #expect(lines(text, within: "Wrote 1.024,5…", atMost: 1) == ["Wrote 1.024,5…"])
  }

  @Test func marksOfDirectionNeedNoGlyph() {
    #expect(font.set.missingCharacters(in: "\u{202B}a\u{202C}").isEmpty)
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

  @Test func aLongRunOfDigitsIsCutAndNotDropped() {
    let kept = String(repeating: "7", count: 30) + "…"
    #expect(lines(String(repeating: "7", count: 80), within: kept, atMost: 1) == [kept])
  }
}
