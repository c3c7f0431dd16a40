import Foundation

/// QEMU's control socket. Start QEMU with `-qmp unix:qmp,server=on,wait=off` in the sandbox.
public final class Monitor {
  private let sandbox: Sandbox
  private let channel: Channel

  public init(in sandbox: Sandbox) throws {
    self.sandbox = sandbox
    channel = try Channel(connectingTo: sandbox.path + "/qmp")
    try execute("qmp_capabilities")
  }

  private func execute(_ command: String, _ arguments: [String: Any] = [:]) throws {
    channel.send(
      try JSONSerialization.data(withJSONObject: ["execute": command, "arguments": arguments]))
    while true {
      let line = try channel.read(until: "\n")
      if line.hasPrefix("{\"error\"") { throw RigError(line) }
      if line.hasPrefix("{\"return\"") { return }
    }
  }

  /// What the named display device shows, or the first one if none is named.
  public func screen(_ device: String? = nil) throws -> Picture {
    var arguments = ["filename": sandbox.path + "/screen.ppm"]
    arguments["device"] = device
    try execute("screendump", arguments)
    return try Picture(ppm: sandbox.read("screen.ppm"))
  }

  /// Presses and releases a key, or several such as `ctrl+c`.
  public func press(_ keys: String) throws {
    let codes = keys.split(separator: "+").map { ["type": "qcode", "data": String($0)] }
    try execute("send-key", ["keys": codes, "hold-time": 1])
  }

  /// Holds a key down, or lets it go.
  public func set(key: String, isDown: Bool) throws {
    let data: [String: Any] = ["down": isDown, "key": ["type": "qcode", "data": key]]
    try execute("input-send-event", ["events": [["type": "key", "data": data]]])
  }

  /// Clicks with a tablet, at shares of the screen's width and height.
  public func click(x: Double, y: Double) throws {
    let motion = [("x", x), ("y", y)].map {
      ["type": "abs", "data": ["axis": $0, "value": Int($1 * 32767)]] as [String: Any]
    }
    try execute("input-send-event", ["events": motion])
    for isDown in [true, false] {
      let data: [String: Any] = ["down": isDown, "button": "left"]
      try execute("input-send-event", ["events": [["type": "btn", "data": data]]])
    }
  }

  /// Waits until the guest has gone to sleep, and wakes it.
  public func wakeFromSuspend() throws {
    // QEMU refuses the command while the guest is awake.
    try eventually("the guest's sleep") { (try? execute("system_wakeup")) != nil }
  }

  /// Saves the screen as .build/screens/NAME.png, for a person to look at.
  public func keepScreen(as name: String) throws {
    _ = try screen()
    try sandbox.sh(
      "mkdir -p $PROJECT/.build/screens; convert screen.ppm $PROJECT/.build/screens/\(name).png")
  }

  /// Waits until the screen shows `wanted`, apart from at most `spare` pixels.
  public func expect(
    _ wanted: Picture, on device: String? = nil, tolerance: Int = 0, except spare: Int = 0,
    within limit: Double = 60, line: Int = #line
  ) throws {
    do {
      try eventually("the expected picture of line \(line)", within: limit) {
        try screen(device).differences(from: wanted, tolerance: tolerance) <= spare
      }
    } catch {
      throw RigError("\(error); \(wanted.keepForInspection(beside: try screen(device)))")
    }
  }
}
