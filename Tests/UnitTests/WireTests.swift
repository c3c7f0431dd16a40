import Foundation
import Model
import Testing
import Wire

private func bytes(_ hex: String) -> [UInt8] {
  hex.matches(of: /[0-9a-f]{2}/).map { UInt8($0.0, radix: 16)! }
}

/// The socket's public bytes, which a release may add to but never change.
@Suite struct WireTests {
  /// Written out from docs/socket.md.
  nonisolated(unsafe) private static let released: [(String, Request)] = [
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
    ("03 09 01 0200000000000000 2f70", .event(.label(.image, "/p"))),
    ("03 0a 01 0100000000000000 6c", .event(.log("l"))),
    ("03 0b 00 0000000000000000", .event(.visibility(isHidden: true))),
    ("03 0c 00 0000000000000000", .event(.visibility(isHidden: false))),
    ("03 0d 00 0000000000000000", .event(.reset)),
    ("03 0e 00 0000000000000000", .directive(.quit)),
    ("03 0f 01 0100000000000000 58", .directive(.release(connector: "X"))),
    ("03 10 00 0000000000000000", .event(.commandStarted)),
    ("03 11 00 0000000000000000", .event(.work(.commandSucceeded, nil))),
    (
      "03 12 01 0100000000000000 6d 0300000000000000 01 0100000000000000 65",
      .event(.work(.commandFailed(status: 3, lastLines: ["e"]), "m"))
    ),
    ("03 13 01 0100000000000000 71", .event(.label(.qrCode, "q"))),
    ("03 14 01 0100000000000000 41 0100000000000000 61", .event(.selectTask(id: "a", name: "A"))),
    (
      "03 15 01 0100000000000000 61 16 01 0100000000000000 41 0000000000000040",
      .event(.plan(id: "a", weight: 2, name: "A"))
    ),
    ("03 15 01 0100000000000000 61 17 00 0000000000000000", .event(.begin(id: "a", name: nil))),
    ("03 15 01 0100000000000000 61 18 00 0000000000000000", .event(.row(id: "a", .skip, nil))),
    ("06 01", .status(.afterChange)),
    ("07 0200000000000000 0300000000000000", .screenshot(width: 2, height: 3)),
  ]

  @Test(arguments: released.indices) func aRequestIsReadAndWrittenAsItAlwaysWas(index: Int) {
    let (hex, request) = Self.released[index]
    #expect(Request(bytes(hex)) == request)
    #expect(request.bytes == bytes(hex))
  }

  @Test func aQuestionAndItsOutcomeKeepTheirBytes() throws {
    let written = bytes(
      "08 02 0100000000000000 51 0100000000000000 44 02 0100000000000000 61 00 0100000000000000 62 01"
        + "0000000000000000 00 0000000000000000 0000000000000040 01 00 00 01")
    var choices = Choices([Choice("a"), Choice("b")], preset: 0)
    choices.all[1].isDestructive = true
    var question = Question(.choice(choices), "Q")
    question.detail = "D"
    question.timeout = 2
    question.terminals = .askers
    question.isRetry = true
    guard case .whole(let read) = try AskRequest(written[...]) else { throw CancellationError() }
    #expect(read == question && AskRequest.whole(question).bytes == written)
    #expect(Answer.chosen(1).head == [6, 0, 1])
  }

  @Test func bytesAfterAnEventArePassedOver() {
    for case (let hex, .event(let event, _)) in Self.released {
      #expect(Request(bytes(hex) + [1, 2, 3]) == .event(event))
    }
  }

  @Test func aConfirmationIsOneByteAndItsRefusalsOnOneLine() {
    #expect(Response.confirmed(refusals: "").bytes == [0])
    #expect(Response.confirmed(refusals: "a\nb").bytes == [0] + "a b".utf8)
  }
}
