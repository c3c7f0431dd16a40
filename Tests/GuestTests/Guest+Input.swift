import Foundation
import Rig

extension Guest {
  /// Makes a guest with a screen and the tools of Tests/Support.
  convenience init(
    withInput devices: String = "", screen: String = "VGA,xres=800,yres=480",
    driver: String = "bochs", programs: [String] = []
  ) throws {
    try self.init(
      "-device \(screen) " + devices, programs: programs,
      prepare:
        "for name in fake-input find-in-memory set-keyboard; do cc -static -o root/bin/$name $PROJECT/Tests/Support/$name.c; done"
    )
    try sh("modprobe -a \(driver) evdev uinput virtio_pci virtio_input")
  }

  /// Starts `vitrine ask` with the question Q, and waits until it takes input.
  func ask(_ flags: String) throws {
    try sh(
      "rm -f status; (s=0; vitrine ask \(flags) Q >answer 2>errors || s=$?; echo $s >status) & asked Q"
    )
  }

  /// Waits for the end of `ask`, and returns its exit status and its output.
  func answer() throws -> String {
    try sh("await test -s status; echo $(cat status answer)")
  }

  /// Makes a device through uinput, whose events are to be written to the FIFO `events`.
  func plug(_ device: String) throws {
    try sh(
      """
      rm -f events; mkfifo events; before=$(ls /dev/input | wc -l)
      fake-input \(device) <>events >/dev/null 2>&1 & echo $! >device
      has_come() { [ $(ls /dev/input | wc -l) -gt $before ]; }; await has_come
      """)
  }

  func unplug() throws { try sh("kill $(cat device); ends $(cat device)") }

  /// Has a scanner, which is a keyboard of its own, send these keys with no pause between them.
  func scan(_ text: String) throws {
    let codes = Array("  1234567890-= \tQWERTYUIOP[]\n ASDFGHJKL;'` \\ZXCVBNM")
    let events = text.map { codes.firstIndex(of: $0)! }.map { "1 \($0) 1 0 0 0 1 \($0) 0 0 0 0" }
    try sh("echo \(events.joined(separator: " ")) | fake-input buttons $(seq 88)")
  }
}
