import Foundation
import Rig
import Testing

/// Debian's Plymouth and vitrine show each theme on the same screen. Both pictures are kept, in
/// .build/screens.
@Test func anImportedThemeLooksAsItDoesInPlymouth() throws {
  let guest = try Guest(
    "-device VGA", commandLine: "splash plymouth.ignore-serial-consoles plymouth.ignore-udev",
    prepare: """
      cp -a $PROJECT/.build/plymouth/. \(Project.themeKit)/. root
      for name in \(Project.debianThemes.joined(separator: " ")); do
        vitrine import-theme --size 1280x800 -o root/$name root/usr/share/plymouth/themes/$name >$name.conf
        sed "s|$PWD/root||" $name.conf >root/$name/conf
      done
      """)
  try guest.sh("modprobe bochs; mkdir /run/plymouth")
  for name in Project.debianThemes {
    try guest.sh("vitrine --listen --daemon --splash --config /\(name)/conf; vitrine send --wait")
    let ours = try guest.monitor.screen()
    try guest.monitor.keepScreen(as: "\(name)-vitrine")
    try guest.sh(
      """
      vitrine send @quit; await sh -c '! pidof vitrine'
      printf '[Daemon]\\nTheme=\(name)\\nShowDelay=0\\n' >/etc/plymouth/plymouthd.conf; plymouthd; plymouth show-splash
      """)
    // The two are at different points of their motion, and a theme's own bar is gone. spacefun's
    // stars are placed at random.
    let share = name == "spacefun" ? 100 : 250
    try eventually("Plymouth's \(name) to look like ours") {
      try guest.monitor.screen().differences(from: ours, tolerance: 24) < 1280 * 800 / share
    }
    try guest.monitor.keepScreen(as: "\(name)-plymouth")
    try guest.sh("plymouth quit; await sh -c '! pidof plymouthd'")
  }
}
