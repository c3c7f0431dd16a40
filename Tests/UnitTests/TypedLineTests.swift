import Formats
import Foundation
import Model
import System
import Testing

private func warnings(_ bytes: [UInt8]) -> (events: [Event], messages: [String]) {
  var messages = [String]()
  var found = [Event]()
  var decoder = Decoder { messages.append($0) }
  decoder.feed(bytes[...]) { found.append($0) }
  decoder.endInput { found.append($0) }
  return (found, messages)
}

@Suite struct TypedLineTests {
  @Test func aCommandMayBeInAnyCase() {
    #expect(events("@FAIL No\n@Done\n@TiTle A b\n") == [.fail("No"), .done(), .title("A b")])
  }

  @Test(arguments: ["\u{A0}", "\u{202F}", "\u{3000}", "\u{2009}", "\u{2003} "])
  func anOddSpaceIsASpace(space: String) {
    let clean = " 42 % Writing \n3 / 8 Two\n@step 2/5 Three\n@done Four \n 7 \n# Five\nPROGRESS 9\n"
    #expect(events(clean).count == 7)
    #expect(events(clean.replacing(" ", with: space)) == events(clean))
    #expect(events("# a\(space)b") == [.message("a\(space)b")])
  }

  @Test func anUnknownWordGetsOneWarningWithTheNearestCommand() {
    let input = "@fial a\n@fial b\n@@ -1 +1 @@\n@babel/core\n@TITEL x\n@step two\n"
    #expect(
      warnings(Array(input.utf8)).messages == [
        "'@fial' is not a line that vitrine knows; did you mean '@fail'?",
        "'@TITEL' is not a line that vitrine knows; did you mean '@title'?",
        "'@step two' is not a line that vitrine knows; write it as '@step 2/5'",
      ])
    #expect(
      warnings(Array("@step2/5\n@ Done\n@ home\n".utf8)).messages == [
        "'@step2/5' is not a line that vitrine knows; write it as '@step 2/5'",
        "'@ Done' is not a line that vitrine knows; write it as '@done'",
      ])
    #expect(warnings(Array((0..<100).map { "@w\($0)\n" }.joined().utf8)).messages.count == 8)
  }

  @Test(arguments: [String.Encoding.utf16LittleEndian, .utf16BigEndian])
  func utf16IsNotMisread(encoding: String.Encoding) {
    let wide = Array("\u{FEFF}42\r\n50% Writing\r\n".data(using: encoding)!)
    let (found, messages) = warnings(wide + Array("\n70\n".utf8))
    #expect(found == [.progress(Position(0.7))])
    #expect(messages.count == 1 && messages[0].contains("iconv"))
  }

  @Test func digitsThatEndWithNULAreNoUTF16() {
    #expect(events("5\u{0}6\u{0}7\u{0}").positions.map(\.value) == [0.05, 0.06, 0.07])
  }

  @Test func aMessageOfPsplashRunsToItsNUL() {
    let input = "MSG \nBad image\nUnplug it\n\u{0}junk\nMSG One\nPROGRESS 5\njunk\n"
    #expect(
      events(input, format: .psplash) == [
        .message(""), .message("Bad image"), .message("Bad image\nUnplug it"), .message("One"),
        .progress(Position(0.05)),
      ])
  }

  @Test func aMistakenCommandOfPsplashIsNoPartOfAMessage() {
    #expect(events("MSG a\nPROGRESS -5\n", format: .psplash) == [.message("a")])
  }

  @Test func zenityHasEscapedBreaks() {
    #expect(events(#"# a\nb\\nc"#, format: .named("zenity")!) == [.message("a\nb\\nc")])
    #expect(events(#"# C:\new"#) == [.message(#"C:\new"#)])
  }
}

@Suite struct PatternTests {
  private func values(_ pattern: String, _ text: String, total: Double? = nil) throws -> [Double] {
    var format = Format.auto
    format.pattern = try RegularExpression(pattern)
    return events(text, format: format, total: total).positions.map(\.value)
  }

  @Test func oneGroupIsABareNumberAndTwoAreDoneAndWhole() throws {
    #expect(try values("block ([0-9.]+)", "at block 12.5 now\rblock x\n") == [0.125])
    #expect(try values("block ([0-9]+)$", "block 50\r\n", total: 200) == [0.25])
    #expect(try values("is ([0-9]+%)", "is 50%\n", total: 200) == [0.5])
    #expect(try values("([0-9]+) of ([0-9]+)", "3 of 8\n1 of 0\n", total: 200) == [0.375])
    #expect(try values("sent (.+) of (.+)", "sent 512 KiB of 2 MiB\nsent all of it\n") == [0.25])
  }

  @Test func itComesAfterCommandsAndBeforeAllElse() throws {
    let input = "@title 1 of 2\n90% 1 of 4\n60\n"
    #expect(try values("([0-9]+) of ([0-9]+)", input) == [0.25, 0.6])
  }

  @Test func innerGroupsAndThousandsAreNotMisread() throws {
    #expect(try values(#"at ([0-9]+(\.[0-9]+)?)%"#, "at 12.5%\n") == [0.125])
    #expect(try values(#"at ([0-9]+)(\.[0-9]+)?%"#, "at 12.5%\n") == [])
    #expect(try values("([0-9,]+) of ([0-9,]+)", "500 of 5,000\n0,125 of 1\n") == [0.1, 0.125])
  }

  @Test func aScriptKeepsItsMessages() throws {
    var format = Format.auto
    format.pattern = try RegularExpression("([0-9]+)%")
    #expect(
      events("MSG Battery at 80%\n42% Writing\n", format: format) == [
        .message("Battery at 80%"), .progress(Position(0.42), "Writing"),
      ])
  }

  @Test func aNumberAtTheCutOfALongLineIsNotRead() throws {
    #expect(try values("x([0-9]+)", String(repeating: "x", count: 511) + "42\n") == [])
  }

  @Test(arguments: [
    ("([0-9]+", "broken"), ("[0-9]+", "there are 0"), ("(a)(b)(c)", "there are 3"),
    ("(\\d+)", "[0-9]"), ("\\D(1)", "[0-9]"), ("([\\d.]+)", "[0-9]"), (#"\(a\)[(]"#, "there are 0"),
  ])
  func aBadExpressionIsRefusedWithItsCause(pattern: String, cause: String) {
    let failure = #expect(throws: Failure.self) { try RegularExpression(pattern) }
    #expect(failure?.message.contains(cause) == true, "\(String(describing: failure))")
    let problems = load(["input.pattern=" + pattern]).problems
    #expect(problems.count == 1 && problems[0].contains(cause))
  }

  @Test func aBracketHidesWhatIsInIt() throws {
    #expect(try values(#"[][:alpha:]\1{]([0-9]{1,3})"#, "{42\n") == [0.42])
    #expect(try values(#"[(]\(C:\\d((1|2)+)\)"#, #"((C:\d12)"# + "\n") == [0.12])
  }

  @Test func aLongRepeatIsTaken() throws {
    #expect(try values("[^ ]{1,255} ([0-9]+)", "os.img 42\n") == [0.42])
  }
}
