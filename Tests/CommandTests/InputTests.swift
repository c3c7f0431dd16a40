import Foundation
import Rig
import Testing

@Suite struct InputTests {
  let box: Sandbox

  init() throws { box = try Sandbox() }

  @Test func inputWithNothingUnderstoodGetsOneHint() throws {
    for command in ["parse", "--output none"] {
      let result = try box.run("printf '35 Mounting\\n40 Copying\\n' | vitrine \(command)")
      #expect(result.status == 0 && result.errors.count { $0 == "\n" } == 1)
      #expect(result.errors.contains("'35 Mounting'") && result.errors.contains("35% Mounting"))
      #expect(try box.run("printf 'Hello\\n35\\n' | vitrine \(command)").errors == "")
      #expect(try box.run("echo Hello | vitrine \(command) --log 3").errors == "")
    }
  }

  @Test func aPatternFromAFlagOrFromTheSettings() throws {
    try box.write("a.conf", "[input]\npattern = ([0-9]+) of ([0-9]+) # files\n")
    for flags in ["--pattern '([0-9]+) of ([0-9]+)'", "--config a.conf"] {
      #expect(try box.sh("echo 'file 3 of 8' | vitrine parse \(flags)").contains(#""value":0.375"#))
      try box.run(
        "vitrine run \(flags) --output png:a.png --size 320x240 -- sh -c 'echo 3 of 8; exit 1'")
      let wanted = try box.picture("a.png")
      try box.run(
        "vitrine run --format lines --output png:a.png --size 320x240 -- sh -c 'echo 3/8; exit 1'")
      #expect(try box.picture("a.png") == wanted)
    }
    let refusal = try box.run(#"vitrine run --pattern '(\d)' -- touch ran"#)
    #expect(refusal.status == 2 && refusal.errors.contains("[0-9]") && !box.exists("ran"))
  }

  @Test func aBreakInAMessageStartsANewLine() throws {
    func rowsOfText(_ message: String) throws -> Int {
      let flags = "--format zenity --size 640x480 --style none --set background.color=#000000"
      _ = try box.render("# " + message, flags)
      return Int(try box.sh("convert .render.png -fuzz 20% -trim -format %h info:"))!
    }
    #expect(try rowsOfText(#"HH\nHH"#) > 2 * rowsOfText("HH HH"))
    #expect(
      try box.render(#"# a\nb\nc"#, "--format zenity --set message.lines=2")
        == box.render(#"# a\nb c"#, "--format zenity --set message.lines=2"))
    #expect(
      try box.sh(#"printf 'MSG a\nb\0' | vitrine parse --format psplash"#).hasSuffix(#""a\nb"}"#))
  }

  @Test func aFailedFlushFailsTheRun() throws {
    let run = "vitrine run --output none --flush"
    try box.sh("\(run) new -- touch new; \(run) /dev/null -- true")
    let missing = try box.run("\(run) missing -- true")
    #expect(missing.status == 1 && missing.errors.contains("cannot flush missing"))
    #expect(try box.run("\(run) missing -- sh -c 'exit 7'").status == 7)
    let broken = try box.run("strace -f -o log -e inject=fsync:error=EIO \(run) new -- true")
    #expect(broken.status == 1 && broken.errors.contains("Input/output error"))
  }
}
