import Foundation
import Rig
import Testing

@Suite struct ListenerTests {
  let box: Sandbox
  let listen = "vitrine --listen --output png:a.png --size 320x240 --set text.estimate=no"

  init() throws { box = try Sandbox() }

  private func expectScreen(_ input: String, _ flags: String = "") throws {
    #expect(try box.picture("a.png") == box.render(input, "--size 320x240 " + flags))
  }

  @Test func aScriptsCommandsAllFeedIt() throws {
    try box.sh(
      "\(listen) --daemon --title T; vitrine send '@info A: b' '@step 1/2'; echo 50 | vitrine --message M; vitrine send --wait"
    )
    try expectScreen("@title T\n@info A: b\n@step 1/2\n50% M")
    try box.sh("vitrine run -- true; vitrine send --wait")
    try expectScreen("@title T\n@info A: b\n@step 1/2\n100% M")
    try box.sh(
      "vitrine run -- false || :; vitrine run --step 2/2 -- true; printf @done >fifo; vitrine send --wait"
    )
    try expectScreen("@title T\n@info A: b\n@done")
    try box.sh("vitrine send @quit; test ! -e fifo; test ! -e fifo.socket; vitrine send @quit")
    #expect(try box.run("vitrine send --strict 5").status == 1)
  }

  @Test func aThousandWritersLeaveTheLastValueAndNoBusyLoop() throws {
    try box.sh(
      """
      \(listen) & await test -p fifo
      for i in $(seq 1000); do echo $i/2000 >fifo; done
      rests $! $(pgrep -P $!)
      """)
    try expectScreen("50")
  }

  @Test func concurrentWritersDoNotMix() throws {
    try box.sh(
      """
      \(listen) --daemon --log 2
      for w in a b c d; do (for i in $(seq 50); do echo "@info $w: $i" >fifo; vitrine send "@info $w: $i"; done) & done; wait
      vitrine send --wait '@info a' '@info b' '@info c' '@info d'
      """)
    // If two writers' bytes were mixed into one line, that line would show in the log.
    try expectScreen("", "--log 2")
  }

