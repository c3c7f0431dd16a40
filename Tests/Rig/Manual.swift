import Foundation

/// One section of the manual, so that a test can run its recipe as it stands.
public struct Manual {
  public let text: String

  public init(page: String, section: String) throws {
    let whole = try String(contentsOfFile: "\(Project.root)/docs/\(page).md", encoding: .utf8)
    guard let text = whole.components(separatedBy: "\n## ").first(where: { $0.hasPrefix(section) })
    else { throw RigError("\(page).md has no section \(section)") }
    self.text = text
  }

  /// The section's first block of shell commands.
  public var recipe: String {
    text.components(separatedBy: "```sh\n")[1].components(separatedBy: "```")[0]
  }
}
