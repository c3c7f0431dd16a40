import System

extension String {
  /// What to write in place of a command or a flag that people expect, or nil if this is none of those.
  var guessedMeaning: String? {
    let guesses = [
      ("listen daemon start", "'vitrine --listen --daemon'"),
      ("quit stop exit kill", "'vitrine send @quit'"),
      ("version", "'vitrine --version'"),
      ("--logo --image", "--set logo.image=FILE"),
      ("--color --colour", "--set bar.color=COLOUR"),
      ("--background", "--set background.color=COLOUR"),
      ("--font", "--set text.font=FILE"),
      ("--lang --language", "--set words.language=de, or another language"),
      ("--json", "'vitrine status' or 'vitrine parse', which print JSON"),
      ("--password --passphrase --hide-text", "'vitrine ask --secret'"),
    ]
    return guesses.first { $0.0.fields(separatedBy: " ").contains(self) }.map { "; use " + $0.1 }
  }
}
