import Formats
import Model
import System
import Wire

/// Turns the packets of one client into envelopes, whether they come over the socket or in a letter.
final class Correspondent {
  /// The client's greeting, or nil if it has sent none.
  private(set) var greeting: Greeting?
  private(set) var sender: Inbox.Sender
  /// The decoder is made only when the first lines come, since most clients send events.
  private var decoder: Decoder?
  private var decoded = Decoded()

  /// Collects the decoder's results. This is a class because it is shared with the closures through
  /// which the decoder reports directives and refused lines.
  private final class Decoded {
    var contents: [Envelope.Content] = []
  }

  init(_ sender: Inbox.Sender) { self.sender = sender }

  var id: JobID { sender.id }

  /// Reads one packet. What is wrong with it goes into `inbox` as a refusal.
  func request(in packet: ArraySlice<UInt8>, refusingInto inbox: inout Inbox) -> Request? {
    var wire = WireReader(packet)
    do throws(Failure) {
      guard !packet.isEmpty else { throw Failure("a packet is empty") }
      guard packet.count <= Limits.packetBytes else {
        throw Failure("a packet is longer than \(Limits.packetBytes) bytes, and is left out")
      }
      let request = try Request(from: &wire, isFromFeeder: greeting?.job != nil)
      if case .greeting = request, greeting != nil { throw Failure("a client has greeted twice") }
      if let complaint = wire.complaint { inbox.add(.refusal(complaint), from: sender) }
      return request
    } catch {
      inbox.add(.refusal(error.message), from: sender)
      return nil
    }
  }

  func add(_ request: Request, passing file: File?, to inbox: inout Inbox, at now: Seconds) {
    if case .greeting(let greeting) = request { self.greeting = greeting }
    inbox.add(request, passing: file, from: &sender, at: now)
  }

  /// Adds all of a letter. Only what was said of the work counts.
  func read(letter: [ArraySlice<UInt8>], into inbox: inout Inbox, at now: Seconds) {
    for packet in letter {
      guard let request = request(in: packet, refusingInto: &inbox) else { continue }
      switch request {
      case .greeting(var greeting):
        // It cannot be told who has left a letter.
        greeting.identity.paths = JobPaths()
        add(.greeting(greeting), passing: nil, to: &inbox, at: now)
      case .event, .lines: add(request, passing: nil, to: &inbox, at: now)
      case .confirm, .directive, .status, .screenshot: break
      }
    }
  }

  /// Decodes a packet of whole lines.
  func decode(_ lines: [UInt8], makeDecoder: Listener.MakeDecoder, showsLog: Bool) -> [Envelope
    .Content]
  {
    // The closures capture this object and not the client, which the decoder must not keep alive.
    let decoded = decoded
    if decoder == nil {
      decoder = makeDecoder(false) { decoded.contents.append(.refusal($0)) }
      decoder?.obey = { decoded.contents.append(.directive($0)) }
    }
    decoder?.feed(lines[...]) { decoded.contents.append(.event($0)) }
    decoder?.endLine { decoded.contents.append(.event($0)) }
    if let line = decoder?.takeOtherLine(), !showsLog {
      decoded.contents.append(.refusal(OneLine.complaint(about: line)))
    }
    let contents = decoded.contents
    decoded.contents = []
    return contents
  }
}