  @Test func theDaemonDetachesAndPinsNothing() throws {
    try box.sh(
      "mkdir d; cp /usr/share/fonts/truetype/noto/NotoSans-Regular.ttf d/f; convert rose: d/l.png")
    let state = try box.sh(
      """
      (cd d; vitrine --listen --daemon --output png:$SANDBOX/a.png --set text.font=f --set logo.image=l.png <f 7<f)
      vitrine send --wait 5
      for p in $(pgrep -f "png:$SANDBOX/a[.]png"); do ps -o sid= -p $p | grep -vxq " *$(ps -o sid= -p $$ | xargs)"; ls -l /proc/$p/fd /proc/$p/cwd; cat /proc/$p/maps; done
      stat -c %a fifo fifo.socket
      """)
    #expect(
      !state.contains(box.path + "/d") && state.contains("cwd -> /\n")
        && state.hasSuffix("600\n600"))
  }

  @Test func systemdIsToldWhenItIsReady() throws {
    try box.write(
      "manager.py",
      """
      import socket
      server = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
      server.bind("notify")
      print(server.recv(100).decode())
      """)
    let manager = try box.start("python3 manager.py")
    try box.start("await test -S notify; NOTIFY_SOCKET=$PWD/notify \(listen)")
    #expect(try manager.wait().lines == ["READY=1"])
    try box.sh("vitrine send --strict 5")
  }

  @Test func aSecondIsRefusedAndOneAfterAKillStarts() throws {
    let result = try box.run(
      "\(listen) & await test -p fifo; vitrine send --wait 5; \(listen); echo $?; kill -9 $!; wait; \(listen) --daemon --group $(id -gn); stat -c %a fifo"
    )
    #expect(result.lines == ["2", "660"] && result.errors.contains("already listening"))
  }

  @Test(arguments: [
    ("touch x; ln -s x fifo", "symbolic link"), ("echo keep >fifo", "not a FIFO"),
    ("ln -s x fifo.socket", "symbolic link"),
  ])
  func somethingElseAtThePathIsRefused(make: String, cause: String) throws {
    let result = try box.run("\(make); \(listen)")
    #expect(result.status == 2 && result.errors.contains(cause))
  }

  @Test func aStoppedOrDeadListenerHoldsNobodyUp() throws {
    let result = try box.run(
      """
      \(listen) & await test -p fifo; listener=$!; kill -STOP $listener
      vitrine send 10; echo $?
      vitrine send --timeout 0.2 --strict --wait 20; echo $?
      seq 300000 | sed 's/^/@title /' | vitrine; echo $?
      (seq 300000; kill -9 $listener; seq 300000; echo $? >status) | vitrine; cat status
      """)
    #expect(result.lines == ["0", "1", "0", "0"] && result.errors.contains("did not answer"))
  }

  @Test func stalledAndSurplusClientsAreTurnedAwayAndOthersServed() throws {
    try box.sh("\(listen) --daemon")
    let idle = try (0..<70).map { _ in
      try Channel(connectingTo: box.path + "/fifo.socket", packets: true)
    }
    idle[69].send([3, 0, 1, 255, 255, 255, 255, 255, 255, 255, 127])
    try box.sh("vitrine send --strict --wait 30")
    try expectScreen("30")
    #expect(try idle[0].read(until: " clients").contains("more than 64"))
  }

  @Test func aLineThatCannotBeTakenIsReported() throws {
    try box.sh(
      "\(listen) --daemon; printf '@info %s: a\\n' $(seq 16) | vitrine")
    #expect(try box.run("vitrine send --wait '@info 17: a'").errors.contains("16 rows"))
    #expect(try box.run("vitrine send '@stepp 1/2'").errors.contains("not a line"))
  }

  @Test func theLogShowsTheLastLinesThatWereNotProgress() throws {
    #expect(try box.render("a\nb\n10\nc\n20", "--log 2") == box.render("b\nc\n20", "--log 2"))
    #expect(try box.render("b\nc\n20", "--log 2") != box.render("a\nc\n20", "--log 2"))
  }

  /// Each `sh` block of the page is run as it stands, after the set-up in the comment above it.
  @Test(
    arguments: recipes(in: "docs/scripting.md") + recipes(in: "docs/storage.md")
      + recipes(in: "Tests/Released/0.1.0/recipes.md")
      + recipes(in: "Tests/Released/0.2.0/recipes.md"))
  func recipe(recipe: [String]) throws {
    try box.write("recipe", recipe[2])
    // Wherever a recipe would open the display, it finds this listener instead.
    let shim =
      "vitrine() { if [ \"$1\" = --listen ]; then command vitrine \"$@\" --output none; else command vitrine \"$@\"; fi; }"
    let own = recipe[2].contains("--listen") ? "" : "\(listen) --daemon"
    let result = try box.run(
      "head -c 2000000 /dev/urandom >os.img; xz -k0 os.img; TARGET=target\n\(shim)\n\(own)\n\(recipe[1])\n. ./recipe"
    )
    #expect(String(result.status) == recipe[0], "\(result.errors)")
    if recipe[0] == "0" && recipe[2].contains("$TARGET") {
      // e2fsck notes its visit in the superblock.
      try box.sh("cmp -i 2048 os.img target")
    }
  }
}

/// Status, set-up and text, from `<!-- exits STATUS after: SET-UP -->` lines above each block.
private func recipes(in path: String) -> [[String]] {
  let page =
    (try? String(contentsOfFile: Project.root + "/" + path, encoding: .utf8))
    ?? "```sh\n```"
  let pieces = page.components(separatedBy: "```sh\n")
  return zip(pieces, pieces.dropFirst()).flatMap { before, block -> [[String]] in
    let text = block.components(separatedBy: "```")[0]
    let cases = before.matches(of: /<!-- exits (\d+) after: (.*) -->/).map {
      [String($0.1), String($0.2), text]
    }
    return cases.isEmpty ? [["a comment that says how to test it", ":", text]] : cases
  }
}
