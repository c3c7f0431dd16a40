import Formats
import Model
import Plymouth
import Testing
import Wire

private func requests(_ bytes: [UInt8]) -> [PlymouthRequest] {
  var decoder = PlymouthDecoder()
  return bytes.compactMap { decoder.take($0) }
}

@Suite struct PlymouthRequestTests {
  @Test func oneWriteMayHoldSeveralRequests() {
    let bytes = Array("P\0M\u{2}\u{3}hi\0Q\u{2}\u{1}\0Q\u{2}\u{2}\u{1}\0*\u{2}\0Z\0".utf8)
    #expect(
      requests(bytes) == [
        .init(.ping), .init(.showMessage, "hi"), .init(.quit, ""), .init(.quit, "\u{1}"),
        .init(.password), .init(nil),
      ])
  }

  /// systemd writes the length of 300 bytes and their zero as 45.
  @Test func aLengthThatWrappedIsReadOnToItsZero() {
    let text = String(repeating: "a", count: 300)
    #expect(
      requests([85, 2, 45] + text.utf8 + [0, 80, 0]) == [.init(.status, text), .init(.ping)])
  }

  @Test func aLongTextIsCutBetweenCharacters() {
    let bytes = PlymouthRequest(.showMessage, String(repeating: "€", count: 100)).bytes
    #expect(bytes[2] == 253 && requests(bytes)[0].text == String(repeating: "€", count: 84))
  }

  @Test func aDiskCheckMovesTheBarAndGivesItBack() {
    var talk = PlymouthTalk()
    var state = ProgressState()
    func apply(_ events: [Event]) { for event in events { state.apply(event, at: 0) } }
    apply(
      talk.show("Booting") + talk.show("fsckd-cancel-msg:Press Ctrl+C")
        + talk.note(status: "fsckd:1:42,5:On 1 disk: busy"))
    #expect(state.whole.overall == 0.425 && state.whole.message == "On 1 disk: busy\nPress Ctrl+C")
    apply(
      talk.note(status: "a.service") + talk.hide("Other") + talk.note(status: "fsckd:0:100.0:Done"))
    #expect(
      state.whole.status == .busy && state.whole.overall == 0 && state.whole.message == "Booting")
    apply(talk.hide("Booting"))
    #expect(state.whole.message.isEmpty)
  }
}
