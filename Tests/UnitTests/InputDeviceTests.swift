import CSystem
import Model
import Prompts
import Testing

@testable import PromptMachine

private func device(_ keys: [Int32], _ name: String = "", place: String = "", axes: [Int32] = [])
  -> DeviceFacts
{
  var facts = DeviceFacts()
  facts.keys = keys
  facts.name = name
  facts.place = place
  facts.axes = axes
  return facts
}

@Suite struct InputDeviceTests {
  @Test func onlyWhatAPersonCanPressIsAButton() {
    let others = [
      device([KEY_CAMERA]), device([KEY_WAKEUP]), device([KEY_POWER]),
      device([BTN_0, BTN_1], place: "ALSA"),
      device([BTN_0], "rk809 Headphone Jack"),
      device([KEY_PLAYPAUSE, KEY_VOLUMEUP, KEY_VOLUMEDOWN]),
    ]
    let roles = DeviceRole.roles(of: [device([BTN_0])] + others, usesButtons: true)
    #expect(roles.map { $0 == .buttons } == [true] + others.map { _ in false })
    let phone = [device([KEY_VOLUMEUP, KEY_VOLUMEDOWN]), device([KEY_POWER])]
    #expect(DeviceRole.roles(of: phone, usesButtons: true) == [.buttons, .buttons])
    #expect(DeviceRole(device([BTN_SOUTH, BTN_EAST], axes: [ABS_X, ABS_Y, ABS_HAT0X])) == .pad)
  }

  /// Each report is a list of "TYPE CODE VALUE". The first finger is at a quarter of the width.
  @Test(arguments: [
    ["1 330 1 3 53 25 3 54 0 3 57 0 0 2 0", "1 330 0 0 2 0"],
    ["3 53 25 3 54 0 0 2 0", "3 53 25 3 54 0 0 2 0 3 53 90 3 54 9 0 2 0", "0 2 0"],
    ["3 48 9 3 53 25 3 54 0 0 2 0", "3 48 0 3 53 25 3 54 0 0 2 0"],
    ["1 330 1 3 48 0 3 53 25 3 54 0 0 2 0", "1 330 0"],
  ])
  func protocolAHasOneDownAndOneLift(reports: [String]) {
    let axis = ContactTracker.Axis(minimum: 0, maximum: 100, values: [0])
    var tracker = ContactTracker(
      single: nil, multiple: (axis, axis), slot: nil, isFinger: true, calibration: [])
    for (index, report) in reports.enumerated() {
      let numbers = report.split(separator: " ").map { Int32($0)! }
      for at in stride(from: 0, to: numbers.count, by: 3) {
        _ = tracker.take(type: numbers[at], code: numbers[at + 1], value: numbers[at + 2])
      }
      let wanted = PointerReport(
        .to(Spot(0.25, 0)), isDown: index < reports.count - 1, isFinger: true)
      #expect(tracker.take(type: EV_SYN, code: SYN_REPORT, value: 0) == wanted)
    }
  }
}
