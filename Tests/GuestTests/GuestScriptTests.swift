import Foundation
import Rig
import Testing

/// What a script needs of the kernel: a picture that stays, and runs in other namespaces.
@Suite struct GuestScriptTests {
  @Test(arguments: [("VGA,xres=640,yres=480", "bochs"), ("cirrus-vga", "cirrusfb")])
  func aFailureStaysWhenRunHasReturnedAndHoldsNothing(device: String, module: String) throws {
    let guest = try Guest("-device " + device, programs: ["fbset"])
    try guest.sh("modprobe \(module); await test -e /dev/fb0")
    if module == "cirrusfb" { try guest.sh("fbset -g 640 480 640 480 24") }
    let console = try guest.markConsole()
    try guest.host.sh("vitrine run --output png:failed.png --size 640x480 -- false || :")
    let failed = try guest.host.picture("failed.png")

    // `cat` would wait for anything that kept the stream, and `umount` fail for the folder.
    try guest.sh(
      "mkdir m; mount -t tmpfs m m; (cd m; vitrine run -- false 2>&1 || :) | cat; umount m")
    #expect(try guest.monitor.screen() == failed)
    try guest.expectConsole(console)

    // The next program gets the display at once, and keeps it when the ten seconds are over.
    try guest.sh(
      """
      vitrine run -- false || :; behind=$(pidof vitrine)
      vitrine --listen --daemon --require-display \(still); vitrine send --wait 40; ends $behind
      """)
    try guest.expect("40", "--size 640x480")
    try guest.quit()
    try guest.expectConsole(console)

    #expect(try guest.sh("vitrine run --hold-failed 0 -- false || pidof vitrine || :") == "")
    try guest.expectConsole(console)

    // So does a program that knows nothing of terminals, and has drawn and gone.
    guard module == "cirrusfb" else { return }
    try guest.sh(
      """
      vitrine run -- false || :; behind=$(pidof vitrine); printf '\\033[?25l' >/dev/tty1
      tr '\\0' '\\377' </dev/zero | head -c $((640 * 480 * 3)) >/dev/fb0; ends $behind
      """)
    #expect(try guest.monitor.screen() == guest.host.picture("-size 640x480 xc:white"))
  }

  @Test func aRunKnowsItsAncestorsInAContainerAndWithoutProc() throws {
    let guest = try Guest("")
    for inner in ["unshare -pf", "unshare -pfm --mount-proc", "unshare -m sh /tmp/hide"] {
      let states = try guest.sh(
        """
        echo 'umount -l /proc; "$@"' >hide; vitrine --listen --daemon --output none
        setsid vitrine run -- sh -c '
          \(inner) vitrine run -- false; \(inner) vitrine run -- true; vitrine status' &
        wait $!; vitrine status; vitrine send @quit
        """
      ).split(separator: "\n").map { try Status(String($0)).state }
      #expect(states == ["running", "done"], "\(inner)")
    }
  }

  @Test func aScriptMayUnmountRunChangeRootAndBecomeAnotherUser() throws {
    let guest = try Guest("")
    let output = try guest.sh(
      """
      echo 'app:x:7:7::/:/bin/sh' >/etc/passwd; mkdir -p new/dev; cp -a /bin /usr /lib /lib64 new
      vitrine run --output none --group 7 -- sh -ec '
        umount /run; mount --bind /dev new/dev; chroot new vitrine run --task a -- true; umount new/dev
        su app -c "vitrine run --task b -- true"; vitrine status'
      vitrine run --output none -- su app -c 'vitrine run -- true' 2>errors
      grep -q 'cannot reach the listener.*Permission denied' errors; ! ls -d /dev/.vitrine* 2>/dev/null
      """)
    #expect(try Status(output).rows == ["a done", "b done"])
  }

  /// This kernel tells the status of a process that has been collected only to root.
  @Test(arguments: [("root", ["failed", "done"]), ("app", ["running", "running"])])
  func anOldKernelNeverGivesDoneForAScriptThatMayHaveFailed(user: String, states: [String]) throws {
    let guest = try Guest("")
    let lines = try guest.sh(
      """
      printf '%s::/:/bin/sh\\n' root:x:0:0 app:x:7:7 >/etc/passwd; chmod 777 /tmp; export VITRINE_FIFO=/tmp/fifo
      su \(user) -c 'vitrine --listen --daemon --output none'; listener=$(pidof vitrine | tr ' ' '\\n' | sort -n | head -n 1)
      for status in 3 0; do
        su \(user) -c "vitrine run -- true; vitrine status >/dev/null; kill -STOP $listener; exit $status" || :
        kill -CONT $listener; rests $listener; vitrine status
      done
      """)
    #expect(try lines.split(separator: "\n").map { try Status(String($0)).state } == states)
  }

  @Test func theEndOfAScriptInAContainerShowsDone() throws {
    let guest = try Guest("")
    let line = try guest.sh(
      """
      vitrine --listen --daemon --output none
      unshare -pfm --mount-proc setsid sh -c 'vitrine run -- true; vitrine status; :'
      is_done() { vitrine status | grep -q '"done"'; }; await is_done
      """)
    #expect(try Status(line).state == "running")
  }
}
