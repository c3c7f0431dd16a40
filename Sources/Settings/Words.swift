import CAssets
import System

/// The settings of `[words]`. These are templates with placeholders such as `{percent}`.
package struct Words: Equatable, Sendable {
  /// The name of a built-in language, or the path of a file.
  package var language = ""
  /// All of the phrases, in the order of `Word`.
  package private(set) var all = Word.allCases.map { _ in "" }

  package subscript(word: Word) -> String {
    get { all[word.rawValue] }
    set { all[word.rawValue] = newValue }
  }

  /// The name and the INI text of each language that is built into the program.
  package static var builtIn: [(name: String, text: [UInt8])] { builtInFiles(vitrine_language) }

  /// The key, the text and the use of each English phrase, in the order of `Word`.
  static let english: [(key: String, text: String, use: String)] = {
    let file = vitrine_language(0)
    var phrases: [(key: String, text: String, use: String)] = []
    var use = ""
    var rest = UnsafeBufferPointer(start: file.bytes, count: file.count)[...]
    func text(_ bytes: Slice<UnsafeBufferPointer<UInt8>>) -> String {
      String(decoding: UnsafeBufferPointer(rebasing: bytes), as: UTF8.self)
    }
    while let end = rest.firstIndex(of: UInt8(ascii: "\n")) {
      let line = rest[..<end]
      rest = rest[(end + 1)...]
      if line.first == UInt8(ascii: "#") {
        use = text(line.dropFirst("# ".utf8.count))
      } else if let space = line.firstIndex(of: UInt8(ascii: " ")) {
        phrases.append(
          (text(line[..<space]), text(line[space...].dropFirst(" = ".utf8.count)), use))
      }
    }
    return phrases
  }()

  /// The phrases in English, which is how init scripts and other processes report them.
  package static var inEnglish: Words {
    var words = Words()
    words.all = english.map { $0.text }
    return words
  }

  /// What a language needs that the built-in font lacks, as advice to the user.
  package var neededFont: String? {
    let fonts = [
      ("ja", "Noto Sans CJK JP"), ("ko", "Noto Sans CJK KR"), ("zh", "Noto Sans CJK SC"),
      ("ar", "Noto Sans Arabic"),
    ]
    return fonts.first { $0.0 == language }.map { name, font in
      "\(font), which Debian has in fonts-noto-\(name == "ar" ? "core" : "cjk")"
    }
  }
}

/// Lists the files that `file` gives for the indices from 0 on. The one past the last has no name.
func builtInFiles(_ file: (Int) -> vitrine_asset) -> [(name: String, text: [UInt8])] {
  var files: [(name: String, text: [UInt8])] = []
  while case let next = file(files.count), let name = next.name {
    let text = Array(UnsafeBufferPointer(start: next.bytes, count: next.count))
    files.append((String(cString: name), text))
  }
  return files
}

extension KeyTable {
  static var languageKey: String { "words.language" }

  /// The keys of `[words]`, with which the words on the screen can be translated.
  static var wordKeys: [Key] {
    let language = Key(
      languageKey, Kinds.language, default: "en",
      help: "The language of all the words below. A word that you set still wins.",
      store: { $0.words.language = $1 })
    return [language]
      + zip(Word.allCases, Words.english).map { word, english in
        Key(
          "words." + english.key, Kinds.text, default: english.text, help: english.use,
          store: { $0.words[word] = $1 })
      }
  }
}

extension Kinds {
  /// A locale's name, such as `de_AT.UTF-8`, stands for its language.
  static var language: ValueKind<String> {
    var names: [String] = []
    while let name = vitrine_language(names.count).name { names.append(String(cString: name)) }
    let expectation = "one of \(names.joined(separator: ", ")), or the path of a file"
    return ValueKind(expectation: expectation, isFreeText: true) { [names] text, folder in
      let isPath = text.contains(text: "/") || text.contains(text: ".conf")
      if isPath { return Path.absolute(text, from: folder) }
      let name = text.asciiLowercased.fields(separatedBy: "-_.@").first
      return names.first { $0 == name }
    }
  }
}
