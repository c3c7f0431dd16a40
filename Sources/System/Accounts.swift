/// The names of users and groups. The files are read here, because the static binary has no name service.
package enum Accounts {
  /// The ID of a group that is given by its name or its number.
  package static func group(_ name: String) throws(Failure) -> UInt32 {
    guard let id = id(of: name, in: "/etc/group") else {
      throw Failure("there is no group '\(name)'")
    }
    return id
  }

  /// The ID of a user who is given by name or by number, or nil if there is none.
  package static func user(_ name: String) -> UInt32? { id(of: name, in: "/etc/passwd") }

  private static func id(of name: String, in path: String) -> UInt32? {
    let entry = Path.text(of: path).fields(separatedBy: "\n").first {
      $0.starts(withText: name + ":")
    }
    // An entry starts with NAME:PASSWORD:ID:.
    let number = entry?.cut(at: ":")?.after.cut(at: ":")?.after.cut(at: ":")?.before
    return UInt32(number ?? name)
  }
}
