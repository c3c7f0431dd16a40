import Foundation
import Rig
import Testing

/// A program that speaks the bytes of docs/socket.md, and never greets.
@Suite struct SocketTests {
  let box: Sandbox
  let client: Channel

  init() throws {
    box = try Sandbox()
    try box.sh("vitrine --listen --daemon --output none")
    client = try Channel(connectingTo: box.path + "/fifo.socket", packets: true)
  }

  private static func text(_ text: String) -> [UInt8] {
    withUnsafeBytes(of: Int64(text.utf8.count).littleEndian, Array.init) + text.utf8
  }

  /// Asks for a confirmation, and returns its refusals.
  private func refusals() throws -> String {
    client.send([2, 0])
    let packet = try client.readPacket()
    #expect(packet.first == 0)
    return String(decoding: packet.dropFirst(), as: UTF8.self)
  }

  @Test func itsEventsReachTheirRows() throws {
    client.send([3, 3, 1] + Self.text("T"))
    client.send([3, 21, 1] + Self.text("a") + [7, 1] + Self.text("No"))
    client.send([3, 20, 0] + Self.text("") + Self.text("b"))
    client.send([3, 6, 0] + Self.text("") + [9, 9, 9])
    #expect(try refusals() == "")
    let status = try box.status()
    #expect(status.title == "T" && status.rows == ["a failed", "b done"] && status.cause == "No")
  }

  @Test(arguments: [
    ([99], "no request 99"), ([3, 99, 0] + text(""), "no event 99"), ([3, 0, 1], "shorter"),
    ([1] + [UInt8](repeating: 48, count: 20000), "16384"),
    ([3, 19, 1] + text(String(repeating: "x", count: 1001)), "@qr"),
    ([3, 21, 1] + text(String(repeating: "x", count: 65)) + [6, 0] + text(""), "64 bytes"),
  ])
  func whatIsDroppedIsRefused(packet: [UInt8], cause: String) throws {
    client.send(packet)
    #expect(try refusals().contains(cause))
    client.send([1] + "40".utf8)
    #expect(try refusals() == "" && box.status().overall == 0.4)
  }

  @Test func aReaderThatStallsHoldsUpNoOtherScreenshot() throws {
    try box.sh("convert -size 900x900 xc: +noise Random n.png; vitrine send '@image n.png'")
    let side = withUnsafeBytes(of: Int64(4000).littleEndian, Array.init)
    client.send([7] + side + side)
    #expect(try client.readPacket().first == 5)
    try box.sh("vitrine screenshot --timeout 20 --size 64x64 -o small.png")
    #expect(try box.picture("small.png").width == 64)
  }

  @Test func aLongSendLosesNoFailure() throws {
    try box.sh("vitrine send $(seq 0 0.02 40) '@fail Bad' $(seq 41 0.02 100)")
    let status = try box.status()
    #expect(status.cause == "Bad" && status.overall == 0.4)
  }
}
