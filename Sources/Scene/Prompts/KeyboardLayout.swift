import Model
import System

/// The keyboard layout that the system says it has loaded, so that a passphrase is not typed blind.
enum KeyboardLayout {
  /// The name in the layout's own language, or else the system's code for it. This is empty if the
  /// system states none.
  static var name: String {
    // The kernel's command line wins, as it does for systemd.
    let words = Path.text(of: "/proc/cmdline").fields(separatedBy: " ")
    let lines = ["/etc/default/keyboard", "/etc/vconsole.conf"].flatMap {
      Path.text(of: $0).fields(separatedBy: "\n")
    }
    let stated =
      ["vconsole.keymap=", "rd.vconsole.keymap="].map { value(of: $0, in: words) }
      + ["KEYMAP=", "XKBLAYOUT="].map { value(of: $0, in: lines) }
    guard let code = stated.compactMap({ $0 }).first else { return "" }
    // A variant of a layout, such as us-dvorak, must not pass for the layout itself.
    let variant =
      stated.prefix(3).contains { $0 != nil } ? nil : value(of: "XKBVARIANT=", in: lines)
    let plain = ["-nodeadkeys", "-latin1", "-latin9"].reduce(code) { $0.removing(suffix: $1) ?? $0 }
    let name = value(of: plain + "=", in: names.fields(separatedBy: ";")) ?? code
    return (variant.map { "\(name) (\($0))" } ?? name).displayable(limit: 64)
  }

  private static var names: String {
    "us=English (US);gb=English (UK);uk=English (UK);de=Deutsch;ch=Schweiz / Suisse;fr=Français;"
      + "be=Belge;es=Español;it=Italiano;pt=Português;br=Português (Brasil);nl=Nederlands;pl=Polski;"
      + "cz=Čeština;se=Svenska;no=Norsk;dk=Dansk;fi=Suomi;tr=Türkçe;ru=Русский;ua=Українська"
  }

  /// Of a list of layouts, the first is the active one.
  private static func value(of key: String, in lines: [String]) -> String? {
    guard let text = lines.compactMap({ $0.removing(prefix: key) }).last else { return nil }
    let first = String(bytes: text.utf8.prefix { !",#".utf8.contains($0) })
    return first.fields(separatedBy: "\"'").first
  }
}
