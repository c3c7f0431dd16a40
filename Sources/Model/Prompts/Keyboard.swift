/// The characters of the keyboard on the screen. Its four layers have all of ASCII.
package enum Keyboard {
  package enum Layer: UInt8, Sendable {
    case lower
    case upper
    case digits
    case symbols

    /// The rows have ten, nine and seven characters.
    package var rows: [String] {
      switch self {
      case .lower: ["qwertyuiop", "asdfghjkl", "zxcvbnm"]
      case .upper: ["QWERTYUIOP", "ASDFGHJKL", "ZXCVBNM"]
      case .digits: ["1234567890", "-/:;()$&@", " .,?!'\""]
      case .symbols: ["[]{}#%^*+=", "_\\|~<>`$&", " .,?!'\""]
      }
    }

    package var hasLetters: Bool { self == .lower || self == .upper }
  }

  /// The keys that buttons step through, and that a screen with no room for a keyboard offers.
  package static func wheel(digitsOnly: Bool) -> [Press] {
    let digits = "0123456789"
    let letters = "abcdefghijklmnopqrstuvwxyz"
    let capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    let signs = " .,-_!?@#$%&*+=/\\:;'\"()[]{}<>^|~`"
    let characters = digitsOnly ? digits : letters + digits + capitals + signs
    return characters.utf8.map { .byte($0) } + [.backspace, .enter]
  }
}
