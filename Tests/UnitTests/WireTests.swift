import Foundation
import Model
import Testing
import Wire

private func bytes(_ hex: String) -> [UInt8] {
  hex.matches(of: /[0-9a-f]{2}/).map { UInt8($0.0, radix: 16)! }
}

/// The socket's bytes, which a release may add to but never change.
@Suite struct WireTests {
  /// Recorded from the `send` and the `run` of version 1.
  private static let released: [(String, Request)] = [
    ("01 3432252061", .lines(Array("42% a".utf8))),
    ("02 00", .confirm(.read)),
    ("02 01", .confirm(.shown)),
    (
      "03 00 00 0000000000000000 000000000000e03f 000000000000e03f ffffffffffffffff",
      .event(.progress(Position(0.5)))
    ),
    ("03 01 00 0000000000000000 8813000000000000", .event(.amount(5000))),
    ("03 02 01 0100000000000000 6d", .event(.message("m"))),
    ("03 03 01 0100000000000000 54", .event(.title("T"))),
    (
      "03 04 01 0100000000000000 73 000000000000d03f 000000000000e03f 0200000000000000 0400000000000000",
      .event(.enter(Span(step: 2, of: 4)!, "s"))
    ),
    (
      "03 04 00 0000000000000000 000000000000d03f 000000000000e03f 0000000000000000 0000000000000000",
      .event(.enter(Span(from: 0.25, to: 0.5)!))
    ),
    ("03 05 00 0000000000000000", .event(.busy())),
    ("03 06 01 0100000000000000 64", .event(.done("d"))),
    ("03 07 01 0100000000000000 66", .event(.fail("f"))),
    ("03 08 01 0100000000000000 6e 0100000000000000 76", .event(.info(name: "n", text: "v"))),
    ("03 09 01 0200000000000000 2f70", .event(.image(path: "/p"))),
    ("03 0a 01 0100000000000000 6c", .event(.log("l"))),
    ("03 0b 00 0000000000000000", .event(.hide)),
    ("03 0c 00 0000000000000000", .event(.show)),
    ("03 0d 00 0000000000000000", .event(.reset)),
    ("03 0e 00 0000000000000000", .event(.quit)),
    ("03 0f 01 0100000000000000 58", .event(.release(connector: "X"))),
    ("03 10 00 0000000000000000", .event(.commandStarted)),
    ("03 11 00 0000000000000000", .event(.commandSucceeded)),
    (
      "03 12 01 0100000000000000 6d 0300000000000000 01 0100000000000000 65",
      .event(.commandFailed(status: 3, "m", lastLines: ["e"]))
    ),
  ]

  /// Written out from docs/socket.md. 1, 0.5 and 2 are `…f03f`, `…e03f` and `…0040`.
  private static let added: [(String, Request)] = [
    (
      "04 02 02 000000000000f03f 0700000000000000 01 0100000000000000",
      .greeting(Identity(role: .run, process: 7, ancestors: [1]), sentAt: 1)
    ),
    (
      "03 02 01 0100000000000000 6d 0000000000000040 000000000000e03f 01",
      .event(.caption("m"), Request.Stamp(sentAt: 2, age: 0.5))
    ),
    (
      "05 000000000000f0bf 000000000000f0bf 0000000000000000 0000000000000000 0000000000000000 0000000000000000 0000000000000000 00",
      .facts(SharedFacts())
    ),
  ]

  @Test func aRefusalIsReadAsOneLineInBothVersions() {
    let text = Array("a\nb".utf8)
    let version1: [UInt8] = [0] + text
    let version2: [UInt8] = [1, 1, 0, 3, 0, 0, 0, 0, 0, 0, 0] + text
    for bytes in [version1, version2] {
      #expect(Response(bytes[...]) == .confirmed([Refusal(.other, "a b")]))
    }
  }

  @Test(arguments: (released + added).indices) func aRequestIsReadAndWrittenAsItAlwaysWas(
    index: Int
  ) {
    let (hex, request) = (Self.released + Self.added)[index]
    #expect(Request(bytes(hex)[...]) == request)
    #expect(request.bytes == bytes(hex))
  }

  /// A listener of version 1 reads a request as far as it knows it, and skips the rest.
  @Test func anEventWithItsTimeStartsAsTheReleasedOne() {
    for case (let hex, .event(let event, _)) in Self.released {
      let stamped = Request.event(event, Request.Stamp(sentAt: 2, age: 0.5))
      #expect(stamped.bytes.starts(with: bytes(hex)))
    }
  }

  @Test func responsesKeepTheirBytes() {
    let text = "no screen in use is called 'X'"
    #expect(Response([0]) == .confirmed([]))
    #expect(Response(([0] + text.utf8)[...]) == .confirmed([Refusal(.other, text)]))
    #expect(Response.confirmed([]).version1Bytes == [0])
    #expect(Response.confirmed([Refusal(.unknownScreen, text)]).version1Bytes == [0] + text.utf8)
    #expect(
      Response.confirmed([Refusal(.unknownScreen, "x")]).bytes
        == bytes("01 01 02 0100000000000000 78"))
    #expect(Response.welcome(version: 2).bytes == [2, 2])
    #expect(Response.welcome(version: 2).version1Bytes == nil)
    #expect(Response.facts(SharedFacts()).version1Bytes == nil)
  }
}
