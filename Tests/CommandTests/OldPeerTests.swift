import Foundation
import Rig
import Testing

/// The real program against peers that speak version 1 of the socket, byte for byte.
@Suite struct OldPeerTests {
  let box: Sandbox
  private let noText: [UInt8] = [0, 0, 0, 0, 0, 0, 0, 0, 0]

  init() throws { box = try Sandbox() }

  @Test func anOldClientIsSentOneAnswerAndNothingElse() throws {
    try box.sh("vitrine --listen --daemon --output png:a.png --size 320x240")
    let client = try Channel(connectingTo: box.path + "/fifo.socket", packets: true)
    // commandStarted, two lines and `@fail`, and then a wait until that is shown.
    for packet in [[3, 16] + noText, [1] + "42% a\n@release X".utf8, [3, 7] + noText, [2, 1]] {
      client.send(packet)
    }
    #expect(try client.readPacket() == [0] + "no screen in use is called 'X'".utf8)
    #expect(try box.picture("a.png") == box.render("42% a\n@fail", "--size 320x240"))
    client.send([2, 0])
    #expect(try client.readPacket() == [0])
  }

  /// The old listener skips requests that it does not know, and answers only `confirm`.
  @Test(
    arguments: [
      ("vitrine send --strict --wait '42% a' @done", [[1, 52], [3, 6]], 1),
      ("vitrine run --step 1/2 -- true", [[3, 16], [3, 4], [3, 17]], 0),
    ] as [(String, [[UInt8]], Int32)])
  func anOldListenerUnderstandsANewClient(command: String, starts: [[UInt8]], status: Int32) throws
  {
    let listener = try Channel(listeningAt: box.path + "/fifo.socket", packets: true)
    let job = try box.start(command)
    let client = try listener.accept()
    var known: [[UInt8]] = []
    while let packet = try? client.readPacket() {
      if packet[0] == 2 { client.send([0] + "no room".utf8) }
      if packet[0] == 1 || packet[0] == 3 { known.append(Array(packet.prefix(2))) }
    }
    #expect(known == starts)
    #expect(try job.wait().status == status)
    // Only `send` is sure to wait for the answer.
    #expect(status == 0 || job.errors == "vitrine: no room\n")
  }
}
