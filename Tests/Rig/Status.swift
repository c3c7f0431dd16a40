import Foundation

/// A line of `vitrine status` or `vitrine parse`.
public struct Status: Decodable, Equatable {
  public struct Row: Decodable, Equatable {
    public let id: String
    public let state: String
    public let value: Double?
    public let cause: String?
    public let exitStatus: Int?
    public let lastLines: [String]?
    public let seconds: Double?
    public let attempts: Int?
  }

  public let state: String
  public let overall: Double
  public let title: String
  public let message: String
  public let cause: String?
  public let exitStatus: Int?
  public let lastLines: [String]?
  public let bytes: Int?
  public let secondsLeft: Int?
  public let info: [String: String]?
  public let qr: String?
  public let delay: String?
  public let hidden: Bool?
  public let tasks: [Row]?

  public init(_ line: String) throws {
    let decoder = JSONDecoder()
    decoder.keyDecodingStrategy = .convertFromSnakeCase
    self = try decoder.decode(Status.self, from: Data(line.utf8))
  }

  /// Each row as its ID and its state, such as "write failed".
  public var rows: [String] { (tasks ?? []).map { "\($0.id) \($0.state)" } }
}

extension Sandbox {
  /// The state of the sandbox's listener.
  public func status() throws -> Status { try Status(sh("vitrine status")) }

  /// The states in a file that has one on each line.
  public func statuses(in name: String) throws -> [Status] {
    try String(decoding: read(name), as: UTF8.self).split(separator: "\n").map {
      try Status(String($0))
    }
  }
}
