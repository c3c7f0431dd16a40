import System

/// A font file, and which of the faces in it to use.
package struct FontChoice: Equatable, Sendable {
  /// A file's name is looked for with at most this many commas or colons in it.
  private static let mostSeparatorsInName = 4

  package let path: String
  /// The face's number from 0, or its name. Nil stands for the first face.
  package let face: String?

  /// Reads `FILE` or `FILE#FACE`. A relative path starts from `folder`.
  private init(_ text: String, folder: String?) {
    let whole = Path.absolute(text.trimmed.unquoted, from: folder)
    let (_, face) = Path.name(of: whole).cut(at: "#") ?? ("", "")
    let namesFace = !face.isEmpty && !Path.exists(whole)
    path = namesFace ? whole.removing(suffix: "#" + face) ?? whole : whole
    self.face = namesFace ? face.trimmed : nil
  }

  /// Reads a list with commas or colons between its fonts. Such a character is a part of a name if
  /// there is a file of that name, as with `Inter[slnt,wght].ttf`.
  static func list(in text: String, folder: String?) -> [FontChoice] {
    let bytes = Array(text.utf8)
    var ends = (bytes.indices.filter { ",:".utf8.contains(bytes[$0]) } + [bytes.count])[...]
    var start = 0
    var choices: [FontChoice] = []
    while let nearestEnd = ends.first {
      func choice(upTo end: Int) -> FontChoice {
        FontChoice(String(bytes: bytes[start..<end]), folder: folder)
      }
      let laterEnds = ends.dropFirst().prefix(mostSeparatorsInName)
      let longerEnd = laterEnds.last { end in
        let longer = choice(upTo: end)
        return longer.face == nil && Path.exists(longer.path)
      }
      let end = longerEnd ?? nearestEnd
      if !String(bytes: bytes[start..<end]).trimmed.isEmpty { choices.append(choice(upTo: end)) }
      ends = ends.drop { $0 <= end }
      start = end + 1
    }
    return choices
  }
}
