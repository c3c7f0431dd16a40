import Foundation
import Rig
import Testing

@testable import Settings

@Suite struct LanguageTests {
  private static let names = "de fr es it pt nl pl tr ru uk ja ko zh ar".split(separator: " ").map(
    String.init)

  @Test func eachWordHasTheKeyOfItsName() {
    #expect(
      Word.allCases.map { "\($0)".lowercased() }
        == Words.english.map { $0.key.replacing("-", with: "") })
  }

  @Test(arguments: names) func aLanguageHasEveryWordWithItsPlaceholders(name: String) throws {
    let file = try String(
      contentsOfFile: "\(Project.root)/config/languages/\(name).conf", encoding: .utf8)
    #expect(file.contains("model-translated"))
    #expect(file.matches(of: /\n([a-z-]+) =/).map { String($0.1) } == Words.english.map { $0.key })
    let loader = load(["words.language=" + name])
    #expect(loader.problems + loader.doubts == [])
    func shape(_ text: String) -> [Substring] {
      text.matches(of: /\{[a-z]+\}|\|/).map { $0.0 }.sorted()
    }
    #expect(loader.settings.words.all.map(shape) == Words.inEnglish.all.map(shape))
    #expect(loader.settings.words[.units].split(separator: ",").count == 5)
  }

  @Test func aSingleWordWinsWhereverTheLanguageIsSet() {
    for spelling in [
      "de", "DE", "de_AT.UTF-8", "de-CH", Project.root + "/config/languages/de.conf",
    ] {
      let words = settings(["words.done=Geschafft", "words.language=" + spelling]).words
      #expect(words[.done] == "Geschafft" && words[.no] == "Nein", "\(spelling)")
    }
    #expect(load(["words.language=xx"]).problems.first?.contains("one of en, de") == true)
  }
}
